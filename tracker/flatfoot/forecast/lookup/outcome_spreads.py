"""What damage does to a target, as entries for a table with the chance of each, and a cache of those."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from flatfoot.fight.damage.combined_attrition import pending_kind
from flatfoot.forecast.odds.damage_grid import Array, DamageGrid, per_cell

# An entry is the hit points lost, above these flags.
CRIT, MARKS, HIT, EXPOSES, BLOCKS_REGENERATION = 1, 2, 4, 8, 16
FLAG_BITS = 5
_MOST_LOST = 2**25
_NOTHING = np.zeros(1, np.intp)


class OutcomeSpread(NamedTuple):
    """The entries that some damage can give, and the chance of each."""

    chances: Array
    entries: Array  # for one hit whose damage does not wait, from the least to the greatest
    pending: dict[str, Array]  # each entry's damage that waits for the end of the turn, by kind

    @property
    def size(self) -> int:
        return len(self.entries) * (2 + len(self.pending))


MARKING_MISS = OutcomeSpread(np.ones(1), np.array([MARKS], np.intp), {})  # a miss that marks the armor


def spread_of(grid: DamageGrid, stops_regeneration: frozenset[str], flags: int, *, waits: bool) -> OutcomeSpread:
    """Return the grid's outcomes as entries. `stops_regeneration` are types of damage."""
    chances, outcome, marks = grid.outcomes()
    blocks_regeneration = sum(amount for kind, amount in outcome.by_type.items() if kind in stops_regeneration) > 0
    lost = 0 if waits else np.minimum(outcome.lost, _MOST_LOST)
    entries = per_cell(
        (lost << FLAG_BITS) + (flags + MARKS * marks + BLOCKS_REGENERATION * blocks_regeneration), chances
    )
    if waits:
        order, damage = per_cell(outcome.damage, chances).argsort(), grid.resolution.damage
        pending = {
            pending_kind(kind, damage, grid.resolution.target): per_cell(part, chances)[order]
            for kind, part in outcome.by_type.items()
        }
        return OutcomeSpread(chances.ravel()[order], entries[order], pending)
    distinct, places = np.unique(entries, return_inverse=True)
    return OutcomeSpread(np.bincount(places, chances.ravel()), distinct, {})


def mixed(parts: list[tuple[float, OutcomeSpread]]) -> OutcomeSpread:
    """Return one spread from several, each with its chance. What is left of 1 does nothing, and comes first."""
    spreads = [spread for _, spread in parts]
    chances = [np.array([max(0, 1 - sum([share for share, _ in parts]))])]
    chances += [share * spread.chances for share, spread in parts]
    pending = {
        kind: np.concatenate([_NOTHING, *(s.pending[kind] if kind in s.pending else 0 * s.entries for s in spreads)])
        for kind in sorted({kind for spread in spreads for kind in spread.pending})
    }
    return OutcomeSpread(np.concatenate(chances), np.concatenate([_NOTHING, *(s.entries for s in spreads)]), pending)


Answer = TypeVar("Answer", bound=tuple[Any, ...])
_MOST, _KEY_SIZE = 1_500_000, 300  # in numbers of 8 bytes


class OutcomeCache:
    """Keeps the spreads of earlier forecasts, since an edit leaves most as they were. It empties when it is full."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}
        self._size = 0

    def of(self, key: object, work: Callable[[], Answer]) -> Answer:
        """Return the cached answer, or work it out.

        The key must hold all that the answer depends on. An answer is a spread, or a tuple that holds some.
        """
        answer: Answer | None = self._known.get(key)
        if answer is None:
            answer = work()
            size = _KEY_SIZE + sum([part.size for part in (answer, *answer) if isinstance(part, OutcomeSpread)])
            if self._size + size > _MOST:
                self._known, self._size = {}, 0
            if size <= _MOST:
                self._known[key] = answer
                self._size += size
        return answer
