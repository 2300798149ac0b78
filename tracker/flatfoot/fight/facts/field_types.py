"""One fact that can be typed and shown, and the common kinds of them.

A `path` says where a combatant keeps the fact, as in "creature.overrides.touch"."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.facts.parse_values import UNSTATED, one_of, switch, whole
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.ruleset import RuleSet

Give = Callable[[Combatant, str, RuleSet], Combatant]
Read = Callable[[Combatant, RuleSet], str]
_FRESH = Combatant(0)


class Field(Struct, frozen=True):
    label: str
    give: Give
    read: Read  # empty when nobody has stated it
    kind: Literal["text", "number", "switch"] = "text"
    choices: tuple[str, ...] = ()


def _get(record: Any, path: str) -> Any:
    for name in path.split("."):
        record = getattr(record, name)
    return record


def _set(record: Any, path: str, value: object) -> Any:
    name, _, rest = path.partition(".")
    return replace(record, **{name: _set(getattr(record, name), rest, value) if rest else value})


def parsed(
    label: str, path: str, parse: Callable[[str], object], show: Callable[[Any], str] = str, **more: Any
) -> Field:
    usual = _get(_FRESH, path)
    return Field(
        label,
        lambda who, text, _: _set(who, path, usual if text.lower() in UNSTATED else parse(text)),
        lambda who, _: "" if _get(who, path) == usual else show(_get(who, path)),
        **more,
    )


def number(label: str, path: str, lowest: int = -100, highest: int = 100) -> Field:
    return parsed(label, path, lambda text: whole(label, text, lowest, highest), kind="number")


def choice(label: str, path: str, choices: Iterable[str]) -> Field:
    return parsed(label, path, lambda text: one_of(label.lower(), text, choices), choices=tuple(choices))


def toggle(label: str, path: str, on: object = True, off: object = False) -> Field:
    return Field(
        label,
        lambda who, text, _: _set(who, path, on if switch(label, text) else off),
        lambda who, _: "on" if _get(who, path) == on else "",
        "switch",
    )


def entry(label: str, path: str, key: Callable[[RuleSet], object], highest: int) -> Field:
    """Return a field for one number in the dictionary at `path`."""

    def give(who: Combatant, text: str, rules: RuleSet) -> Combatant:
        entries = {name: n for name, n in _get(who, path).items() if name != key(rules)}
        stated = {} if text.lower() in UNSTATED else {key(rules): whole(label, text, 1, highest)}
        given: Combatant = _set(who, path, entries | stated)
        return given

    return Field(label, give, lambda who, rules: str(_get(who, path).get(key(rules), "")), "number")


def defense(label: str, path: str) -> Field:
    """Return a field for a defense. Under B/X a number of 9 or less is read as descending."""
    plain = number(label, path)

    def give(who: Combatant, text: str, rules: RuleSet) -> Combatant:
        if text.lower() not in UNSTATED:
            text = str(rules.game.ascending(whole(label, text, -100, 100)))
        return plain.give(who, text, rules)

    def read(who: Combatant, rules: RuleSet) -> str:
        ascending = _get(who, path)
        return str(flip_ac(ascending)) if rules.descending and (ascending or 0) > 9 else plain.read(who, rules)

    return Field(label, give, read, "number")
