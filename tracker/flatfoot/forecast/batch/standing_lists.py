"""Who is standing on each side of each fight, kept packed so that picking a target is one look-up."""

import numpy as np

from flatfoot.forecast.lookup.roll_tables import Luck
from flatfoot.forecast.odds.damage_grid import Array


class Lines:
    """A team is one side of one fight: `fight` for the party, `fights + fight` for its enemies."""

    def __init__(self, friendly: list[bool], standing: list[bool], fights: int) -> None:
        self._teams, self.nobody = 2 * fights, len(friendly) * fights
        # Half-size numbers keep more of the fights in the processor's cache.
        each, enemy = np.arange(fights, dtype=np.int32), np.logical_not(friendly)[:, None]
        self._team, self._foes = ((side * np.int32(fights) + each).ravel() for side in (enemy, ~enemy))
        self._line = np.full(self._teams * max(friendly.count(True), friendly.count(False)), self.nobody, np.int32)
        self._place = np.empty(self.nobody, np.int32)
        counts = [0, 0]
        for member, side in enumerate(enemy.ravel().tolist()):
            if standing[member]:
                at, first = counts[side] * self._teams + side * fights, member * fights
                np.add(each, first, out=self._line[at : at + fights])
                np.add(each, at, out=self._place[first : first + fights])
                counts[side] += 1
        self.count = np.array(counts).repeat(fights)

    def foes(self, cells: Array) -> Array:
        return _taken(self._foes, cells)

    def join(self, cells: Array) -> None:
        """Here and below, at most one cell of each team."""
        teams = _taken(self._team, cells)
        count = self.count.take(teams)
        self._put(cells, count * self._teams + teams)
        self.count[teams] = count + 1

    def leave(self, cells: Array) -> Array:
        """Returns the teams that have nobody left."""
        teams = _taken(self._team, cells)
        left = self.count.take(teams) - 1
        self.count[teams] = left
        last = left * self._teams + teams
        self._put(_taken(self._line, last), _taken(self._place, cells))
        self._line[last] = self.nobody
        beaten: Array = teams.compress(left == 0)
        return beaten

    def anyone(self, teams: Array, count: Array, luck: Luck) -> Array:
        at = luck.below(count)
        at *= self._teams
        at += teams
        return _taken(self._line, at)

    def another(self, teams: Array, taken: int, luck: Luck) -> Array:
        """One who is not among the first `taken` of the line. It moves up behind those."""
        front = taken * self._teams + teams
        at = luck.below(self.count.take(teams) - taken) * self._teams + front
        cells = _taken(self._line, at)
        self._put(_taken(self._line, front), at)
        self._put(cells, front)
        return cells

    def weakest(self, teams: Array, hp: Array, many: int) -> Array:
        """A row of cells for each of the `many` weakest. Ties go to whoever was added first."""
        cells = self._line.reshape(-1, self._teams)[: self.count.take(teams).max()].take(teams, axis=1)
        keys = hp.take(cells).astype(np.int64) << 32 | cells
        ranked: Array = keys.min(axis=0, keepdims=True) if many == 1 else np.sort(keys, axis=0)[:many]
        return ranked & 0xFFFFFFFF

    def _put(self, cells: Array, at: Array) -> None:
        self._line[at] = cells
        self._place[cells] = at


def _taken(indexes: Array, at: Array) -> Array:
    """In the type that NumPy indexes with, so that it is converted only once."""
    return indexes.take(at).astype(np.intp)
