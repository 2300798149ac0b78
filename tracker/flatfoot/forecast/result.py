"""What a forecast assumes and what it found, with figures worded to what the sample supports. It needs no NumPy."""

from bisect import bisect_right
from math import sqrt
from typing import Literal

from msgspec import Struct

from flatfoot.fight.facts.set_facts import Facts
from flatfoot.phrases import counted

MAX_FIGHTS = 10_000_000
LAST_ROUND = 50

_BANDS = ("very unlikely", "unlikely", "about even", "likely", "very likely")
_BAND_EDGES = (0.1, 0.35, 0.65, 0.9)
_NOTABLE_GAP = 0.02
_STEPS = (0.1, 1, 5, 10)  # of a percentage


class Odds(Struct, frozen=True):
    """The exact odds of one attack or action."""

    hit: float
    crit: float
    mean: float  # hit points lost, not capped at what the target has
    drop: float
    spread: dict[int, float]  # the chance of each loss, from the least up; a miss loses 0


class Assumptions(Struct, frozen=True):
    targets: Literal["random", "weakest"] = "random"
    area: int = 2  # how many an area action catches
    heal: bool = False  # characters heal the dying
    morale: bool = False  # enemies check morale


class Risk(Struct, frozen=True):
    """What a forecast found for one character."""

    id: int
    name: str
    drop: float
    death: float
    hp_lost: float  # on average, from now to the end
    steps_lost: float
    doom: float = 0  # dead, or left dying by a defeat


class Guess(Struct, frozen=True):
    """The facts that were made up for a character. Giving it these facts, edited or not, ends the guessing."""

    id: int
    name: str
    basis: str  # "level 3 rogue"
    facts: Facts

    @property
    def sentence(self) -> str:
        facts = ", ".join(f"{key} {text}" for key, text in self.facts)
        return f"{self.name} is guessed as a typical {self.basis}: {facts}."


class LeftOut(Struct, frozen=True):
    """What a forecast does not play of one creature."""

    name: str  # the creature's
    entries: tuple[str, ...]


class Forecast(Struct, frozen=True):
    fights: int  # played so far
    win: float
    rounds: float
    any_down: float
    any_death: float
    by_round: dict[int, float] = {}  # the share of fights that end in each round
    risks: tuple[Risk, ...] = ()
    guesses: tuple[Guess, ...] = ()
    assumed: tuple[str, ...] = ()  # sentences
    left_out: tuple[LeftOut, ...] = ()
    any_doom: float = 0  # someone is dead, or left dying by a defeat
    uncalled: tuple[str, ...] = ()  # the waves that never come

    @property
    def rough(self) -> bool:
        return bool(self.guesses)

    @property
    def leaves_dying(self) -> bool:
        """Whether the chance of a death, which stops counting when the fight ends, hides what a defeat would cost."""
        return self.any_doom - self.any_death >= _NOTABLE_GAP

    def chance_text(self, share: float) -> str:
        """Word a chance as finely as the sample supports.

        A sample never shows that something is certain or impossible, so the ends are "under" and "over".
        """
        if self.rough:
            return _BANDS[bisect_right(_BAND_EDGES, share)]
        # With no case seen, the true share may still be 3 in the number of fights.
        error = 100 * max(sqrt(share * (1 - share) / self.fights), 3 / self.fights)
        step = next((step for step in _STEPS if step >= error), _STEPS[-1])
        if 100 * share < step:
            return f"under {step}%"
        if 100 * share > 100 - step:
            return f"over {100 - step}%"
        decimals = 1 if step < 1 else 0
        return f"{round(100 * share / step) * step:.{decimals}f}%"

    def mean_text(self, mean: float) -> str:
        """Word an average of hit points or armor steps lost."""
        return f"{mean:.{self._decimals(mean)}f}"

    def _decimals(self, mean: float) -> int:
        return 1 if mean < 10 and self.fights >= 1000 and not self.rough else 0

    @property
    def rounds_text(self) -> str:
        error = sqrt(sum(share * (n - self.rounds) ** 2 for n, share in self.by_round.items()) / self.fights)
        if self.rough or error > 0.1 or self.fights < 100:
            return f"about {self.rounds:.0f}"
        return f"{self.rounds:.1f}"

    def sentences(self) -> list[str]:
        """Return the whole forecast in words: the headline, each character's risks and the caveats."""
        chance = self.chance_text
        headline = (
            f"{'Rough forecast' if self.rough else 'Forecast'} from {counted(self.fights, 'fight')}. "
            f"The party wins: {chance(self.win)}. Someone drops: {chance(self.any_down)}. "
            f"Someone dies: {chance(self.any_death)}. Rounds, on average: {self.rounds_text}."
        )
        if self.leaves_dying:
            headline += f" Someone is dead, or left dying by a defeat: {chance(self.any_doom)}."
        return [headline, *map(self._risk_sentence, self.risks), *self.caveats()]

    def _risk_sentence(self, risk: Risk) -> str:
        figures = [
            f"drops: {self.chance_text(risk.drop)}",
            f"dies: {self.chance_text(risk.death)}",
            f"hit points lost: {self.mean_text(risk.hp_lost)}",
        ]
        if round(risk.steps_lost, self._decimals(risk.steps_lost)):
            figures.append(f"armor steps lost: {self.mean_text(risk.steps_lost)}")
        return f"{risk.name} {'; '.join(figures)}."

    def caveats(self) -> list[str]:
        """Return a sentence for everything that was guessed, assumed or left out."""
        left_out = [f"Left out for {left.name}: {', '.join(left.entries)}." for left in self.left_out]
        return [*(guess.sentence for guess in self.guesses), *self.assumed, *left_out]
