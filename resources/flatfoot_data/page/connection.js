// The socket to the GM's computer. It reconnects by itself, and sends a message again until it has a receipt.

const HEARTBEAT = 3000; // ms
const SILENCE = 8000; // after this long, a socket that has not closed is dead all the same
const LOST =
  "No connection to the table. Check that this phone is on the table's Wi-Fi, and that the GM is sharing. " +
  "If the address or the code has changed, scan it again.";
const REASONS = {
  4001: "This phone sent too much at once. It will reconnect in a moment.",
  4002: "The table has as many devices as it can take. Close one, or ask the GM.",
  4003: "The table is open in another tab. Tap here to use this one.",
  4004: "The GM has made a new link. Scan the new code.",
};
const FINAL = [4003, 4004];

function randomWord(bytes) {
  return [...crypto.getRandomValues(new Uint8Array(bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function deviceToken() {
  try {
    localStorage.flatfoot = localStorage.flatfoot || randomWord(16);
    return localStorage.flatfoot;
  } catch (refused) {
    return randomWord(16); // with storage off, it is admitted for this visit only
  }
}

export class Connection {
  constructor(onSnapshot, onChange) {
    this.onSnapshot = onSnapshot;
    this.onChange = onChange;
    this.token = deviceToken();
    this.trouble = "";
    this.unanswered = null; // a message, and what to call with its receipt
    this.failures = 0;
    setInterval(() => this.beat(), HEARTBEAT);
    document.addEventListener("visibilitychange", () => document.hidden || this.open());
    addEventListener("pageshow", (event) => event.persisted && this.open());
    addEventListener("online", () => this.open());
    this.open();
  }

  open() {
    this.abandon();
    this.heard = Date.now();
    const socket = (this.socket = new WebSocket(`ws://${location.host}${location.pathname}socket`));
    socket.onopen = () => {
      this.write({ type: "Hello", token: this.token });
      if (this.unanswered) this.write(this.unanswered.message);
    };
    socket.onmessage = (event) => this.read(JSON.parse(event.data));
    socket.onclose = (event) => this.lost(event.code);
  }

  // One message is under way at a time. `done` gets its refusal, or "".
  send(message, done) {
    if (this.unanswered) return;
    this.unanswered = { message: Object.assign({ id: randomWord(8) }, message), done };
    this.write(this.unanswered.message);
    this.onChange();
  }

  write(message) {
    if (this.socket && this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  read(message) {
    this.heard = Date.now();
    if (message.type === "Pong") return;
    this.trouble = "";
    this.failures = 0;
    if (message.type !== "Receipt") {
      this.onSnapshot(message);
    } else if (this.unanswered && this.unanswered.message.id === message.id) {
      const { done } = this.unanswered;
      this.unanswered = null;
      done(message.refusal);
    }
    this.onChange();
  }

  beat() {
    if (!this.socket || document.hidden) return;
    if (Date.now() - this.heard > SILENCE) this.lost();
    else this.write({ type: "Ping" });
  }

  lost(code) {
    this.abandon();
    this.trouble = REASONS[code] || (this.failures ? LOST : "Reconnecting…");
    const wait = REASONS[code] ? 2000 : Math.min(250 * 2 ** this.failures, 3000);
    if (!FINAL.includes(code)) this.retry = setTimeout(() => this.open(), wait);
    this.failures += 1;
    this.onChange();
  }

  abandon() {
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }
}
