// The page: it draws the last snapshot from the GM's computer, and holds no rule.

import { playing } from "./character.js";
import { Connection } from "./connection.js";
import { h, icon, update } from "./elements.js";
import { fitOrder, token, watching } from "./table.js";

let snapshot = null;
let refusal = "";
let chosen = "";

const page = {
  change(job) {
    refusal = "";
    job();
    draw();
  },
  refuse(text) {
    page.change(() => (refusal = text));
  },
  send(message, taken = () => {}) {
    refusal = "";
    connection.send(message, (refused) => (refused ? (refusal = refused) : taken()));
  },
};

function welcome(title, ...rest) {
  return h("main.welcome", h("p.brand", "Flatfoot"), h("h1", title), rest);
}

function choosing({ characters, note }) {
  const choice = ({ id, name, initials, taken }) =>
    h(
      "button.choice",
      { "aria-pressed": id === chosen, onclick: () => page.change(() => (chosen = id)) },
      token({ side: "character", initials }),
      h("span", h("b", name), taken && h("small", "On another phone")),
      id === chosen ? icon("check") : taken && icon("smartphone"),
    );
  const who = characters.find(({ id }) => id === chosen);
  const join = (character) => () => page.send({ type: "Join", character });
  return welcome(
    "Who are you playing?",
    note && h("p.danger", note),
    h(".characters", characters.length ? characters.map(choice) : h("p.dim", "The GM has added no character yet.")),
    h("p.dim", "The GM lets you in once. No account, no app."),
    h("button.primary", { disabled: !who, onclick: join(chosen) }, who ? `Join as ${who.name}` : "Choose your character"),
    h("button", { onclick: join("") }, "Just watch"),
  );
}

function chooseAgain(words) {
  return h("button", { onclick: () => page.send({ type: "ChooseAgain" }) }, words);
}

function asking({ name, word }) {
  return welcome(
    name ? `Joining as ${name}` : "Joining to watch",
    h(".characters", h("p.dim", "Tell the GM this word:"), h("p.word", word), h("p.dim", "Their screen shows it too.")),
    chooseAgain("Choose again"),
  );
}

function watcher({ table, look, can_join }) {
  return watching(table, look, can_join && chooseAgain("Play a character"));
}

const SCREENS = { Choosing: choosing, Asking: asking, Watching: watcher, Playing: playing };

function draw() {
  const root = document.getElementById("page");
  const { trouble, unanswered } = connection;
  const kept = trouble && unanswered ? " What you sent is kept, and goes when the connection is back." : "";
  const alert = trouble ? trouble + kept : refusal;
  const dismiss = () => (trouble ? connection.open() : page.refuse(""));
  const screen = snapshot ? SCREENS[snapshot.type](snapshot, page) : welcome("Connecting…");
  root.setAttribute("aria-busy", Boolean(unanswered));
  update(root, h("div", screen, alert && h("p.notice", { role: "alert", onclick: dismiss }, alert)));
  fitOrder();
}

// The handle of the roll or the turn that waits for this player, if any.
function callIn(view) {
  const due = view && view.type === "Playing" && (view.rolls.find(({ optional }) => !optional) || view.turn);
  return due ? due.id : "";
}

// A player who has scrolled down to the order, or looked away, would miss what is asked of them.
function receive(fresh) {
  if (callIn(fresh) && callIn(fresh) !== callIn(snapshot)) {
    scrollTo(0, 0);
    if (navigator.vibrate && !callIn(snapshot)) navigator.vibrate(60);
  }
  snapshot = fresh;
}

const connection = new Connection(receive, draw);
addEventListener("resize", fitOrder);
draw();
