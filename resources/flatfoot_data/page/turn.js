// The character's own turn: an attack, healing, and the end of the turn.

import { h, heading, icon, keypad, numberIn } from "./elements.js";
import { token } from "./table.js";

const OTHER = { id: "", name: "Another attack", takes_total: true };
const HEALING = { id: "healing", name: "Healing" };
const NOTHING_TYPED = { total: "", damage: "", face: null, field: "total", extras: [] };
const form = Object.assign({ turn: "", target: "", weapon: null, type: "slashing", sent: 0, ended: false }, NOTHING_TYPED);

export function forgetTurn() {
  form.turn = "";
}

export function ownTurn({ turn, table }, page) {
  if (form.turn !== turn.id) Object.assign(form, NOTHING_TYPED, { turn: turn.id, sent: 0, ended: false });
  const set = (change) => () => page.change(() => Object.assign(form, change));
  const pick = (kind, picked, change, ...children) =>
    h(`button.${kind}`, { "aria-pressed": picked, onclick: set(change) }, children);
  if (form.ended) return h("p.sent", "You have ended your turn. ", h("button", { onclick: set({ ended: false }) }, "Back"));

  const weapon = [...turn.weapons, OTHER, HEALING].find(({ id }) => id === form.weapon) || turn.weapons[0] || OTHER;
  const heals = weapon === HEALING;
  const targets = [true, false].flatMap((first) => turn.targets.filter(({ friendly }) => (friendly === heals) === first));
  const target = targets.find(({ id }) => id === form.target);
  const extras = heals ? [] : turn.extras.filter(({ id }) => form.extras.includes(id));
  const takesDamage = weapon === OTHER || (weapon.takes_total && !extras.length);
  const field = heals ? "damage" : takesDamage ? form.field : "total";

  const targetButton = ({ id, name }) => {
    const row = table.rows.find((one) => one.name === name);
    const flat = row && !heals && row.tags.some(({ kind }) => kind === "flag");
    const state = flat ? h("small.flag", icon("flag"), "Flat-footed") : row && h("small", row.health);
    return pick("choice", id === form.target, { target: id }, row && token(row.token), h("span", h("b", name), state));
  };
  const weaponButton = (one) => {
    const change = Object.assign({ weapon: one.id }, heals === (one === HEALING) ? {} : { target: "", damage: "" });
    return pick("choice", one === weapon, change, h("span", h("b", one.name), one.numbers && h("small", one.numbers)));
  };
  const extraButton = ({ id, name }) => {
    const on = form.extras.includes(id);
    return pick("chip", on, { extras: on ? form.extras.filter((one) => one !== id) : [...form.extras, id] }, name);
  };
  const box = (name, label) => pick("box", field === name, { field: name }, h("small", label), h("b", form[name]));
  const advantage = target && weapon.advantages && weapon.advantages[target.id];
  const toHit = !advantage ? "To hit" : ["To hit, with ", h("strong.turn", advantage > 0 ? "advantage" : "disadvantage")];
  const faceButton = (face) =>
    pick("chip", form.face === face, { face: form.face === face ? null : face }, `Natural ${face}`);
  const typeList = () =>
    h(
      "select",
      { "aria-label": "Damage type", onchange: (event) => (form.type = event.target.value) },
      turn.damage_types.map((type) => h("option", { selected: type === form.type }, type)),
    );

  const send = () => {
    if (!target) return page.refuse("Choose a target.");
    const [total, damage] = [numberIn(form.total), numberIn(form.damage)];
    if (heals && damage === null) return page.refuse("Type how much it heals.");
    const message = heals
      ? { type: "SendHealing", amount: damage }
      : { type: "SendAttack", weapon: weapon.id, total, face: form.face, damage: takesDamage ? damage : null };
    if (!heals) Object.assign(message, { damage_type: form.type, extras: extras.map(({ id }) => id) });
    page.send(Object.assign(message, { turn: turn.id, target: target.id }), () =>
      Object.assign(form, NOTHING_TYPED, { sent: form.sent + (heals ? 0 : 1) }),
    );
  };
  const last =
    field === "total" && takesDamage
      ? h("button.primary", { onclick: set({ field: "damage" }) }, "Next")
      : h("button.primary", { onclick: send }, "Send");
  const hint = !takesDamage
    ? "After a hit, you are told what to roll."
    : weapon.on_a_crit && [h("em", "On a crit: "), weapon.on_a_crit];
  const count = !heals && turn.attacks > 1 && form.sent < turn.attacks && `Attack ${form.sent + 1} of ${turn.attacks}`;
  const end = () => page.send({ type: "EndTurn", turn: turn.id }, () => (form.ended = true));
  return h(
    "section.own-turn",
    heading("Target", count),
    h(".choices.targets", targets.map(targetButton)),
    heading("Weapon"),
    turn.weapons.length > 0 && h(".choices.weapons", turn.weapons.map(weaponButton)),
    h(".chips.options", weaponButton(OTHER), weaponButton(HEALING), !heals && turn.extras.map(extraButton)),
    heading("Your roll"),
    h(".boxes", heals ? box("damage", "Hit points") : [box("total", toHit), takesDamage && box("damage", "Damage")]),
    !heals && h(".chips", turn.faces.map(faceButton), weapon === OTHER && typeList()),
    !heals && hint && h("p.hint", hint),
    keypad(form[field], (typed) => set({ [field]: typed })(), last),
    h("button.gold", { onclick: end }, "End turn"),
  );
}
