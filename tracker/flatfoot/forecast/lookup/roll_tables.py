"""Distributions laid out as rows of equally likely entries, so that one look-up is one roll."""

import numpy as np

from flatfoot.forecast.lookup.outcome_spreads import FLAG_BITS
from flatfoot.forecast.lookup.state_memo import TOO_VARIED, Numbered
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.rules.dice import Dice
from flatfoot.rules.refusal import Refusal

_BITS = 12
ENTRIES = 1 << _BITS
_MOST_ROWS = 5000  # 80 MB
_MOST_LEDGER = 5_000_000  # 20 MB


class RollTables:
    """All of a forecast's tables, as rows in one array.

    A row is known by the place where it starts. The one at 0 holds nothing but zeros.
    """

    def __init__(self) -> None:
        self.entries = np.zeros(_MOST_ROWS * ENTRIES, np.int32)  # zeroed memory costs nothing until it is written
        # Damage that waits has a row here and a column for each kind. Its entry holds the row in place of a loss.
        self.ledger, self.kinds = np.zeros((1, 0), np.int32), Numbered[str]()
        self._starts: dict[int, int] = {}
        self._rows = self._ledger_rows = 1

    def add(self, chances: Array, values: Array, pending: dict[str, Array] | None = None) -> int:
        """Return the start of a row in which each value fills places in proportion to its chance."""
        edges = np.zeros(len(chances) + 1, np.intp)
        edges[1:] = chances.cumsum() * ENTRIES + 0.5
        edges[-1] = ENTRIES
        widths, pending = edges[1:] - edges[:-1], pending or {}
        key = hash((widths.tobytes(), values.tobytes(), *[(kind, more.tobytes()) for kind, more in pending.items()]))
        if key not in self._starts:
            if self._rows == _MOST_ROWS:
                raise Refusal(TOO_VARIED)
            start = self._starts[key] = self._rows * ENTRIES
            self._rows += 1
            if pending:
                values = values + (self._add_to_ledger(pending, widths) << FLAG_BITS)
            self.entries[start : start + ENTRIES] = values.repeat(widths)
        return self._starts[key]

    def add_dice(self, dice: Dice) -> int:
        chances = totals(dice)
        return self.add(np.array(list(chances.values())), np.array(list(chances)))

    def _add_to_ledger(self, pending: dict[str, Array], widths: Array) -> Array:
        """Add the outcomes to the ledger, and return the row of each.

        The row is 0 for one that has no damage, or is too rare to have a place.
        """
        (kept,) = (widths * sum(pending.values())).nonzero()
        columns = [self.kinds.number(kind) for kind in pending]
        first, self._ledger_rows = self._ledger_rows, self._ledger_rows + len(kept)
        height, width = self.ledger.shape
        if self._ledger_rows > height or len(self.kinds) > width:
            if self._ledger_rows * len(self.kinds) > _MOST_LEDGER:
                raise Refusal(TOO_VARIED)
            old, self.ledger = self.ledger, np.zeros((2 * self._ledger_rows, len(self.kinds)), np.int32)
            self.ledger[:first, :width] = old[:first]
        for column, amounts in zip(columns, pending.values(), strict=True):
            self.ledger[first : self._ledger_rows, column] = amounts.take(kept)
        ledger_rows = np.zeros(len(widths), np.intp)
        ledger_rows[kept] = np.arange(first, self._ledger_rows)
        return ledger_rows


class RandomNumbers:
    """Draws seeded random numbers, an array at a time."""

    def __init__(self, seed: int | None) -> None:
        self._raw = np.random.SFC64(None if seed is None else [abs(seed), seed < 0]).random_raw

    def bits(self, count: int) -> Array:
        """Return random numbers of 16 bits."""
        return self._raw((count + 3) // 4).view(np.uint16)[:count]

    def places(self, count: int) -> Array:
        """Return random places in a table's row."""
        return self.bits(count) >> (16 - _BITS)

    def below(self, limits: Array) -> Array:
        """Return a random number below each limit."""
        drawn: Array = limits * self.bits(len(limits))
        drawn >>= 16
        return drawn


def odds_in_places(chance: float) -> int:
    """Return the number that a random place is below with that chance."""
    return round(chance * ENTRIES)
