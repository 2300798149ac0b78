"""Reads a trait's text, or an attack's “Hit:” sentence, as rules, by the wordings in traits.toml.

A trait has rules only if a wording accounts for all of its text, since any further sentence could be an exception.
Each text is read once, and nothing is stored, so pasted, edited and long-stored creatures all have their rules.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import msgspec

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.features.rule import Rule, When
from flatfoot.rules.record import Record, table

_LONGEST = 500  # no wording is longer, so a longer text is not tried
_HIT = re.compile(r"Hit: [^.]{1,200}\.")
_USUAL_DAMAGE = re.compile(r"Hit: \d+ \(([^)]+)\) (\w+)")
_SEPARATOR = re.compile(r",? (?:and|or) |, ")


class _Wording(Record, frozen=True):
    cue: str  # words that the text must hold, which spares compiling the pattern
    text: str
    rules: list[dict[str, Any]]


class _Wordings(Record, frozen=True):
    phrases: dict[str, str]
    wordings: list[_Wording]


def rules_of_trait(trait: Action) -> tuple[Rule, ...]:
    """Return a trait's rules, or none if its text, or a note such as “Bat Form Only”, is not wholly understood."""
    if trait.kind != "trait" or len(trait.text) > _LONGEST or (trait.note and not trait.uses):
        return ()
    rules = _read(trait.text)
    counts_uses = all(rule.when == "zero" for rule in rules)
    awaits_regeneration = any(rule.then.hp == 0 for rule in rules) and not (trait.regenerates and trait.stopped_by)
    if any(rule.when == "hit" for rule in rules):
        return ()
    return () if awaits_regeneration or (trait.uses and not counts_uses) else rules


def rules_of_hit(action: Action) -> tuple[str, tuple[Rule, ...]]:
    """Return an attack's “Hit:” sentence and its rules, if it has any and its usual damage is that of the record."""
    found = _HIT.search(action.text) if action.attack else None
    usual = _USUAL_DAMAGE.match(found[0]) if found else None
    if not (found and usual and action.attack) or _squeezed(usual[1] + usual[2]) != _squeezed(action.attack.damage):
        return "", ()
    rules = _read(found[0])
    return (found[0], rules) if rules else ("", ())


def rules_of_action(action: Action) -> tuple[Rule, ...]:
    """Return what using an entry or reacting with it does, if a wording accounts for all of its text."""
    rules = _read(action.text) if 0 < len(action.text) <= _LONGEST else ()
    return rules if all(rule.when in ("use", "react") for rule in rules) else ()


def rules_of(creature: Creature, when: When | None = None) -> Iterator[tuple[Action, Rule]]:
    """Yield a creature's rules for this moment, or all of them, each with its trait."""
    for action in creature.actions:
        if action.kind == "trait":
            for rule in rules_of_trait(action):
                if when in (None, rule.when):
                    yield action, rule


@cache
def _table() -> _Wordings:
    return table("traits", _Wordings)


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[Rule, ...]:
    text = " ".join(text.lower().replace("’", "'").split()).removesuffix(".")
    for wording in _table().wordings:
        if wording.cue in text and (match := re.fullmatch(_pattern(wording.text), text)):
            return msgspec.convert(_filled(wording.rules, match.groupdict()), tuple[Rule, ...], strict=False)
    return ()


def _squeezed(text: str) -> str:
    return text.lower().replace(" ", "")


def _pattern(text: str) -> str:
    return re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{_table().phrases[name[1]]})", text)


def _filled(template: Any, found: dict[str, str]) -> Any:
    """Put what the pattern's groups found into a rule. In a list, a group stands for each word of its own list."""
    if isinstance(template, dict):
        return {key: _filled(value, found) for key, value in template.items()}
    if isinstance(template, list):
        items = [_filled(item, found) for item in template]
        return [word for item in items for word in (_SEPARATOR.split(item) if isinstance(item, str) else [item])]
    return template.format_map(found) if isinstance(template, str) else template
