"""The bundled B/X monsters' evasion and soak, from the table in bx-evasion.toml."""

from functools import cache
from typing import Literal

from msgspec.structs import replace

from flatfoot.rules.armor.worn_armor import NATURAL_RUNGS
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.record import Record, table

_DICE = ("1d4", "1d6", "1d8", "2d6")  # the standard ladder, in the order of NATURAL_RUNGS


class _Label(Record, frozen=True):
    evasion: int
    soak: Literal["none", "worn", "1d4", "1d6", "1d8", "2d6"]


@cache
def _labels() -> dict[str, _Label]:
    return table("bx-evasion", dict[str, _Label])


def with_evasion(monster: Creature) -> Creature:
    """Return a Basic Fantasy monster with its nimbleness, and the natural armor that gives its soak die."""
    label = _labels()[monster.name]
    nimbleness = label.evasion - 10
    if label.soak not in _DICE:
        return replace(monster, nimbleness=nimbleness, hide=0)
    rung = _DICE.index(label.soak)
    hide = max(monster.remainder - nimbleness, NATURAL_RUNGS[rung])
    if rung + 1 < len(NATURAL_RUNGS):
        hide = min(hide, NATURAL_RUNGS[rung + 1] - 1)
    return replace(monster, nimbleness=nimbleness, hide=hide)
