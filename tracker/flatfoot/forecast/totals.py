"""The running totals of a forecast, whichever way its fights are played."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flatfoot.forecast.policy.caveats import assumed, left_out
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import Forecast, Risk

REPORT_EVERY = 0.15  # seconds between the figures so far, when fights are played one by one


class CharacterSums(NamedTuple):
    """One character's figures, added up over some fights."""

    drops: int = 0
    deaths: int = 0
    dooms: int = 0  # dead, or left dying by a defeat
    hp_lost: int = 0
    steps_lost: int = 0


class Sums(NamedTuple):
    """The figures of one fight, or of several added up."""

    ended: Mapping[int, int]  # how many fights ended in each round
    wins: int
    downs: int  # the fights in which a character dropped
    deaths: int
    dooms: int
    characters: Sequence[CharacterSums]  # in the roster's order


class Totals:
    def __init__(self, roster: Roster, planned: int, *, stepwise: bool) -> None:
        self.fights, self._roster, self._planned, self._stepwise = 0, roster, planned, stepwise
        self._assumed, self._left_out = assumed(roster), left_out(roster)
        self._ended, self._counts = Counter[int](), [0, 0, 0, 0]
        self._characters = [CharacterSums()] * len(roster.characters)

    def add(self, sums: Sums) -> None:
        self.fights += sum(sums.ended.values())
        self._ended.update(sums.ended)
        self._counts = _added(self._counts, (sums.wins, sums.downs, sums.deaths, sums.dooms))
        pairs = zip(self._characters, sums.characters, strict=True)
        self._characters = [CharacterSums(*_added(old, more)) for old, more in pairs]

    def result(self) -> Forecast:
        fights, roster = self.fights, self._roster
        risks = []
        for who, sums in zip(roster.characters, self._characters, strict=True):
            drop, death, doom, hp_lost, steps_lost = (figure / fights for figure in sums)
            risks.append(Risk(who.id, who.name, drop, death, max(0.0, hp_lost), steps_lost, doom))
        win, any_down, any_death, any_doom = (count / fights for count in self._counts)
        return Forecast(
            fights,
            win,
            sum(n * count for n, count in self._ended.items()) / fights,
            any_down,
            any_death,
            by_round={n: count / fights for n, count in sorted(self._ended.items()) if count},
            risks=tuple(risks),
            guesses=tuple(roster.guesses),
            assumed=self._assumed,
            left_out=self._left_out,
            any_doom=any_doom,
            uncalled=roster.uncalled,
            stepwise=self._stepwise,
            planned=self._planned,
        )


def _added(first: Sequence[int], second: Sequence[int]) -> list[int]:
    return [one + other for one, other in zip(first, second, strict=True)]
