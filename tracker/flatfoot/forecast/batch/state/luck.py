"""Dice for many fights. A roll is one random place in a table of equally likely entries, from the least up."""

import numpy as np

from flatfoot.forecast.batch.state.arrays import Array, Growing, Values
from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.rules.dice import Dice

PLACE_BITS = 12
PLACES = 1 << PLACE_BITS  # in a table
_CHUNK = 1 << 15  # random places that are drawn at once


def laid_out(chances: Array) -> Array:
    """Return how many places of a table each of these outcomes takes."""
    edges: Array = np.rint(chances.cumsum() * (PLACES / chances.sum())).astype(np.intp)
    edges[1:] -= edges[:-1].copy()
    return edges


class Luck:
    def __init__(self, seed: int | None) -> None:
        self._bits = np.random.SFC64(None if seed is None else abs(seed))
        self._drawn = np.zeros(0, np.int16)
        self._totals = Growing(np.int32)
        self._tables: dict[Dice, int] = {}

    def places(self, count: int) -> Array:
        if count > len(self._drawn):
            self._drawn = self._bits.random_raw(max(count, _CHUNK) // 4 + 1).view(np.int16) & (PLACES - 1)
        taken, self._drawn = self._drawn[:count], self._drawn[count:]
        return taken

    def table(self, dice: Dice) -> int:
        """Return where the table of these dice begins."""
        if dice not in self._tables:
            chances = totals(dice)
            entries = np.repeat(list(chances), laid_out(np.array(list(chances.values()))))
            self._tables[dice] = self._totals.extend(entries)
        return self._tables[dice]

    def read(self, tables: Values, places: Array) -> Array:
        return self._totals[np.add(tables, places, dtype=np.intp)].astype(np.int64)

    def roll(self, dice: Dice, count: int) -> Array:
        return self.read(self.table(dice), self.places(count)) if dice.groups else np.full(count, dice.modifier)
