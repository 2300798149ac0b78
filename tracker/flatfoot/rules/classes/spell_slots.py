"""The spell slots that a character's class levels give."""

from functools import cache
from math import ceil

from flatfoot.rules.creatures.character_classes import HIGHEST_CLASS_LEVEL, classes
from flatfoot.rules.editions import Edition
from flatfoot.rules.record import Record, table

Slots = tuple[int, ...]  # how many there are of each level, from 1 up


class _SlotTables(Record, frozen=True):
    spellcasting: tuple[Slots, ...]  # by caster level, from 1 up
    pact: tuple[tuple[int, int], ...]  # by class level: the number of slots, and their level


@cache
def _tables() -> _SlotTables:
    return table("spell-slots", _SlotTables)


def spell_slots(class_levels: dict[str, int], game: Edition) -> Slots:
    """Return the slots of Spellcasting and of Pact Magic together."""
    caster_level = min(_caster_level(class_levels, game), HIGHEST_CLASS_LEVEL)
    slots = list(_tables().spellcasting[caster_level - 1]) if caster_level else []
    count, level = pact_slots(class_levels)
    if count:
        slots += [0] * (level - len(slots))
        slots[level - 1] += count
    return tuple(slots)


def pact_slots(class_levels: dict[str, int]) -> tuple[int, int]:
    """Return the number and the level of the slots that a short rest gives back, or zeros."""
    level = sum(level for name, level in class_levels.items() if name in classes() and classes()[name].slots == "pact")
    return _tables().pact[min(level, HIGHEST_CLASS_LEVEL) - 1] if level else (0, 0)


def _caster_level(class_levels: dict[str, int], game: Edition) -> int:
    """Return the row of the slot table. A half caster's own table is that of half its level, rounded up."""
    full = [level for name, level in class_levels.items() if classes()[name].slots == "full"]
    half = [level for name, level in class_levels.items() if classes()[name].slots == "half"]
    half = [min(level, HIGHEST_CLASS_LEVEL) for level in half if level >= game.half_casters_begin]
    rounds_up = game.half_casters_begin == 1 or len(full) + len(half) == 1
    return sum(full) + (ceil(sum(half) / 2) if rounds_up else sum(half) // 2)
