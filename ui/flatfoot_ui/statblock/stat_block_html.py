"""A stat block as rich text, with its numbers under the table's rules and every die a link."""

import re
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from flatfoot.bestiary import describe
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.worn_armor import armor_of
from flatfoot.rules.combat.listed_damage import with_listed_damage
from flatfoot.rules.combat.save_modifiers import bx_target
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import ABILITIES, BX_SAVES
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.hit_points import max_hp, max_hp_breakdown
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.theme.colors import Colors
from flatfoot_ui.theme.fonts import BOOK_FAMILY

_DICE = re.compile(r"\b\d{0,3}d\d{1,3}\b(?: ?[+−–-] ?\d{1,4}\b(?!d))?|(?<![\w+])[+−-]\d{1,2}\b(?= to hit|,|$)")
_CONVERTED = ("Armor Class", "Hit Points", describe.SCORES)


def stat_block_html(
    who: Combatant, rules: RuleSet, colors: Colors, zoom: float = 1.0, *, usable: bool = False, narrow: bool = False
) -> str:
    """Links are `roll:DICE`, `spell:NAME`, and if `usable`, `use:N` for the creature's Nth entry."""
    creature = who.creature
    name = f'<p class="name">{escape(creature.name)}</p>'
    if subtitle := describe.subtitle(creature):
        name += f'<p class="dim"><i>{escape(subtitle)}</i></p>'
    facts = {key: text for key, text in describe.header(creature) if key not in _CONVERTED}
    if who.notes:
        facts["Notes"] = who.notes
    described = {action.name.casefold() for action in creature.actions if action.text}
    extras = [rider for rider in creature.extras if rider.label.casefold() not in described]
    parts = [
        name,
        f"<p>{_defenses(who, rules)}</p><p>{_hit_points(who, rules)}</p>",
        *(_table(cells, 3 if narrow else len(cells)) for cells in _scores(who, rules)),
        "".join(f"<p><b>{escape(key)}</b> {linked(text)}</p>" for key, text in facts.items()),
        *(_section(who, rules, title, entries, usable) for title, entries in describe.sections(creature)),
        "".join(f"<p><b><i>{escape(rider.label)}.</i></b> {linked(rider.damage)}</p>" for rider in extras),
        f'<p class="dim">{linked(creature.lore)}</p>' if creature.lore else "",
    ]
    rule = f'<hr style="background-color: {colors.edge};">'
    return f"{style_of(colors, zoom)}<body>{rule.join(filter(None, parts))}</body>"


def style_of(colors: Colors, zoom: float) -> str:
    def sized(size: int) -> str:
        return f"font-size: {round(size * zoom)}px;"

    return (
        f"<style>p {{ margin: 0 0 3px 0; }} a {{ color: {colors.heading}; text-decoration: none; }}"
        f" body {{ color: {colors.text}; font-family: {BOOK_FAMILY}; {sized(13)} }}"
        f" .dim {{ color: {colors.dim}; }} .name {{ color: {colors.heading}; {sized(21)} font-weight: 700; }}"
        f" .small {{ color: {colors.dim}; {sized(11)} font-weight: 700; font-family: Inter, sans-serif; }}"
        "</style>"
    )


def linked(text: str) -> str:
    """The text escaped, with its dice and bonuses as links."""
    pieces, end = [], 0
    for found in _DICE.finditer(text):
        dice = found[0] if "d" in found[0] else f"d20{found[0]}"
        pieces += [escape(text[end : found.start()]), f'<a href="roll:{quote(dice)}">{found[0]}</a>']
        end = found.end()
    return "".join([*pieces, escape(text[end:])]).replace("\n", "<br>")


def _section(who: Combatant, rules: RuleSet, title: str, entries: Sequence[Action], usable: bool) -> str:
    heading = "" if title == "Traits" else f'<p class="small">{title.upper()}</p>'
    if entries[0].kind == "spell":
        spells = (f'<a href="spell:{quote(spell.name)}">{escape(spell.name)}</a>' for spell in entries)
        return f"{heading}<p>{', '.join(spells)}</p>"
    return heading + "".join(_entry(entry, who, rules, usable) for entry in entries)


def _entry(action: Action, who: Combatant, rules: RuleSet, usable: bool) -> str:
    heading = escape(describe.entry_heading(action))
    counted = action.uses or action.recharge or action.kind in ("reaction", "legendary", "lair")
    if usable and (action.rolls or counted):
        heading = f'<a href="use:{who.creature.actions.index(action)}">{heading}</a>'
    text = with_listed_damage(describe.entry_text(action), action, who, rules)
    return f'<p style="margin-bottom: 5px;"><b><i>{heading}.</i></b> {linked(text)}</p>'


def _defenses(who: Combatant, rules: RuleSet) -> str:
    system, numbers = system_of(rules), defenses(who, rules)
    shown = [(system.defense_name, defense_text(numbers.normal, rules))]
    if rules.game.has_thac0:
        other = numbers.normal.total if rules.descending else flip_ac(numbers.normal.total)
        shown = [(shown[0][0], f"{shown[0][1]} [{other}]")]
    if rules.touch:
        shown.append(("touch", defense_text(numbers.touch, rules)))
    if rules.flat_footed:
        shown.append(("flat-footed", defense_text(numbers.flat, rules)))
    if (figure := system.figure(who, rules)) and figure.text:
        name = system.figure_name
        shown.append((name if name.isupper() else name.lower(), f"{figure.text}?" if figure.lacks else figure.text))
    line = " · ".join(f"<b>{name}</b>&nbsp;{text}" for name, text in shown)
    printed = who.creature.lines.get("Armor Class", "")
    if system.printed and len(re.findall(r"(?<![+\d])\d+", printed)) > 1:  # it varies, by form or with a spell
        return f'{line}<br><span class="dim">By the book, AC {escape(printed)}</span>'
    gear = ", ".join(filter(None, [armor_of(who, rules).name, "shield" if who.creature.shield else ""]))
    return f'{line} <span class="dim">({escape(gear)})</span>' if gear else line


def _hit_points(who: Combatant, rules: RuleSet) -> str:
    creature, most = who.creature, max_hp(who, rules)
    book = ["" if creature.hp in (None, most) else f"{creature.hp} by the book", linked(creature.hit_dice)]
    text = f"<b>Hit points</b> {'not given' if most is None else most}"
    if (parts := max_hp_breakdown(who, rules)) and parts.lacks:
        text += "?"
    if any(book):
        text += f" ({', '.join(filter(None, book))})"
    if rules.game.has_thac0:
        bonus = creature.attacks[0].attack if creature.attacks else None
        to_hit = bonus.bonus if bonus else rules.game.attack_bonus(creature)
        guess = "?" if not bonus and creature.proficiency is None and _unranked(who) else ""
        text += f" · <b>THAC0</b> {flip_ac(to_hit)}{guess} [{to_hit:+}]"
    return text


def _unranked(who: Combatant) -> bool:
    """Nobody has said which row of the tables is its."""
    creature = who.creature
    return not creature.level and creature.hd is None and creature.cr is None


def _scores(who: Combatant, rules: RuleSet) -> list[dict[str, str]]:
    creature = who.creature
    tables = []
    if creature.scores:
        modifiers = {name: f"{rules.game.ability(creature, name):+}" for name in creature.scores}
        cells = {name: f"{creature.scores[name]}&nbsp;{linked(modifiers[name])}" for name in modifiers}
        tables.append({name: cells.get(name, "–") for name in ABILITIES})
    if rules.game.has_thac0:
        guessed = set(BX_SAVES) - creature.saves.keys() if _unranked(who) else set()
        tables.append({name: f"{bx_target(creature, name)}{'?' if name in guessed else ''}" for name in BX_SAVES})
    return tables


def _table(cells: dict[str, str], across: int) -> str:
    names = [f'<td align="center" class="small">{name.upper()}</td>' for name in cells]
    texts = [f'<td align="center">{text}</td>' for text in cells.values()]
    rows = ("".join(line[n : n + across]) for n in range(0, len(cells), across) for line in (names, texts))
    return f'<table width="100%" cellspacing="0">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
