"""What Scaling DR's two kinds of attrition keep from one blow to the next, in every fight of a block at once."""

import numpy as np

from flatfoot.forecast.batch.batch_state import UP, Block
from flatfoot.forecast.lookup.outcome_spreads import FLAG_BITS
from flatfoot.forecast.odds.damage_grid import Array


class Exposure:
    """Attrition's extra die lasts until the next turn of whoever hit last."""

    def __init__(self, block: Block) -> None:
        exposers = [[by for by in member.who.exposed_by if by in block.places] for member in block.roster.members]
        self._by = block.cells((block.places[ids[-1]] * block.fights if ids else 0 for ids in exposers), np.intp)
        block.rows(self._by)[:] += np.arange(block.fights)
        self._during = block.cells((0 if ids else -1 for ids in exposers), np.int8)
        self.turns = np.zeros(len(self._by), np.int8)

    def holds(self, targets: Array) -> Array:
        holds: Array = self.turns.take(self._by.take(targets)) == self._during.take(targets)
        return holds

    def begin(self, targets: Array, actors: Array) -> None:
        self._by[targets], self._during[targets] = actors, self.turns.take(actors)


class Pending:
    """A turn's hits, added up by target and kind until it ends."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._sums = np.zeros((len(block.state), 0), np.int32)
        self._lost = np.zeros(len(block.state), np.int32)
        self._struck: list[Array] = []

    def add(self, targets: Array, entries: Array) -> None:
        lines, ledger = entries >> FLAG_BITS, self._block.tables.ledger
        (hit,) = lines.nonzero()
        if not len(hit):
            return
        if more := ledger.shape[1] - self._sums.shape[1]:
            self._sums = np.hstack([self._sums, np.zeros((len(self._sums), more), np.int32)])
        targets = targets.take(hit)
        self._sums[targets] = self._sums.take(targets, axis=0) + ledger.take(lines.take(hit), axis=0)
        self._struck.append(targets)

    def settle(self) -> None:
        """A fight may have several targets, which lose their hit points one after another."""
        if not self._struck:
            return
        block, everyone = self._block, np.concatenate(self._struck)
        sums = self._sums.take(everyone, axis=0).ravel()
        self._sums[everyone] = 0
        (found,) = (sums != 0).nonzero()
        whose, kinds = np.divmod(found, self._sums.shape[1])
        parts = sums.take(found) // block.blows.divisor(kinds, block.stance.take(everyone.take(whose)))
        self._lost[everyone] = np.bincount(whose, parts, len(everyone))
        for targets in self._struck:
            lost = self._lost.take(targets)
            self._lost[targets] = 0  # a later hit may have had the same target
            (hurt,) = ((lost > 0) & (block.state.take(targets) == UP)).nonzero()
            if len(hurt):
                block.lose(targets.take(hurt), lost.take(hurt))
        self._struck.clear()
