"""Updates a character from its new sheet, and keeps what the GM has changed since the last one was imported."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from flatfoot.rules.creatures.creature import Creature

# What no sheet states. With no earlier sheet to compare with, these alone are known to be the GM's.
_TABLES_OWN = (
    *("overrides", "extra_hp", "forgotten", "evasion", "coverage", "combat_bonus", "points", "paired"),
    *("dr", "dr_unless", "turns", "turn_gap"),
)
_KEYS: dict[str, Callable[[Any], object]] = {
    "actions": lambda entry: (entry.kind == "spell", entry.name),
    "extras": lambda rider: rider.label,
    **dict.fromkeys(("features", "forgotten", "resist", "immune", "vulnerable", "immune_conditions"), lambda one: one),
}
_LABELS = {"hp": "hit points", "ac": "AC", "class_name": "class", "spell_dc": "spell save DC", "remainder": "AC"}
_BLANK = Creature("")


class SheetUpdate(NamedTuple):
    creature: Creature
    conflicts: tuple[str, ...]  # a sentence for each thing that both the GM and the sheet have changed


def updated(present: Creature, earlier: Creature | None, sheet: Creature) -> SheetUpdate:
    """Return the new `sheet` with the changes that turned the `earlier` one into the `present` character."""
    if earlier is None:
        unstated = (field for field in _TABLES_OWN if getattr(sheet, field) == getattr(_BLANK, field))
        return SheetUpdate(replace(sheet, **{field: getattr(present, field) for field in unstated}), ())
    mine, old, new = asdict(present), asdict(earlier), asdict(sheet)
    conflicts: list[str] = []
    fields: dict[str, Any] = {}
    for field, value in new.items():
        three = mine[field], old[field], value
        if field in _KEYS:
            by_key = ({_KEYS[field](one): one for one in some} for some in three)
            merged, both = _merged(*by_key)
            fields[field] = tuple(merged.values())
            conflicts += (key[1] if isinstance(key, tuple) else str(key) for key in both)
        elif isinstance(value, dict):
            fields[field], both = _merged(*three)
            conflicts += (f"{field}: {key}" for key in both)
        else:
            fields[field] = value if mine[field] == old[field] else mine[field]
            conflicts += [_LABELS.get(field, field.replace("_", " "))] if _all_differ(*three) else []
    notes = (f"Both you and the sheet have changed its {what}. Yours stays." for what in dict.fromkeys(conflicts))
    return SheetUpdate(Creature(**fields), tuple(notes))


def _merged(
    mine: Mapping[Any, Any], old: Mapping[Any, Any], new: Mapping[Any, Any]
) -> tuple[dict[Any, Any], list[Any]]:
    """Return the merged items, and the keys of those that both sides have changed."""
    keys = list({**mine, **new} if new == old else {**new, **mine})
    taken = {key: new.get(key) if mine.get(key) == old.get(key) else mine.get(key) for key in keys}
    both = [key for key in keys if _all_differ(mine.get(key), old.get(key), new.get(key))]
    return {key: value for key, value in taken.items() if value is not None}, both


def _all_differ(mine: object, old: object, new: object) -> bool:
    return mine != old and new != old and mine != new
