"""The top of a creature's stat block: its name, defenses, hit points, scores and printed lines."""

import re

from msgspec.structs import replace

from flatfoot.bestiary import describe
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.worn_armor import armor_of
from flatfoot.rules.breakdown import Breakdown
from flatfoot.rules.combat.save_modifiers import bx_target
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import ABILITIES, BX_SAVES
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.hit_points import hp, max_hp, max_hp_breakdown
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.statblock.block_parts import Entry, Heading, Link, Passage, Span, Text, joined_text
from flatfoot.views.statblock.text_links import linked, with_dice

GAP = "\N{EM SPACE}"
TIE = "\N{NO-BREAK SPACE}"
_SPEEDS = ("Speed", "Movement")
_SHOWN_ELSEWHERE = ("Armor Class", "Hit Points", describe.SCORES, *_SPEEDS)
_PROTECTIONS = {  # the lines that decide what harms it, with their short labels
    "Saving Throws": "Saves",
    "Vulnerabilities": "Vulnerable",
    "Resistances": "Resists",
    "Immunities": "Immune",
    "Condition Immunities": "Immune to being",
}


def heading_of(who: Combatant, rules: RuleSet, *, in_fight: bool = False) -> Heading:
    """Return the name and the live numbers. Out of a fight, hit points are only the maximum."""
    creature = who.creature
    figures = [_defenses(who, rules), _hit_points(who, rules, in_fight)]
    if rules.game.has_thac0:
        figures.append(_thac0(who, rules))
    figures += [_labelled(label, (Span(creature.lines[label]),)) for label in _SPEEDS if creature.lines.get(label)]
    return Heading(who.name, _subtitle(who), joined_text(figures, GAP))


def score_rows(who: Combatant, rules: RuleSet) -> tuple[tuple[Text, ...], ...]:
    """Return the ability scores that were given, and under B/X the five saves."""
    creature = who.creature
    rows = []
    if creature.scores:
        rows.append(tuple(_ability(who, name, rules) for name in ABILITIES if name in creature.scores))
    if rules.game.has_thac0:
        rows.append(tuple(_bx_save(who, name) for name in BX_SAVES))
    return tuple(rows)


def header_entries(who: Combatant, rules: RuleSet) -> tuple[Entry, ...]:
    """Return the printed lines as paragraphs: what protects it, all the rest, and the GM's notes."""
    lines = {label: text for label, text in describe.header(who.creature) if label not in _SHOWN_ELSEWHERE}
    protections = {short: lines.pop(label) for label, short in _PROTECTIONS.items() if label in lines}
    senses = {"Senses": lines.pop("Senses", "")}
    lines["Alignment"] = who.creature.alignment
    paragraphs = []
    for group in (protections, senses | lines | _book_figures(who, rules), {"Notes": who.notes}):
        pieces = [_labelled(label, linked(" ".join(text.split()), rules.game)) for label, text in group.items() if text]
        if pieces:
            paragraphs.append(Entry(passages=(Passage(joined_text(pieces, GAP)),)))
    return tuple(paragraphs)


def _subtitle(who: Combatant) -> str:
    creature = who.creature
    challenge = "" if creature.cr is None else f"challenge {describe.rating_text(creature.cr)}"
    pieces = [creature.name if who.nickname else "", describe.subtitle(replace(creature, alignment="")), challenge]
    return ", ".join(filter(None, pieces))


def _labelled(label: str, text: Text) -> Text:
    return (Span(label.replace(" ", TIE) + TIE, "label"), *text)


def _explained(text: str, number: Breakdown) -> Span:
    estimate = ". It is an estimate." if number.lacks else ""
    return Span(text.replace(" ", TIE), "text", Link("tooltip", f"{number.total} = {number}{estimate}"))


def _defenses(who: Combatant, rules: RuleSet) -> Text:
    system, numbers = system_of(rules), defenses(who, rules)
    normal = defense_text(numbers.normal, rules)
    if rules.game.has_thac0:
        normal += f" [{numbers.normal.total if rules.descending else flip_ac(numbers.normal.total)}]"
    pieces = [_labelled(system.defense_name, (_explained(normal, numbers.normal),))]
    if rules.touch:
        pieces.append((_explained(f"touch {defense_text(numbers.touch, rules)}", numbers.touch),))
    if rules.flat_footed:
        pieces.append((_explained(f"flat-footed {defense_text(numbers.flat, rules)}", numbers.flat),))
    shown = joined_text(pieces, ", ")
    if (figure := system.figure(who, rules)) and figure.text:
        value = Span(f"{figure.text}?" if figure.lacks else figure.text, "text", Link("tooltip", figure.detail))
        return joined_text([shown, _labelled(system.figure_name, (value,))], GAP)
    return shown


def _hit_points(who: Combatant, rules: RuleSet, in_fight: bool) -> Text:
    parts = max_hp_breakdown(who, rules)
    if parts is None:
        return _labelled("Hit points", (Span(f"not given, {who.lost} lost" if who.lost else "not given", "dim"),))
    text = f"{max_hp(who, rules)}?" if parts.lacks else str(max_hp(who, rules))
    if in_fight:
        text = f"{hp(who, rules)} of {text}"
    temporary = (Span(f" + {who.temp} temporary"),) if who.temp else ()
    return _labelled("Hit points", (_explained(text, parts), *temporary))


def _thac0(who: Combatant, rules: RuleSet) -> Text:
    """A monster's is that of its first attack. A class's is as on the sheet, before Str, Dex and magic."""
    creature = who.creature
    attack = creature.attacks[0].attack if creature.attacks and not (creature.class_name and creature.level) else None
    bonus = attack.bonus if attack else rules.game.attack_bonus(creature)
    guess = "?" if not attack and creature.proficiency is None and _has_no_level(who) else ""
    return _labelled("THAC0", (Span(f"{flip_ac(bonus)}{guess}{TIE}[{bonus:+}]"),))


def _book_figures(who: Combatant, rules: RuleSet) -> dict[str, str]:
    """Return where the AC and the hit points come from."""
    creature = who.creature
    armor = armor_of(who, rules).name.replace("natural armor", "natural")
    lines = {"Armor": ", ".join(filter(None, [armor, "shield" if creature.shield else ""]))}
    printed = creature.lines.get("Armor Class", "")
    varies = len(re.findall(r"(?<![+\d])\d+", printed)) > 1  # by form, or with a spell
    if system_of(rules).printed and varies:
        lines = {"Printed AC": printed}
    if creature.hp not in (None, max_hp(who, rules)):
        lines["Printed hit points"] = str(creature.hp)
    return lines | {"Rolled hit points": creature.hit_dice}


def _has_no_level(who: Combatant) -> bool:
    """Return whether nothing says which row of the B/X tables applies."""
    creature = who.creature
    return not creature.level and creature.hd is None and creature.cr is None


def _ability(who: Combatant, name: str, rules: RuleSet) -> Text:
    modifier = with_dice(f"{rules.game.ability(who.creature, name):+}".replace("-", "−"), "figure")
    return (Span(f"{name.title()} ", "ability"), Span(f"{who.creature.scores[name]} ", "plain"), *modifier)


def _bx_save(who: Combatant, name: str) -> Text:
    guess = "?" if name not in who.creature.saves and _has_no_level(who) else ""
    return Span(f"{name.title()} ", "ability"), Span(f"{bx_target(who.creature, name)}{guess}", "figure")
