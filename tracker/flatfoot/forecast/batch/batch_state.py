"""The state of a batch of fights that are played at once.

A cell is one member in one fight: `member * fights + fight`.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import DTypeLike

from flatfoot.fight.damage.dying import state_at_zero
from flatfoot.forecast.batch.standing_lists import StandingLists
from flatfoot.forecast.lookup.actor_states import ActorStates
from flatfoot.forecast.lookup.move_tables import MoveTables
from flatfoot.forecast.lookup.outcome_spreads import OutcomeCache
from flatfoot.forecast.lookup.roll_tables import RandomNumbers, RollTables
from flatfoot.forecast.lookup.state_memo import NUMBER
from flatfoot.forecast.lookup.target_states import TargetStates
from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.forecast.policy.participants import Roster
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.common_rules import regeneration_in

AWAY, UP, DYING, STABLE, DEAD = range(5)
_STATES = {"up": UP, "dying": DYING, "stable": STABLE, "dead": DEAD}


class RuleTables:
    """All that the rules have said about one fight, shared by its batches. `check_cancelled` raises to stop."""

    def __init__(self, roster: Roster, outcome_cache: OutcomeCache, check_cancelled: Callable[[], None]) -> None:
        self.roster, self.tables, self.check_cancelled = roster, RollTables(), check_cancelled
        self.actor_states = ActorStates(roster, self.tables)
        self.target_states = TargetStates(self.actor_states)
        self.move_tables = MoveTables(
            self.actor_states, self.target_states, self.tables, outcome_cache, check_cancelled
        )


class Batch:
    """Many copies of one fight, with an array for each fact. Every method takes at most one cell of each fight."""

    def __init__(self, rule_tables: RuleTables, fights: int, random: RandomNumbers) -> None:
        self.roster, self.tables, self.actor_states, self.check_cancelled = (
            rule_tables.roster,
            rule_tables.tables,
            rule_tables.actor_states,
            rule_tables.check_cancelled,
        )
        self.target_states, self.move_tables, self.fights, self.random = (
            rule_tables.target_states,
            rule_tables.move_tables,
            fights,
            random,
        )
        members = self.roster.members
        everyone = [member.who for member in members]
        self.round = self.roster.first_round
        self.going, self.won = np.ones(fights, bool), np.zeros(fights, bool)
        self.standing = StandingLists(
            [w.friendly for w in everyone], [m.who.standing and not m.arrives for m in members], fights
        )
        self.state = self.cells((AWAY if m.arrives or m.who.away else _STATES[m.who.state] for m in members), np.int8)
        self.hp = self.cells((member.hp for member in members), np.int32)
        self.hp[self.standing.nobody] = np.iinfo(np.int32).max  # never the weakest
        self.temp = self.cells((w.temp for w in everyone), np.int32) if any(w.temp for w in everyone) else None
        self.actor_state, self.target_state = (
            self.cells(self.actor_states.start, NUMBER),
            self.cells(self.target_states.start, NUMBER),
        )
        self.dropped = self.cells((not who.up for who in everyone), bool)
        self.successes = self.cells((who.successes for who in everyone), np.int8)
        self.failures = self.cells((who.failures for who in everyone), np.int8)
        self.regeneration_blocked = self.cells(map(_has_regeneration_blocked, everyone), bool)
        self.places = {who.id: n for n, who in enumerate(everyone)}
        self._max_hp = np.array([member.most for member in members], np.int32)
        self._at_zero = np.array([_STATES[state_at_zero(who, self.roster.rules)] for who in everyone], np.int8)
        self._last_wave = max((member.arrives for member in members if not member.who.friendly), default=0)
        self._concentration = [
            (self.places[effect.holder], bearer, n)
            for bearer, who in enumerate(everyone)
            for n, effect in enumerate(who.effects)
            if effect.holder in self.places
        ]

    def cells(self, values: Iterable[int], kind: DTypeLike) -> Array:
        """Return an array with each member's value in every fight.

        One more cell stands for nobody: the target where a side has no one standing.
        """
        return np.array([*values, 0], kind).repeat([self.fights] * len(self.roster.members) + [1])

    def rows(self, cells: Array) -> Array:
        """Return a view of the cells with one row for each member."""
        return cells[: self.standing.nobody].reshape(-1, self.fights)

    def among(self, cells: Array, members: list[int]) -> Array:
        """Return where in `cells` those members are. Any that lie between them are let through, which is quicker."""
        if not members:
            return cells[:0]
        (places,) = ((cells >= members[0] * self.fights) & (cells < (members[-1] + 1) * self.fights)).nonzero()
        return places

    def roll(self, tables: Array) -> Array:
        """Return one random entry from each of these tables."""
        return self.tables.entries.take(tables + self.random.places(len(tables)))

    def lose(self, cells: Array, lost: Array) -> None:
        """Take hit points from cells that are up, temporary hit points first."""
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
        """Give hit points to cells that are up or dying. The dying get at least 1."""
        left = self.hp.take(cells)
        healed = np.maximum(np.maximum(left, 0) + amounts, 1)
        self.hp[cells] = np.minimum(healed, self._max_hp.take(cells // self.fights))
        risen = cells.compress(left <= 0)
        if len(risen):
            self.state[risen], self.successes[risen], self.failures[risen] = UP, 0, 0
            self.standing.join(risen)

    def leave(self, cells: Array) -> None:
        """Take the cells off the standing lists, and end the fights in which a side has nobody left."""
        beaten = self.standing.leave(cells)
        if self.round < self._last_wave:
            beaten = beaten.compress(beaten < self.fights)
        if len(beaten):
            won = beaten >= self.fights
            ended = beaten - won * self.fights
            self.going[ended], self.won[ended] = False, won

    def set_actor_state(self, cells: Array, actor_state: Array) -> None:
        self.actor_state[cells] = actor_state
        if self.actor_states.any_effects:
            self.target_state[cells] = self.target_states.matched(actor_state, self.target_state.take(cells))

    def end_effect(self, cells: Array, effect: int) -> None:
        if len(cells):
            self.set_actor_state(cells, self.actor_states.without[effect](self.actor_state.take(cells)))

    def _drop(self, cells: Array, left: Array) -> None:
        """Apply dropping to 0 hit points: dying or death, and the end of the effects that each concentrated on."""
        members = cells // self.fights
        state = self._at_zero.take(members)
        state[(left + self._max_hp.take(members) <= 0) & (state == DYING)] = DEAD
        self.state[cells], self.dropped[cells] = state, True
        self.leave(cells)
        for holder, bearer, effect in self._concentration:
            self.end_effect(cells.compress(members == holder) + (bearer - holder) * self.fights, effect)


def _has_regeneration_blocked(who: Combatant) -> bool:
    return any(kind in who.took for entry in who.creature.actions for kind in regeneration_in(entry.rules).stopped_by)
