// The order of the fight, as the TV shows it.

import { h, heading, icon } from "./elements.js";

const HEALTH = { Unhurt: "dim", Hurt: "dim", Bloodied: "warning" };

export function token({ side, initials, icon: name, picture }) {
  return h(`span.token.${side}`, picture ? h("img", { src: picture, alt: "" }) : name ? icon(name) : initials);
}

export function health(row) {
  if (row.share === null) return h(`span.health.word.${HEALTH[row.health] || "danger"}`, row.gone || row.health);
  const [left, rest] = row.health.split(" / ");
  const level = row.share > 0.5 ? "" : row.share > 0.25 ? "warning" : "danger";
  const bar = h("span.bar", h(`i.${level}`, { width: `${Math.round(row.share * 100)}%` }));
  return h("span.health", h("b", left), ` / ${rest}`, bar);
}

export function squares(filled, all, shape = "") {
  const label = { role: "img", "aria-label": `${filled} of ${all}` };
  if (all > 12) return h("span", `${filled} of ${all}`);
  return h(`span.squares.${shape}`, label, Array.from({ length: all }, (_, n) => h(n < filled ? "i.on" : "i")));
}

export function armor(row) {
  const worn = row.worn && h("b.danger", ` ${row.worn}`);
  return h("span.armor", h("span", row.armor, worn), row.limit > 0 && squares(row.marks, row.limit));
}

export function rounds(count) {
  return count === null ? "" : `${count} round${count === 1 ? "" : "s"}`;
}

function tag({ text, kind, rounds: left, detail }) {
  const aside = detail || rounds(left);
  return h(`span.tag.${kind}`, kind === "flag" && icon("flag"), text, aside && h("small", ` ${aside}`));
}

export function roundTitle(table) {
  return table.round ? `Round ${table.round}` : "Before the fight";
}

export function order(table) {
  const line = (row) =>
    h(
      `li.${row.acting ? "acting" : ""}.${row.just_worn ? "worn" : ""}`,
      { "aria-current": row.acting },
      token(row.token),
      h("span.name", row.color && h(`i.dot.${row.color}`), row.name),
      health(row),
      row.armor && armor(row),
      h("span.tags", row.acting && h("span.tag.turn", icon("play"), "Acting"), row.tags.map(tag)),
    );
  const folded = (title, names) => names.length > 0 && h("p.folded", h("b", title), names.join(", "));
  return h(
    "section.order",
    h("ol", table.rows.map(line)),
    table.more > 0 && h("p.folded", `${table.more} more in the fight`),
    folded("Fallen", table.fallen),
    folded("Fled", table.fled),
  );
}

export function news(table) {
  const hit = table.critical || table.hit;
  if (!hit && !table.wear.length) return null;
  return h(
    ".news",
    { "data-key": JSON.stringify([hit, table.wear]) },
    table.critical && h("strong", h("em", "Critical! "), hit.damage > 0 && `${hit.damage}`),
    hit && h("p", hit.text, !table.critical && hit.damage > 0 && [" for ", h("b", `${hit.damage}`)]),
    table.wear.some((one) => one.broken) && h("strong", h("em", "Armor broken!")),
    table.wear.map((one) => h("p", one.text)),
  );
}

// The next few turns, from whoever acts.
export function strip(table, me) {
  const at = Math.max(0, table.rows.findIndex((row) => row.acting));
  const coming = [...table.rows.slice(at), ...table.rows.slice(0, at)].filter((row) => !row.gone);
  const mine = coming.findIndex((row) => row.name === me);
  const far = table.next && mine > 1 && !table.more ? `${mine - 1} more turn${mine > 2 ? "s" : ""}, then yours` : "";
  const place = (row) => {
    const own = row.name === me;
    return h(`li.${row.acting ? "acting" : own ? "own" : ""}`, token(row.token), h("span", own ? "You" : row.name));
  };
  const aside = table.next === me ? "You are next" : far;
  return h("section.coming", heading(roundTitle(table), aside), h("ol.strip", coming.slice(0, 6).map(place)));
}

export function watching(table, look, button) {
  const card = h(
    "section.turn-card",
    h("h2", roundTitle(table)),
    table.acting && h(".actor", { "data-key": table.acting }, token(table.acting_token), h("h1", table.acting)),
    table.next && h("p.next", h("em", "Next"), token(table.next_token), h("b", table.next)),
    news(table),
    button,
  );
  const backdrop = look.backdrop && h("img.backdrop", { src: look.backdrop, alt: "" });
  const kinds = [table.rows.length > 12 && "crowd", !look.moves && "still"].filter(Boolean);
  return h(["main.watching", ...kinds].join("."), card, order(table), backdrop);
}

// Nobody scrolls a TV, so its rows shrink until they all show.
export function fitOrder() {
  const list = document.querySelector(".watching .order");
  for (let percent = 100; list && percent >= 50; percent -= 5) {
    list.style.fontSize = `${percent}%`;
    if (list.scrollHeight <= list.clientHeight) break;
  }
}
