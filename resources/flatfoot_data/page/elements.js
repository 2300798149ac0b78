// Building the page from data. Text only ever becomes text nodes.

const SVG = "http://www.w3.org/2000/svg";

// h("button.wide", {onclick}, ...children). The attributes may be left out, and empty children are skipped.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.className = classes.filter(Boolean).join(" ");
  const attributes = children[0] && children[0].constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "width") element.style.width = value;
    else if (value !== false || name.startsWith("aria-")) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `icons.svg#${name}`);
  return svg;
}

// Change `old` to be like `fresh`. What stays keeps its focus, its scrolling and a finger that is on it.
export function update(old, fresh) {
  const olds = [...old.childNodes];
  const freshes = [...fresh.childNodes];
  olds.slice(freshes.length).forEach((node) => node.remove());
  freshes.forEach((node, n) => {
    const was = olds[n];
    if (!was) old.append(node);
    else if (was.nodeName !== node.nodeName || keyOf(was) !== keyOf(node)) was.replaceWith(node);
    else if (node.nodeType === Node.TEXT_NODE) was.data = node.data;
    else updateElement(was, node);
  });
}

function keyOf(node) {
  return node.dataset && node.dataset.key;
}

function updateElement(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.width = fresh.style.width;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  old.onclick = fresh.onclick;
  old.onchange = fresh.onchange;
  update(old, fresh);
}

export function heading(title, aside) {
  return h("h2", h("span", title), aside && h("small", aside));
}

// A keypad that edits `typed`, a string of digits. `change` takes the new string.
export function keypad(typed, change, last) {
  const digit = (n) => h("button", { onclick: () => change(/\d{3}/.test(typed) ? typed : typed + n) }, `${n}`);
  const erase = h("button", { "aria-label": "Erase", onclick: () => change(typed.slice(0, -1)) }, icon("delete"));
  return h(".keypad", [1, 2, 3, 4, 5, 6, 7, 8, 9].map(digit), erase, digit(0), last);
}

export function numberIn(typed) {
  return /\d/.test(typed) ? Number(typed) : null;
}
