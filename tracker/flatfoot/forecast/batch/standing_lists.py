"""Who is standing on each side of each fight, kept packed so that picking a target is one look-up."""

import numpy as np

from flatfoot.forecast.lookup.roll_tables import RandomNumbers
from flatfoot.forecast.odds.damage_grid import Array


class StandingLists:
    """For each team, a list of its standing cells with no gaps.

    A team is one side of one fight: `fight` for the party, `fights + fight` for its enemies. `join` and `leave` take at
    most one cell of each team.
    """

    def __init__(self, friendly: list[bool], standing: list[bool], fights: int) -> None:
        self._teams, self.nobody = 2 * fights, len(friendly) * fights
        # Half-size numbers keep more of the fights in the processor's cache.
        each, enemy = np.arange(fights, dtype=np.int32), np.logical_not(friendly)[:, None]
        self._team, self._foes = ((side * np.int32(fights) + each).ravel() for side in (enemy, ~enemy))
        self._lists = np.full(self._teams * max(friendly.count(True), friendly.count(False)), self.nobody, np.int32)
        self._place = np.empty(self.nobody, np.int32)
        counts = [0, 0]
        for member, side in enumerate(enemy.ravel().tolist()):
            if standing[member]:
                at, first = counts[side] * self._teams + side * fights, member * fights
                np.add(each, first, out=self._lists[at : at + fights])
                np.add(each, at, out=self._place[first : first + fights])
                counts[side] += 1
        self.count = np.array(counts).repeat(fights)

    def foes(self, cells: Array) -> Array:
        """Return the team that each cell fights against."""
        return _take_indexes(self._foes, cells)

    def join(self, cells: Array) -> None:
        """Add the cells to their teams' lists."""
        teams = _take_indexes(self._team, cells)
        count = self.count.take(teams)
        self._put(cells, count * self._teams + teams)
        self.count[teams] = count + 1

    def leave(self, cells: Array) -> Array:
        """Take the cells off their lists, and return the teams that have nobody left."""
        teams = _take_indexes(self._team, cells)
        left = self.count.take(teams) - 1
        self.count[teams] = left
        last = left * self._teams + teams
        self._put(_take_indexes(self._lists, last), _take_indexes(self._place, cells))
        self._lists[last] = self.nobody
        beaten: Array = teams.compress(left == 0)
        return beaten

    def anyone(self, teams: Array, count: Array, random: RandomNumbers) -> Array:
        """Return a random standing cell of each team."""
        at = random.below(count)
        at *= self._teams
        at += teams
        return _take_indexes(self._lists, at)

    def another(self, teams: Array, taken: int, random: RandomNumbers) -> Array:
        """Return a random cell of each team that is not among its first `taken`, and move it up behind those."""
        front = taken * self._teams + teams
        at = random.below(self.count.take(teams) - taken) * self._teams + front
        cells = _take_indexes(self._lists, at)
        self._put(_take_indexes(self._lists, front), at)
        self._put(cells, front)
        return cells

    def weakest(self, teams: Array, hp: Array, many: int) -> Array:
        """Return a row of cells for each of the `many` with the fewest hit points.

        Ties go to whoever was added first.
        """
        cells = self._lists.reshape(-1, self._teams)[: self.count.take(teams).max()].take(teams, axis=1)
        keys = hp.take(cells).astype(np.int64) << 32 | cells
        ranked: Array = keys.min(axis=0, keepdims=True) if many == 1 else np.sort(keys, axis=0)[:many]
        return ranked & 0xFFFFFFFF

    def _put(self, cells: Array, at: Array) -> None:
        self._lists[at] = cells
        self._place[cells] = at


def _take_indexes(indexes: Array, at: Array) -> Array:
    """Return `indexes[at]` in the type that NumPy indexes with, so that it is converted only once."""
    return indexes.take(at).astype(np.intp)
