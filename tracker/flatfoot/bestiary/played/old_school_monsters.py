"""Gives a Basic Fantasy monster the rules of its description, from old-school/monsters.toml."""

import re
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from msgspec import field
from msgspec.structs import replace

from flatfoot.bestiary.old_school_spells import shared_effects
from flatfoot.bestiary.played.sentence_states import split_sentences
from flatfoot.bestiary.played.wordings import checksum, has_rule_word
from flatfoot.rules.creatures.action import Action, AttackStats, Form, Kind, Need, Rider
from flatfoot.rules.creatures.creature import Creature, ReadLore, Resistance
from flatfoot.rules.creatures.routine import Routine
from flatfoot.rules.features.read_rules import filled_in, read_rules
from flatfoot.rules.features.rule import Grant, Rule
from flatfoot.rules.record import Record, table
from flatfoot.rules.spells.granted_actions import action_of
from flatfoot.rules.terms import Size

_TO_HIT = re.compile(r"^[-+]\d+ to hit\. ?")


class _Shape(Record, frozen=True):
    rules: list[Any]
    needs: list[Any] = []  # of the entry that has these rules
    usual: dict[str, Any] = field(default={}, name="with")


class _Entry(Record, frozen=True):
    text: str = ""  # what its rules do
    yours: str = ""
    kind: Kind = "action"
    drop: bool = False  # it is played by another entry's rules
    like: str = ""  # the printed entry that it starts from
    attack: bool = False  # it rolls to hit, though the stat line does not show that
    bonus: int = 0  # more than the monster's usual one
    damage: str = ""
    type: str = ""  # of its damage
    forms: tuple[Form, ...] = ()
    uses: int = 0
    area: bool = False
    needs: tuple[Need, ...] = ()
    routines: tuple[Routine, ...] = ()
    rules: list[dict[str, Any]] = []


class _Table(Record, frozen=True, rename="kebab"):
    names: tuple[str, ...]
    kind: str | None = None
    size: Size | None = None
    morale: int | None = None
    initiative: int | None = None
    surprises: int | None = None
    turned_as: str | None = None
    immune: tuple[Resistance, ...] = ()
    resist: tuple[Resistance, ...] = ()
    vulnerable: tuple[Resistance, ...] = ()
    immune_conditions: tuple[str, ...] = ()
    yours: tuple[str, ...] = ()
    entries: dict[str, _Entry] = {}


_REPLACED = ("kind", "size", "morale", "initiative", "surprises", "turned_as")
_ADDED = ("immune", "resist", "vulnerable", "immune_conditions")


@cache
def monster_tables() -> list[_Table]:
    return table("old-school/monsters", dict[str, list[_Table]])["monsters"]


@cache
def _shapes() -> dict[str, _Shape]:
    return table("old-school/shapes", dict[str, _Shape])


def with_its_prose_read(monster: Creature) -> Creature:
    """Return a monster, as its stat line gave it, with what its description adds."""
    tables = [one for one in monster_tables() if any(fnmatchcase(monster.name, name) for name in one.names)]
    for one in tables:
        stated = {name: getattr(one, name) for name in _REPLACED if getattr(one, name) is not None}
        added = {name: tuple(dict.fromkeys((*getattr(monster, name), *getattr(one, name)))) for name in _ADDED}
        monster = replace(monster, **stated, **added)

    entries = {name: entry for one in tables for name, entry in one.entries.items()}
    printed = {action.name: action for action in monster.actions}
    made = {
        name: _made(name, entry, printed.get(entry.like or name), monster)
        for name, entry in entries.items()
        if not entry.drop
    }
    kept = {name: action for name, action in printed.items() if name not in entries or name in made}
    actions = sorted((kept | made).values(), key=lambda action: not action.routine)
    chips = dict.fromkeys(rule.name for action in actions for rule in action.rules if rule.optional and rule.name)
    lore = _read_lore(monster.lore, [words for one in tables for words in one.yours], tuple(made))
    return replace(monster, actions=tuple(actions), extras=tuple(map(Rider, chips)), read_lore=lore)


def _read_lore(lore: str, yours: list[str], entries: tuple[str, ...]) -> ReadLore:
    sentences = dict.fromkeys(split_sentences(lore))
    left = [sentence for sentence in sentences if any(words in sentence for words in yours)]
    settled = [sentence for sentence in sentences if has_rule_word(sentence) and sentence not in left]
    return ReadLore(tuple(map(checksum, settled)), tuple(map(checksum, left)), entries)


def _made(name: str, entry: _Entry, printed: Action | None, monster: Creature) -> Action:
    """Return one entry with its rules. Only the sentences of `yours` are left to the GM."""
    rules = read_rules([rule for raw in entry.rules for rule in _expanded(raw)], tuple[Rule, ...])
    needs = read_rules([need for raw in entry.rules for need in _needs_of(raw)], tuple[Need, ...])
    action = replace(printed, name=name) if printed else Action(name, entry.kind)
    if action.attack or entry.attack:
        action = _as_attack(action, entry, monster.proficiency or 0)
    elif entry.routines:
        action = replace(action, routine=entry.routines[0].usual, routines=entry.routines)
    elif rules:
        save = action_of(Grant(name, rules=rules[:1])).save
        magical = bool(rules[0].magic)
        action = replace(action, text="", damage="", save=save and replace(save, area=entry.area, magical=magical))
    if entry.uses:
        action = replace(action, uses=entry.uses, note=f"{entry.uses}/Day")
    played = f"{action.text} {entry.text}".strip()
    return replace(
        action,
        text=f"{played} {entry.yours}".strip(),
        rules=rules,
        needs=(*entry.needs, *needs),
        played=tuple(map(checksum, split_sentences(played))),
    )


def _as_attack(action: Action, entry: _Entry, usual_bonus: int) -> Action:
    old = action.attack or AttackStats(usual_bonus)
    damage = f"{entry.damage or old.damage} {entry.type}".strip()
    attack = AttackStats(old.bonus + entry.bonus, damage, tuple(dict.fromkeys((*old.forms, *entry.forms))))
    described = _TO_HIT.sub("", action.text) if action.attack and not entry.damage else f"{damage}." if damage else ""
    return replace(action, attack=attack, save=None, damage="", text=f"{attack.bonus:+} to hit. {described}".strip())


def _expanded(raw: dict[str, Any]) -> Any:
    return _filled(_shapes()[raw["shape"]].rules, raw) if "shape" in raw else [raw]


def _needs_of(raw: dict[str, Any]) -> Any:
    return _filled(_shapes()[raw["shape"]].needs, raw) if "shape" in raw else []


def _filled(template: list[Any], raw: dict[str, Any]) -> Any:
    return filled_in(template, shared_effects() | _shapes()[raw["shape"]].usual | raw)
