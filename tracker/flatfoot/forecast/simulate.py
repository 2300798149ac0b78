"""Plays a fight out many times from its present state, under the table's rules."""

from collections import Counter, deque
from collections.abc import Callable, Iterator

import numpy as np

from flatfoot.fight.state import MAX_COMBATANTS, Fight
from flatfoot.forecast.batch.batch_state import DEAD, DYING, Block, Book
from flatfoot.forecast.batch.play_rounds import Rounds
from flatfoot.forecast.lookup.outcome_spreads import Recall
from flatfoot.forecast.lookup.roll_tables import Luck
from flatfoot.forecast.policy.caveats import assumed, left_out, uncalled
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import MAX_FIGHTS, Assumptions, Forecast, Risk
from flatfoot.rules.refusal import unknown, within

_FIRST_BLOCK = 100
_VARIED = 8  # different creatures; with more, a smaller first block needs fewer tables and comes sooner
_FIRST_VARIED_BLOCK = 25
_BLOCK = 50_000  # larger ones fall out of the processor's cache, and smaller ones spend their time in Python
_SCRATCH = 30_000_000
_MOST_CELLS = 400_000
RECALL = Recall()  # for a process that forecasts one edit after another


def forecast(fight: Fight, assumptions: Assumptions, fights: int = 10_000, seed: int | None = None) -> Forecast:
    return deque(forecasts(fight, assumptions, fights, seed), maxlen=1)[0]


def forecasts(
    fight: Fight,
    assumptions: Assumptions,
    fights: int = 10_000,
    seed: int | None = None,
    check: Callable[[], None] = lambda: None,
    recall: Recall | None = None,
) -> Iterator[Forecast]:
    """The figures so far, after a small first block and then after each large one. `check` may raise to cancel."""
    within("The number of fights", fights, 1, MAX_FIGHTS)
    within("The number that an area catches", assumptions.area, 1, MAX_COMBATANTS)
    if assumptions.targets not in ("random", "weakest"):
        raise unknown("way to pick targets", assumptions.targets, ("random", "weakest"))
    roster = Roster(fight, assumptions)
    book, luck, tally = Book(roster, recall or Recall(), check), Luck(seed), _Tally(roster)
    first = _FIRST_BLOCK if len(roster.models) <= _VARIED else _FIRST_VARIED_BLOCK
    # Once glibc has freed a block this large, it keeps freed memory for reuse instead of faulting it in again.
    np.empty(_SCRATCH, np.uint8)
    while left := fights - tally.fights:
        block = Block(book, min(left, _BLOCK if tally.fights else first, _MOST_CELLS // len(roster.members)), luck)
        tally.add(block, Rounds(block).play())
        yield tally.result()


class _Tally:
    def __init__(self, roster: Roster) -> None:
        self._roster, self._notes = roster, (tuple(roster.guesses), assumed(roster), left_out(roster))
        self._characters = [n for n, member in enumerate(roster.members) if member.who.character]
        self.fights = self._wins = self._downs = self._deaths = self._dooms = 0
        self._ended = Counter[int]()
        self._sums = np.zeros((5, len(self._characters)), np.int64)  # drops, deaths, hit points left, steps, dooms

    def add(self, block: Block, ended: dict[int, int]) -> None:
        rows = self._characters
        dropped, state = block.rows(block.dropped)[rows], block.rows(block.state)[rows]
        dead = state == DEAD
        doomed = dead | (state == DYING) & ~block.won
        left = np.maximum(block.rows(block.hp)[rows], 0)
        steps = block.stances.steps(block.rows(block.stance)[rows].ravel()).reshape(left.shape)
        self.fights += block.fights
        self._wins += int(block.won.sum())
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
