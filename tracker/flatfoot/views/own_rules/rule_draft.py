"""A rule while it is being edited: plain tables that may be wrong for a while, with each `if` as two flat lists."""

from typing import Any

from msgspec import Struct, json

from flatfoot.rules.features.read_rules import read_rules
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.refusal import Refusal
from flatfoot.views.own_rules.vocabulary import Plain


class Condition(Struct):
    """One key of an `if`. `who` is "me" or "other" for a fact about a combatant."""

    who: str
    key: str
    value: Any

    @property
    def plain(self) -> Plain:
        return {self.who: {self.key: self.value}} if self.who else {self.key: self.value}


class Conditions(Struct):
    """An `if`: all of `needed` must hold, and none of `barred`."""

    needed: list[Condition] = []
    barred: list[Condition] = []


def draft_of(record: object) -> Any:
    """Return a copy to edit of a record, or of plain tables."""
    return _opened(json.decode(json.encode(record)))


def named_rules_of(draft: Plain) -> NamedRules:
    """Return the record that a draft stands for, or refuse it."""
    return read_rules(_closed(draft), NamedRules)


def conditions_of(test: Plain) -> Conditions:
    found = Conditions()
    for key, value in test.items():
        if key in ("me", "other"):
            for fact, wanted in value.items():
                listed = found.barred if wanted is False else found.needed
                listed.append(Condition(key, fact, True if wanted is False else wanted))
        elif key == "all":
            for inner in map(conditions_of, value):
                found.needed += inner.needed
                found.barred += inner.barred
        elif key == "not":
            inner = conditions_of(value)
            is_one = len(inner.needed) == 1 and not inner.barred
            found.barred.append(inner.needed[0] if is_one else Condition("", "all", [value]))
        else:
            found.needed.append(Condition("", key, value))
    return found


def _test_of(conditions: Conditions) -> Plain:
    """Join the lists again. A key goes under `all` only if it is there twice."""
    if any(one.value == [] for one in (*conditions.needed, *conditions.barred)):
        raise Refusal("A condition has nothing chosen yet. Choose something, or remove it.")
    test: Plain = {}
    for one in (*conditions.needed, *map(_negated, conditions.barred)):
        place = test.setdefault(one.who, {}) if one.who else test
        if one.key in place or one.key == "all":
            test.setdefault("all", []).append(one.plain)
        else:
            place[one.key] = one.value
    return test


def _negated(one: Condition) -> Condition:
    if one.who and one.value is True:
        return Condition(one.who, one.key, False)
    return Condition("", "not", one.value[0] if one.key == "all" else one.plain)


def _opened(plain: Any) -> Any:
    if isinstance(plain, list):
        return [_opened(item) for item in plain]
    if isinstance(plain, dict):
        return {key: conditions_of(value) if key == "if" else _opened(value) for key, value in plain.items()}
    return plain


def _closed(draft: Any) -> Any:
    if isinstance(draft, Conditions):
        return _test_of(draft)
    if isinstance(draft, list):
        return [_closed(item) for item in draft]
    if isinstance(draft, dict):
        return {key: _closed(value) for key, value in draft.items()}
    return draft
