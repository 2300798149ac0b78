// A player's page: their character, the rolls that they owe, and the order.

import { h, heading, icon, keypad, numberIn } from "./elements.js";
import { armor, health, news, order, rounds, squares, strip, token } from "./table.js";
import { forgetTurn, ownTurn } from "./turn.js";

const answer = { roll: "", typed: "", offered: "" };
let explained = ""; // the number whose arithmetic shows

function numbers({ sheet, row }, page) {
  const number = ({ name, text, stressed }) =>
    h(
      `button.number.${stressed ? "stressed" : ""}.${stressed && sheet.flat_footed ? "flag" : ""}`,
      { "aria-expanded": explained === name, onclick: () => page.change(() => (explained = explained === name ? "" : name)) },
      h("b", text),
      h("small", name),
    );
  const shown = sheet.numbers.find(({ name }) => name === explained);
  const down = row.tags.find(({ kind }) => kind === "dying");
  return h(
    "section.sheet",
    h(".numbers", sheet.numbers.map(number), row.armor && armor(row)),
    shown && h("p.dim", `${shown.name}: ${shown.detail}`),
    sheet.flat_footed && h("p.flag", icon("flag"), sheet.flat_footed),
    down && h("p.danger", down.text, down.detail && `: ${down.detail}`),
  );
}

function effectsAndUses({ effects, uses }) {
  const effect = ({ title, text, rounds: left }) =>
    h("li", h("b.effect", title), h("small", ` ${rounds(left)}`), text && h("p", text));
  const use = ({ name, left, most }) => h("li", h("span", name), squares(left, most, "round"));
  return [
    effects.length > 0 && h("section", heading("Effects"), h("ul.effects", effects.map(effect))),
    uses.length > 0 && h("section", heading("Uses left"), h("ul.uses", uses.map(use))),
  ];
}

function rollCard(roll, count, page) {
  if (answer.roll !== roll.id) Object.assign(answer, { roll: roll.id, typed: "" });
  const give = (numbers) => () =>
    page.send(Object.assign({ type: "GiveRoll", roll: roll.id }, numbers), () => {
      if (answer.roll === roll.id) Object.assign(answer, { typed: "", offered: "" });
    });
  const type = (typed) => page.change(() => (answer.typed = typed));
  const number = numberIn(answer.typed);
  const negate = () => type(answer.typed.startsWith("-") ? answer.typed.slice(1) : `-${answer.typed}`);
  return h(
    "section.roll",
    { "data-key": roll.id },
    h(
      ".asked",
      h("div", count > 1 && h("small", `1 of ${count}`), h("h2", roll.title), h("p", roll.text)),
      h("output", { "aria-label": "Your roll" }, answer.typed.replace("-", "−")),
    ),
    keypad(answer.typed, type, h("button.primary", { disabled: number === null, onclick: give({ number }) }, "Send")),
    roll.faces.length > 0 &&
      h(".chips", roll.faces.map((face) => h("button.chip", { onclick: give({ face }) }, `Natural ${face}`))),
    h(
      ".chips",
      h("button.narrow", { "aria-label": "Below zero", onclick: negate }, "±"),
      roll.can_roll && h("button", { onclick: give({}) }, icon("dices"), "Roll for me"),
      roll.optional && h("button", { onclick: () => page.change(() => (answer.offered = "")) }, "Not now"),
    ),
  );
}

export function playing(snapshot, page) {
  const { row, table, turn, rolls, sent } = snapshot;
  const due = rolls.filter(({ id, optional }) => !optional || id === answer.offered);
  const offer = (roll) =>
    h("button.primary", { onclick: () => page.change(() => (answer.offered = roll.id)) }, `Send ${roll.title.toLowerCase()}`);
  if (!turn) forgetTurn();
  const acts = turn && !due.length;
  const top = [
    h(`header.${turn ? "acting" : ""}`, token(row.token), h("h1", turn ? "Your turn" : row.name), health(row)),
    numbers(snapshot, page),
    h("div.sent", { role: "status" }, sent.map((text) => h("p", text))),
    acts ? ownTurn(snapshot, page) : strip(table, row.name),
    due.length ? rollCard(due[0], due.length, page) : rolls.map(offer),
  ];
  return h(
    `main.playing.${acts ? "acts" : ""}`,
    h(`.screenful.${acts || due.length ? "filled" : ""}`, top),
    news(table),
    effectsAndUses(snapshot.sheet),
    heading("Order", !table.round && row.initiative !== null && `Your initiative: ${row.initiative}`),
    order(table),
  );
}
