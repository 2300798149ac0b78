"""Turns what format 1 kept in fields of an effect, an entry or a combatant into rules."""

from collections.abc import Iterator
from typing import Any

from flatfoot.rules.damage import TYPES

_LEANS = {1: "advantage", -1: "disadvantage"}
_DAMAGE_NEEDS = {"weapon": {"by": ["weapon"]}, "melee": {"by": ["melee"], "not": {"by": ["spell"]}}}
_OF_CONDITIONS = ("attacked_at_range", "melee_crits", "fails", "initiative", "halves_max")  # which were never stored


def without_older_fields(record: Any) -> Any:
    """Return decoded JSON with every effect, entry and combatant in it as format 2 has it.

    An entry only loses its fields, since its rules are read again from its text.
    """
    if isinstance(record, list):
        return [without_older_fields(item) for item in record]
    if not isinstance(record, dict):
        return record
    found = {key: without_older_fields(value) for key, value in record.items()}
    for key in ("effects", "expired"):
        if isinstance(found.get(key), list):
            found[key] = [effect_with_rules(effect) for effect in found[key]]
    if "name" in found:
        found = {key: value for key, value in found.items() if key not in ("regenerates", "stopped_by")}
    if "id" in found and found.pop("scorched", False):
        found["took"] = sorted(TYPES)
    return found


def effect_with_rules(effect: Any) -> Any:
    if not isinstance(effect, dict):
        return effect
    rest = {key: value for key, value in effect.items() if key not in _OF_CONDITIONS}
    try:
        rules = list(_rules(rest))
    except (AttributeError, KeyError, TypeError):  # one of the wrong shape is reported when it is used
        return effect
    return rest | {"rules": rules} if rules else rest


def _rules(effect: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the rules that an effect's fields stand for, and take those fields out of it."""
    for field, when in (("to_hit", "attack"), ("to_save", "save")):
        if dice := effect.pop(field, ""):
            yield _rule(when, "bonus", dice=dice)
    needs = _DAMAGE_NEEDS.get(effect.pop("damage_needs", ""))
    if dice := effect.pop("to_damage", ""):
        yield _rule("hit", "extra-damage", dice=dice) | ({"if": needs} if needs else {})
    for part, amount in effect.pop("defense", {}).items():
        yield _rule("always", "defense", amount=amount, part=part)
    for field, when in (("attacks", "attack"), ("attacked", "attacked")):
        if lean := effect.pop(field, 0):
            yield _rule(when, _LEANS[lean])
    for ability, lean in effect.pop("saves", {}).items():
        if lean:
            yield _rule("save", _LEANS[lean]) | ({} if ability == "all" else {"if": {"ability": [ability]}})
    if types := effect.pop("resist", ()):
        yield _rule("always", "resist", types=types)
    for field, word in (("harm", "damage"), ("healing", "heal")):
        if dice := effect.pop(field, ""):
            yield _rule("turn-start", word, dice=dice, on="me")
    if amount := effect.pop("max_hp", 0):
        yield _rule("always", "maximum", amount=amount)


def _rule(when: str, word: str, **fields: Any) -> dict[str, Any]:
    return {"when": when, "then": [{"do": word, **fields}]}
