"""What Scaling DR's two kinds of attrition keep from one hit to the next, in every fight of a batch at once."""

import numpy as np

from flatfoot.forecast.batch.batch_state import UP, Batch
from flatfoot.forecast.lookup.outcome_spreads import FLAG_BITS
from flatfoot.forecast.odds.damage_grid import Array


class Exposure:
    """Tracks who is exposed to attrition's extra die, which lasts until the next turn of whoever hit last."""

    def __init__(self, batch: Batch) -> None:
        exposers = [[by for by in member.who.exposed_by if by in batch.places] for member in batch.roster.members]
        self._by = batch.cells((batch.places[ids[-1]] * batch.fights if ids else 0 for ids in exposers), np.intp)
        batch.rows(self._by)[:] += np.arange(batch.fights)
        self._during = batch.cells((0 if ids else -1 for ids in exposers), np.int8)
        self.turns = np.zeros(len(self._by), np.int8)

    def holds(self, targets: Array) -> Array:
        """Return whether each target is exposed now."""
        holds: Array = self.turns.take(self._by.take(targets)) == self._during.take(targets)
        return holds

    def begin(self, targets: Array, actors: Array) -> None:
        self._by[targets], self._during[targets] = actors, self.turns.take(actors)


class PendingDamage:
    """Adds up a turn's hits by target and kind of damage, to be divided when the turn ends."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._sums = np.zeros((len(batch.state), 0), np.int32)
        self._lost = np.zeros(len(batch.state), np.int32)
        self._targets_hit: list[Array] = []

    def add(self, targets: Array, entries: Array) -> None:
        ledger_rows, ledger = entries >> FLAG_BITS, self._batch.tables.ledger
        (hit,) = ledger_rows.nonzero()
        if not len(hit):
            return
        if more := ledger.shape[1] - self._sums.shape[1]:
            self._sums = np.hstack([self._sums, np.zeros((len(self._sums), more), np.int32)])
        targets = targets.take(hit)
        self._sums[targets] = self._sums.take(targets, axis=0) + ledger.take(ledger_rows.take(hit), axis=0)
        self._targets_hit.append(targets)

    def settle(self) -> None:
        """Apply the turn's damage. A fight may have several targets, which lose their hit points one after another."""
        if not self._targets_hit:
            return
        batch, everyone = self._batch, np.concatenate(self._targets_hit)
        sums = self._sums.take(everyone, axis=0).ravel()
        self._sums[everyone] = 0
        (found,) = (sums != 0).nonzero()
        whose, kinds = np.divmod(found, self._sums.shape[1])
        parts = sums.take(found) // batch.move_tables.divisor(kinds, batch.target_state.take(everyone.take(whose)))
        self._lost[everyone] = np.bincount(whose, parts, len(everyone))
        for targets in self._targets_hit:
            lost = self._lost.take(targets)
            self._lost[targets] = 0  # a later hit may have had the same target
            (hurt,) = ((lost > 0) & (batch.state.take(targets) == UP)).nonzero()
            if len(hurt):
                batch.lose(targets.take(hurt), lost.take(hurt))
        self._targets_hit.clear()
