"""Plays a fight out many times from its present state, under the table's rules."""

from collections import Counter, deque
from collections.abc import Callable, Iterator

import numpy as np

from flatfoot.fight.state import MAX_COMBATANTS, Fight
from flatfoot.forecast.batch.batch_state import DEAD, DYING, Batch, RuleTables
from flatfoot.forecast.batch.play_rounds import RoundPlayer
from flatfoot.forecast.lookup.outcome_spreads import OutcomeCache
from flatfoot.forecast.lookup.roll_tables import RandomNumbers
from flatfoot.forecast.policy.caveats import assumed, left_out, uncalled
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import MAX_FIGHTS, Assumptions, Forecast, Risk
from flatfoot.rules.refusal import unknown, within

_FIRST_BATCH = 100
_VARIED = 8  # different creatures; with more, a smaller first batch needs fewer tables and comes sooner
_FIRST_VARIED_BATCH = 25
_BATCH = 50_000  # larger ones fall out of the processor's cache, and smaller ones spend their time in Python
_SCRATCH = 30_000_000
_MOST_CELLS = 400_000
OUTCOME_CACHE = OutcomeCache()  # for a process that forecasts one edit after another


def forecast(fight: Fight, assumptions: Assumptions, fights: int = 10_000, seed: int | None = None) -> Forecast:
    """Play the fight that many times, and return the figures."""
    return deque(forecasts(fight, assumptions, fights, seed), maxlen=1)[0]


def forecasts(
    fight: Fight,
    assumptions: Assumptions,
    fights: int = 10_000,
    seed: int | None = None,
    check_cancelled: Callable[[], None] = lambda: None,
    outcome_cache: OutcomeCache | None = None,
) -> Iterator[Forecast]:
    """Yield the figures so far, after a small first batch and then after each large one.

    `check_cancelled` may raise to cancel.
    """
    within("The number of fights", fights, 1, MAX_FIGHTS)
    within("The number that an area catches", assumptions.area, 1, MAX_COMBATANTS)
    if assumptions.targets not in ("random", "weakest"):
        raise unknown("way to pick targets", assumptions.targets, ("random", "weakest"))
    roster = Roster(fight, assumptions)
    rule_tables, random, totals = (
        RuleTables(roster, outcome_cache or OutcomeCache(), check_cancelled),
        RandomNumbers(seed),
        _RunningTotals(roster),
    )
    first = _FIRST_BATCH if len(roster.models) <= _VARIED else _FIRST_VARIED_BATCH
    # Once glibc has freed a block this large, it keeps freed memory for reuse instead of faulting it in again.
    np.empty(_SCRATCH, np.uint8)
    while left := fights - totals.fights:
        batch = Batch(
            rule_tables, min(left, _BATCH if totals.fights else first, _MOST_CELLS // len(roster.members)), random
        )
        totals.add(batch, RoundPlayer(batch).play())
        yield totals.result()


class _RunningTotals:
    def __init__(self, roster: Roster) -> None:
        self._roster, self._notes = roster, (tuple(roster.guesses), assumed(roster), left_out(roster))
        self._characters = [n for n, member in enumerate(roster.members) if member.who.character]
        self.fights = self._wins = self._downs = self._deaths = self._dooms = 0
        self._ended = Counter[int]()
        self._sums = np.zeros((5, len(self._characters)), np.int64)  # drops, deaths, hit points left, steps, dooms

    def add(self, batch: Batch, ended: dict[int, int]) -> None:
        rows = self._characters
        dropped, state = batch.rows(batch.dropped)[rows], batch.rows(batch.state)[rows]
        dead = state == DEAD
        doomed = dead | (state == DYING) & ~batch.won
        left = np.maximum(batch.rows(batch.hp)[rows], 0)
        steps = batch.target_states.steps(batch.rows(batch.target_state)[rows].ravel()).reshape(left.shape)
        self.fights += batch.fights
        self._wins += int(batch.won.sum())
        self._downs += int(dropped.any(axis=0).sum())
        self._deaths += int(dead.any(axis=0).sum())
        self._dooms += int(doomed.any(axis=0).sum())
        self._ended.update(ended)
        self._sums += [figure.sum(axis=1) for figure in (dropped, dead, left, steps, doomed)]

    def result(self) -> Forecast:
        fights, members = self.fights, [self._roster.members[n] for n in self._characters]
        risks = tuple(
            Risk(one.who.id, one.who.name, drop, death, max(0.0, one.hp - left), steps - one.who.steps, doom)
            for one, (drop, death, left, steps, doom) in zip(members, (self._sums.T / fights).tolist(), strict=True)
        )
        rounds = sum(n * count for n, count in self._ended.items()) / fights
        by_round = {n: count / fights for n, count in sorted(self._ended.items()) if count}
        shares = self._wins / fights, rounds, self._downs / fights, self._deaths / fights
        return Forecast(fights, *shares, by_round, risks, *self._notes, self._dooms / fights, uncalled(self._roster))
