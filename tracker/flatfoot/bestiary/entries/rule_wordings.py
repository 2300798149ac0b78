"""Reads an entry's text, or an attack's “Hit:” sentence, as rules, by the wordings in traits.toml.

An entry has rules only if a wording accounts for all of its text, since any further sentence could be an exception.
They are stored with the entry when it is parsed, so that play reads no English.
"""

import re
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.text.cue_index import CueIndex
from flatfoot.bestiary.text.prose import with_hit_points_spelled
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import TYPES, UNTYPED, parse_damage
from flatfoot.rules.features.common_rules import regeneration
from flatfoot.rules.features.outcomes import ExtraDamage
from flatfoot.rules.features.predicate import Means
from flatfoot.rules.features.read_rules import read_rules
from flatfoot.rules.features.rule import GiveEffect, Rule, outcomes_of
from flatfoot.rules.record import Record, table
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.spells.spell_rules import spell_index

_LONGEST = 1400  # no wording is longer, so a longer text is not tried
_HIT = re.compile(r"Hit: [^.]{1,200}\.")
_USUAL_DAMAGE = re.compile(r"Hit: \d+ \(([^)]+)\) (\w+)")
_REGAINS = re.compile(r"regains (\d{1,4})(?: \([^()]{1,20}\))? hit points? at the start of")
_STOPPED = re.compile(r"\btakes ([^.]{1,120}?)(?:this trait|regenerat)")
_FOLLOW_UP = re.compile(
    r"If the target is prone, [\w -]{1,40} can make (?:one|another) (?:(\w+) attack|attack with its (\w+)) against it "
)
_IN_LAIR = re.compile(r"(\d{1,3})/day in lair", re.IGNORECASE)
_NOT_PLAIN = re.compile(r"\(\?:[^()]*\)\??|\{\w+\}|\[[^]]*\]\+?|\\.\+?|.\?")
_LEGENDARY_IN_LAIR = re.compile(r"(\d) \((\d) in lair\)\.?", re.IGNORECASE)
_SEPARATOR = re.compile(r",? (?:and|or) |, ")
_ABILITY = re.compile(r"strength|dexterity|constitution|intelligence|wisdom|charisma")


class _Wording(Record, frozen=True):
    cue: str  # words that the text must hold, which spares compiling the pattern
    text: str
    rules: list[dict[str, Any]] = []
    like: str = ""  # it has the rules of a trait of this name
    usable: bool = False  # using the entry does what its first rule does
    obscures: str = ""  # its effect has the rules of this kind of heavily obscured area
    slot: int = 0  # the level of the spell slot that using it takes
    yours: tuple[str, ...] = ()  # words of each sentence that the rules leave to the GM
    scenery: tuple[str, ...] = ()  # words of each sentence that changes nothing
    supplies: dict[str, int] = {}  # the uses a day that it gives other entries


class _Wordings(Record, frozen=True):
    phrases: dict[str, str]
    named: dict[str, tuple[Rule, ...]]  # of a trait of this name, whatever its text says
    wordings: list[_Wording]
    follow_up: list[dict[str, Any]]
    touch: tuple[str, ...]  # how the names of traits start that make melee attacks touch attacks


class Worded(Struct, frozen=True):
    """What a wording makes of a text."""

    text: str  # the part of the entry that it accounts for
    rules: tuple[Rule, ...]
    yours: tuple[str, ...] = ()
    scenery: tuple[str, ...] = ()
    slot: int = 0
    supplies: dict[str, int] = {}


def with_rules(entry: Action) -> Action:
    """Return the entry with the rules that its text or its name stands for. One that has rules keeps them."""
    if entry.uses and (in_lair := _IN_LAIR.search(entry.note)):
        entry = replace(entry, more_in_lair=max(0, int(in_lair[1]) - entry.uses))
    if entry.rules:
        return entry
    found = worded(entry)
    if not (rules := found.rules if found else _rules_by_name(entry) or _regeneration(entry) or _follow_up(entry)):
        return entry
    if entry.attack:  # the parser leaves conditional damage as a question for the GM
        played = [parse_damage(more.dice) for more in outcomes_of(rules, ExtraDamage) if not more.instead]
        riders = tuple(rider for rider in entry.attack.riders if parse_damage(rider.damage) not in played)
        entry = replace(entry, attack=replace(entry.attack, riders=riders))
    elif found and entry.kind == "trait":  # its rules make the rolls
        entry = replace(entry, save=None, damage="", slot=found.slot)
    return replace(entry, rules=rules, reminder=None)


def worded(entry: Action) -> Worded | None:
    """Return what a wording makes of an entry, if one accounts for it."""
    if entry.attack:
        return _worded_hit(entry)
    found = _read(entry.text) if 0 < len(entry.text) <= _LONGEST else None
    if not found or found.text.startswith("Hit: "):
        return None
    if entry.kind == "trait":
        has_condition = entry.note and not entry.uses and entry.note.lower() != "1/turn"  # such as “Bat Form Only”
        # Uses are counted only where the holder chooses, and a second chance at a save always has a limit.
        has_unplayed_uses = any(rule.modifiers and rule.optional != bool(entry.uses) for rule in found.rules)
        return (
            None if (has_condition and any(rule.when != "use" for rule in found.rules)) or has_unplayed_uses else found
        )
    return found if all(rule.when == "use" or rule.reaction for rule in found.rules) else None


@lru_cache(maxsize=1024)
def is_scenery_trait(text: str) -> bool:
    """Return whether the whole of a trait's text is one that changes nothing in a fight."""
    plain = _plain(text) if len(text) <= _LONGEST else ""
    return any(_pattern(pattern).fullmatch(plain) for cue, pattern in _scenery() if cue in plain)


@cache
def _scenery() -> list[tuple[str, str]]:
    """Return each pattern with its longest run of words that every match has, which spares compiling most."""
    patterns = table("scenery-traits", dict[str, list[str]])["texts"]
    return [(max(_NOT_PLAIN.split(pattern), key=len), pattern) for pattern in patterns]


def _plain(text: str) -> str:
    words = " ".join(text.lower().replace("’", "'").replace("−", "-").replace("–", "-").split())
    return with_hit_points_spelled(words).removesuffix(".")


def makes_touch_attacks(trait: Action) -> bool:
    return trait.name.lower().startswith(_table().touch)


def _worded_hit(entry: Action) -> Worded | None:
    """Read the “Hit:” sentence, if its usual damage is that of the record."""
    found = _HIT.search(entry.text)
    usual = _USUAL_DAMAGE.match(found[0]) if found else None
    if not (found and usual and entry.attack) or _squeezed(usual[1] + usual[2]) != _squeezed(entry.attack.damage):
        return None
    return _read(found[0])


def _rules_by_name(entry: Action) -> tuple[Rule, ...]:
    if entry.kind != "trait":
        return ()
    rules = _table().named.get(entry.name.casefold().removesuffix("s"), ())
    return () if any(rule.optional for rule in rules) and not entry.uses else rules


def _regeneration(entry: Action) -> tuple[Rule, ...]:
    """Read a trait's regeneration, however it is worded. Its sentences are classed one by one, by their claims."""
    text = with_hit_points_spelled(entry.text.lower()) if entry.kind == "trait" else ""
    if "regains" not in text or not (regains := _REGAINS.search(text)):
        return ()
    stopped = _STOPPED.search(text)
    types = [word for word in re.findall(r"[a-z]+", stopped[1] if stopped else "") if word in TYPES and word != UNTYPED]
    stopped_by = read_rules(list(dict.fromkeys(types)), tuple[Means, ...])
    return (regeneration(int(regains[1]), stopped_by, while_up="at least 1 hit point" in text),)


def _follow_up(entry: Action) -> tuple[Rule, ...]:
    """Read the attack that a charge offers once its save has left the target prone."""
    found = _FOLLOW_UP.search(entry.text) if entry.kind == "trait" else None
    if not found:
        return ()
    rules = _filled(_table().follow_up, {"name": entry.name, "entry": found[1] or found[2]})
    return read_rules(rules, tuple[Rule, ...])


@cache
def _table() -> _Wordings:
    return table("traits", _Wordings)


@cache
def _cues() -> CueIndex[_Wording]:
    return CueIndex((wording.cue, wording) for wording in _table().wordings)


@lru_cache(maxsize=4096)
def _read(text: str) -> Worded | None:
    plain = _plain(text)
    for wording in _cues().cued_by(plain):
        if match := _pattern(wording.text).fullmatch(plain):
            found = {name: _as_rules_say(words or "") for name, words in match.groupdict().items()}
            try:
                rules = read_rules(_filled(wording.rules, found), tuple[Rule, ...])
            except Refusal:  # dice past the limits
                return None
            rules += _table().named.get(wording.like, ())
            if wording.obscures:
                rules = tuple(_obscuring(rule, wording.obscures) for rule in rules)
            if wording.usable:
                rules += (Rule("use", rules[0].then, magic=rules[0].magic),)
            return Worded(text, rules, wording.yours, wording.scenery, wording.slot, wording.supplies)
    return None


def _obscuring(rule: Rule, kind: str) -> Rule:
    inside = spell_index().obscured[kind]
    then = (replace(one, rules=inside) if isinstance(one, GiveEffect) else one for one in rule.then)
    return replace(rule, then=tuple(then))


def _as_rules_say(words: str) -> str:
    return _ABILITY.sub(lambda ability: ability[0][:3], words)


def _squeezed(text: str) -> str:
    return text.lower().replace(" ", "")


@cache
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(_expanded(text))


def _expanded(text: str) -> str:
    return re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{_expanded(_table().phrases[name[1]])})", text)


def _filled(template: Any, found: dict[str, str]) -> Any:
    """Put what the pattern's groups found into a rule. In a list, a group stands for each word of its own list."""
    if isinstance(template, dict):
        return {key: _filled(value, found) for key, value in template.items()}
    if isinstance(template, list):
        items = [_filled(item, found) for item in template]
        return [word for item in items for word in (_SEPARATOR.split(item) if isinstance(item, str) else [item])]
    return template.format_map(found) if isinstance(template, str) else template


def with_supplies(creature: Creature) -> Creature:
    """Return the creature with the uses that its traits give other entries, as a count of tail spikes does."""
    traits = (worded(entry) for entry in creature.actions if entry.kind == "trait")
    supplies = {name: uses for found in traits if found for name, uses in found.supplies.items()}
    actions = (replace(a, uses=a.uses or supplies[a.name]) if a.name in supplies else a for a in creature.actions)
    return replace(creature, actions=tuple(actions)) if supplies else creature


def with_lair_actions(creature: Creature) -> Creature:
    """Return the creature with the legendary actions that its header adds in its lair, as in “3 (4 in Lair)”."""
    stated = _LEGENDARY_IN_LAIR.fullmatch(creature.lines.get("Legendary Actions", ""))
    return replace(creature, more_legendary_in_lair=max(0, int(stated[2]) - int(stated[1]))) if stated else creature
