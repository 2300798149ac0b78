"""Editing a creature's header, so that its printed lines and the facts behind them never disagree."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from flatfoot.bestiary import describe
from flatfoot.bestiary.building import BuiltCreature
from flatfoot.bestiary.parse5e.builder_5e import Printed, build
from flatfoot.bestiary.parse_bx.builder_bx import StatLine, build_bx, printed_attacks
from flatfoot.bestiary.text import header_values
from flatfoot.bestiary.text.prose import paragraphs, tidy
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.facts.set_facts import Facts, with_facts
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import ABILITIES, Creature
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

Change = Callable[[Creature], Creature]

LORE, TYPE, ALIGNMENT, ROLL, SLOTS = "Lore", "Type", "Alignment", "Hit point roll", "Spell slots"
_DEFENSES = ("Vulnerabilities", "Resistances", "Immunities", "Condition Immunities")
_USUAL = {
    "5e": ("Speed", "Saving Throws", "Skills", *_DEFENSES, "Senses", "Languages"),
    "bx": ("Movement", "Attacks", "Saves", *_DEFENSES[1:3]),
}
# The printed line that a fact takes the place of.
_REPLACES = {
    "hp": "Hit Points",
    "hd": "Hit Dice",
    "cr": "Challenge",
    "xp": "XP",
    "morale": "Morale",
    "level": "Level",
    "size": "Size",
    "initiative": "Initiative",
    "proficiency": "Proficiency Bonus",
    **{ability: ability.title() for ability in ABILITIES},
    "legendary": "Legendary Actions",
}
_PASSIVE = re.compile(r"(?:, )?passive Perception:? \d+", re.IGNORECASE)
_UNTYPED = re.compile(r",? ?untyped")  # a B/X immunity has it, and no book prints it


def with_valid_facts(who: Combatant, facts: Facts, rules: RuleSet, refusals: list[str]) -> Creature:
    """Return the combatant's creature with each fact that makes sense.

    Why others were refused is added to `refusals`.
    """
    old, valid = who.creature, []
    own = replace(who, creature=replace(old, source=""))  # so that a name is the creature's, not a nickname
    for fact in facts:
        try:
            with_facts(own, (fact,), rules)
        except Refusal as refusal:
            refusals.append(str(refusal))
        else:
            valid.append(fact)
    new, keys = with_facts(own, tuple(valid), rules).creature, dict(valid)
    lines = {name: text for name, text in new.lines.items() if name not in map(_REPLACES.get, keys)}
    if "perception" in keys and "Senses" in lines:
        lines["Senses"] = _PASSIVE.sub("", lines["Senses"])
    if "cr" in keys and "xp" not in keys and old.xp == header_values.experience("", old.cr):
        new = replace(new, xp=header_values.experience("", new.cr))
    return replace(new, source=old.source, lines=lines)


def printed_lines(creature: Creature, rules: RuleSet) -> dict[str, str]:
    """Return the lines that can be typed, by label: those that its game usually has, and any others that it has."""
    header, family = dict(describe.header(creature)), rules.game.family if creature.hd is None else "bx"
    lines = {TYPE: creature.kind, ALIGNMENT: creature.alignment, ROLL: creature.hit_dice}
    lines |= {name: header.get(name, "") for name in _USUAL[family]}
    slots = {SLOTS: ", ".join(map(str, creature.slots))} if family == "5e" else {}
    return lines | slots | {name: text for name, text in creature.lines.items() if name not in (*lines, *slots, LORE)}


def another_line(typed: str, creature: Creature, rules: RuleSet) -> tuple[str, str]:
    """Split "Habitat: swamp" into a label and its text. Any text that the label has already stays in front."""
    name, _, text = map(tidy, typed.partition(":"))
    name, text = (name, text) if name and text else ("Note", tidy(typed))
    lines = printed_lines(creature, rules) | {LORE: creature.lore}
    name = next((known for known in lines if known.casefold() == name.casefold()), name)
    return name, ", ".join(filter(None, (lines.get(name), text)))


def with_line(creature: Creature, name: str, typed: str, unread: list[str]) -> Creature:
    """Return the creature with a line as typed, and with the facts that it states, read as an import reads them."""
    text = tidy(typed)
    if name == LORE:
        return replace(creature, lore=paragraphs(typed))
    if name == TYPE:
        return replace(creature, kind=text)
    if name == ALIGNMENT:
        return replace(creature, alignment=text)
    if name == ROLL:
        dice = parse_dice(text) if text else None
        usual = parse_dice(creature.hit_dice).average if creature.hit_dice else None
        hp = max(1, dice.average) if dice and creature.hp in (None, usual) else creature.hp
        return replace(creature, hit_dice=str(dice or ""), hp=hp)
    if name == SLOTS:
        counts = text.replace(",", " ").split()
        return replace(creature, slots=tuple(whole("A count of spell slots", n, 0, 99) for n in counts))
    lines = {key: words for key, words in (creature.lines | {name: text}).items() if words}
    return _with_facts_of_line(creature, replace(creature, lines=lines), name, text, unread)


def _with_facts_of_line(old: Creature, new: Creature, name: str, text: str, unread: list[str]) -> Creature:
    def noted(built: BuiltCreature) -> Creature:
        unread.extend(built.unread)
        return built.creature

    if name == "Saving Throws":
        return replace(new, saves=noted(build(Printed(name=new.name, saves=text))).saves)
    if name == "Senses":
        perception = noted(build(Printed(name=new.name, senses=text))).perception
        return replace(new, perception=perception)
    if name == "Vulnerabilities":
        return replace(new, vulnerable=noted(build(Printed(name=new.name, vulnerable=text))).vulnerable)
    if name == "Resistances":
        return replace(new, resist=noted(build(Printed(name=new.name, resist=text))).resist)
    if name in _DEFENSES:
        both = dict(describe.header(old)) | {name: text}
        immune, conditions = both.get("Immunities", ""), both.get("Condition Immunities", "")
        read = noted(build(Printed(name=new.name, immune=_UNTYPED.sub("", immune), immune_conditions=conditions)))
        untyped = tuple(one for one in old.immune if one.type == "untyped" and "untyped" in immune)
        return replace(new, immune=read.immune + untyped, immune_conditions=read.immune_conditions)
    if name == "Saves":
        return replace(new, saves=noted(build_bx(StatLine(name=new.name, hd=_hit_dice(new), saves=text))).saves)
    if name in ("Attacks", "Damage"):
        made = noted(_bx_attacks(new)).actions
        gone = {action.name for action in (*_bx_attacks(old).creature.actions, *made)}
        return replace(new, actions=(*(action for action in new.actions if action.name not in gone), *made))
    return new


def _hit_dice(creature: Creature) -> str:
    return dict(describe.header(creature)).get("Hit Dice", "")


def _bx_attacks(creature: Creature) -> BuiltCreature:
    return printed_attacks(creature, _hit_dice(creature))
