"""The table for turning undead under B/X."""

from functools import cache
from math import ceil
from typing import Literal

from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.record import Record, table

Result = int | Literal["T", "D"]  # the d20 that is needed; turned with no roll; damaged with no roll


class _Turning(Record, frozen=True, rename="kebab"):
    columns: tuple[str, ...]
    ladder: tuple[Result, ...]
    first_rung: tuple[int, ...]


@cache
def _table() -> _Turning:
    return table("old-school/turning", _Turning)


def hit_dice_to_turn(undead: Creature) -> int:
    """Return the hit dice that turning it uses up."""
    return max(1, ceil(undead.hd or undead.printed_hit_dice[0]))


def column_of(undead: Creature) -> int:
    """Return its place among the table's columns: the one that it names, or else the one for its hit dice."""
    columns = _table().columns
    if undead.turned_as in columns:
        return columns.index(undead.turned_as)
    return min(hit_dice_to_turn(undead), len(columns)) - 1


def turning_result(level: int, undead: Creature) -> Result | None:
    """Return the table's entry for a cleric of this level, or None if it cannot affect this undead."""
    rung, ladder = level - _table().first_rung[column_of(undead)], _table().ladder
    return ladder[min(rung, len(ladder) - 1)] if rung >= 0 else None
