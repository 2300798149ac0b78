"""A block of fights that are played at once. A cell is one member in one fight: `member * fights + fight`."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import DTypeLike

from flatfoot.fight.combat.dying import state_at_zero
from flatfoot.forecast.batch.standing_lists import Lines
from flatfoot.forecast.lookup.actor_states import Poises
from flatfoot.forecast.lookup.move_tables import BlowTables
from flatfoot.forecast.lookup.outcome_spreads import Recall
from flatfoot.forecast.lookup.roll_tables import Luck, Tables
from flatfoot.forecast.lookup.state_memo import NUMBER
from flatfoot.forecast.lookup.target_states import Stances
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.forecast.policy.participants import Roster

AWAY, UP, DYING, STABLE, DEAD = range(5)
_STATES = {"up": UP, "dying": DYING, "stable": STABLE, "dead": DEAD}


class Book:
    """What has been asked of the rules about one fight. It outlasts the blocks. `check` may raise to cancel."""

    def __init__(self, roster: Roster, recall: Recall, check: Callable[[], None]) -> None:
        self.roster, self.tables, self.check = roster, Tables(), check
        self.poises = Poises(roster, self.tables)
        self.stances = Stances(self.poises)
        self.blows = BlowTables(self.poises, self.stances, self.tables, recall, check)


class Block:
    """Every method takes at most one cell of each fight."""

    def __init__(self, book: Book, fights: int, luck: Luck) -> None:
        self.roster, self.tables, self.poises, self.check = book.roster, book.tables, book.poises, book.check
        self.stances, self.blows, self.fights, self.luck = book.stances, book.blows, fights, luck
        members = self.roster.members
        everyone = [member.who for member in members]
        self.round = self.roster.first_round
        self.going, self.won = np.ones(fights, bool), np.zeros(fights, bool)
        self.lines = Lines([w.friendly for w in everyone], [m.who.standing and not m.arrives for m in members], fights)
        self.state = self.cells((AWAY if m.arrives or m.who.away else _STATES[m.who.state] for m in members), np.int8)
        self.hp = self.cells((member.hp for member in members), np.int32)
        self.hp[self.lines.nobody] = np.iinfo(np.int32).max  # never the weakest
        self.temp = self.cells((w.temp for w in everyone), np.int32) if any(w.temp for w in everyone) else None
        self.poise, self.stance = self.cells(self.poises.start, NUMBER), self.cells(self.stances.start, NUMBER)
        self.dropped = self.cells((not who.up for who in everyone), bool)
        self.successes = self.cells((who.successes for who in everyone), np.int8)
        self.failures = self.cells((who.failures for who in everyone), np.int8)
        self.regeneration_blocked = self.cells((who.regeneration_blocked for who in everyone), bool)
        self.places = {who.id: n for n, who in enumerate(everyone)}
        self._most = np.array([member.most for member in members], np.int32)
        self._at_zero = np.array([_STATES[state_at_zero(who, self.roster.rules)] for who in everyone], np.int8)
        self._last_wave = max((member.arrives for member in members if not member.who.friendly), default=0)
        self._held = [
            (self.places[effect.holder], bearer, n)
            for bearer, who in enumerate(everyone)
            for n, effect in enumerate(who.effects)
            if effect.holder in self.places
        ]

    def cells(self, values: Iterable[int], kind: DTypeLike) -> Array:
        """Each member's value, in every fight. One more cell stands for nobody: the target where a line is empty."""
        return np.array([*values, 0], kind).repeat([self.fights] * len(self.roster.members) + [1])

    def rows(self, cells: Array) -> Array:
        """A view with one row for each member."""
        return cells[: self.lines.nobody].reshape(-1, self.fights)

    def among(self, cells: Array, members: list[int]) -> Array:
        """Where in `cells` those members are. Any that lie between them are let through, which is quicker."""
        if not members:
            return cells[:0]
        (places,) = ((cells >= members[0] * self.fights) & (cells < (members[-1] + 1) * self.fights)).nonzero()
        return places

    def roll(self, tables: Array) -> Array:
        return self.tables.entries.take(tables + self.luck.places(len(tables)))

    def lose(self, cells: Array, lost: Array) -> None:
        """Only for those who are up."""
        if self.temp is not None:
            absorbed = np.minimum(self.temp.take(cells), lost)
            self.temp[cells] -= absorbed
            lost = lost - absorbed
        left = self.hp.take(cells)
        left -= lost
        self.hp[cells] = left
        (fallen,) = (left <= 0).nonzero()
        if len(fallen):
            self._drop(cells.take(fallen), left.take(fallen))

    def heal(self, cells: Array, amounts: Array) -> None:
        """For the up and the dying. The dying get at least 1."""
        left = self.hp.take(cells)
        healed = np.maximum(np.maximum(left, 0) + amounts, 1)
        self.hp[cells] = np.minimum(healed, self._most.take(cells // self.fights))
        risen = cells.compress(left <= 0)
        if len(risen):
            self.state[risen], self.successes[risen], self.failures[risen] = UP, 0, 0
            self.lines.join(risen)

    def leave(self, cells: Array) -> None:
        """Takes them out of their lines, and ends the fights in which a side has nobody left."""
        beaten = self.lines.leave(cells)
        if self.round < self._last_wave:
            beaten = beaten.compress(beaten < self.fights)
        if len(beaten):
            won = beaten >= self.fights
            ended = beaten - won * self.fights
            self.going[ended], self.won[ended] = False, won

    def set_poise(self, cells: Array, poise: Array) -> None:
        self.poise[cells] = poise
        if self.poises.any_effects:
            self.stance[cells] = self.stances.matched(poise, self.stance.take(cells))

    def end_effect(self, cells: Array, effect: int) -> None:
        if len(cells):
            self.set_poise(cells, self.poises.without[effect](self.poise.take(cells)))

    def _drop(self, cells: Array, left: Array) -> None:
        members = cells // self.fights
        state = self._at_zero.take(members)
        state[(left + self._most.take(members) <= 0) & (state == DYING)] = DEAD
        self.state[cells], self.dropped[cells] = state, True
        self.leave(cells)
        for holder, bearer, effect in self._held:
            self.end_effect(cells.compress(members == holder) + (bearer - holder) * self.fights, effect)
