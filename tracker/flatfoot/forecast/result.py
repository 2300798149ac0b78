"""What a forecast assumes and what it found, with figures worded to what the sample supports. It needs no NumPy."""

from functools import cache
from itertools import accumulate
from math import ceil, floor, sqrt
from typing import Literal, get_args

from msgspec import Struct

from flatfoot.fight.facts.set_facts import Facts
from flatfoot.phrases import counted
from flatfoot.rules.record import table
from flatfoot.views.styled_text import Line

MAX_FIGHTS = 10_000_000
USUAL_FIGHTS = 20_000
USUAL_STEPWISE_FIGHTS = 300
USUAL_DAYS = 200
LAST_ROUND = 50
PLAIN_AREA = 2  # how many an area catches when its size is not counted

Targets = Literal["sensible", "random", "weakest"]
Verdict = Literal["easy", "fair", "hard", "deadly"]
TARGETS: tuple[Targets, ...] = get_args(Targets)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
EASY_BELOW, FAIR_BELOW = 0.1, 0.4  # the chance that someone drops
HARD_FROM = 0.85  # the chance to win

_NOTABLE_GAP = 0.02
_SETTLED = 0.05  # a fight that is lost, or safe, all but this often stays so if the winning side gains more
_DOUBT = 0.2  # half a band's width, in standard deviations of one fight
_ERRORS = 1.5  # and its least, in standard errors
_SURE = 2  # standard errors, within which a verdict's edge leaves it in doubt
_STEPS = (0.1, 1, 5, 10)  # of a percentage


class Odds(Struct, frozen=True):
    """The exact odds of one attack or action."""

    hit: float
    crit: float
    mean: float  # hit points lost, not capped at what the target has
    drop: float
    spread: dict[int, float]  # the chance of each loss, from the least up; a miss loses 0


class Assumptions(Struct, frozen=True):
    targets: Targets = "sensible"
    area: int | None = None  # how many an area catches; None goes by its size under `sensible`, and is otherwise 2
    heal: bool = False  # each character has a potion for the dying
    morale: bool = False  # enemies check morale
    stepwise: bool = False  # play through the ordinary commands, even if the batch simulator could do it
    party_focuses: bool | None = None  # on the weakest enemy; None goes by `targets`
    enemies_focus: bool | None = None
    thrifty: bool = False  # the party spends no slots or limited features, except on the dying
    apart: bool = False  # the sides start too far apart for melee in the first round

    def focuses(self, *, friendly: bool) -> bool:
        """Return whether that side attacks its weakest enemy, instead of one at random."""
        stated = self.party_focuses if friendly else self.enemies_focus
        usual = self.targets == "weakest" or (friendly and self.targets == "sensible")
        return usual if stated is None else stated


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
    def phrases(self) -> list[str]:
        return [f"{key} {text.replace(',', ', ')}" for key, text in self.facts]

    @property
    def sentence(self) -> str:
        return f"{self.name} is guessed as a typical {self.basis}: {'; '.join(self.phrases)}."


class LeftOut(Struct, frozen=True):
    """A house rule or a part of a stat block that is the GM's to apply, and so is not in the forecast."""

    name: str  # the creature's
    entry: str
    text: str
    friendly: bool | None = False  # None if it could help either side, as a house rule could

    @property
    def title(self) -> str:
        return f"{self.name}'s {self.entry}"

    @property
    def sentence(self) -> str:
        return f"Left out, {self.title}: {self.text}"


class Story(Struct, frozen=True):
    """One of a forecast's fights, as the log tells it."""

    summary: str
    lines: tuple[Line, ...]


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
    left_out: tuple[LeftOut, ...] = ()  # the worst first
    any_doom: float = 0  # someone is dead, or left dying by a defeat
    uncalled: tuple[str, ...] = ()  # the waves that never come
    stepwise: bool = False  # it was played through the ordinary commands
    planned: int = 0  # how many fights it will have played when it is done
    of_a_day: bool = False  # it is of a whole day, or of one of its fights

    @property
    def omissions(self) -> list[LeftOut]:
        """What was left out, without the class features that have no bearing on a fight."""
        minor = _minor_features()
        slight = minor["features"] if self.of_a_day else minor["features"] | minor["between-fights"]
        return [one for one in self.left_out if not (one.friendly and one.entry in slight)]

    @property
    def notable(self) -> list[LeftOut]:
        """The omissions that could turn the result. More help cannot turn a safe fight, nor more harm a lost one."""
        could_be_harder, could_be_easier = self.win > _SETTLED, self.any_down > _SETTLED
        could_turn = {True: could_be_easier, False: could_be_harder, None: True}
        return [one for one in self.omissions if could_turn[one.friendly]]

    @property
    def rough(self) -> bool:
        """Whether a guess, or something that was left out, could turn the result."""
        return bool(self.guesses or self.notable)

    @property
    def verdict(self) -> Verdict:
        return _verdict(self.win, self.any_down)

    @property
    def possible_verdicts(self) -> tuple[Verdict, ...]:
        """The verdicts that the fights played so far have not ruled out, from the mildest."""
        wins, downs = _interval(self.win, self.fights), _interval(self.any_down, self.fights)
        mildest, worst = _verdict(wins[1], downs[0]), _verdict(wins[0], downs[1])
        return VERDICTS[VERDICTS.index(mildest) : VERDICTS.index(worst) + 1]

    @property
    def in_doubt(self) -> bool:
        return len(self.possible_verdicts) > 1

    @property
    def verdict_text(self) -> str:
        """The verdict with its doubt: "hard", "hard or deadly" or "fair to deadly"."""
        mildest, *others = self.possible_verdicts
        return f"{mildest} {'to' if others[1:] else 'or'} {others[-1]}" if others else mildest

    @property
    def outlook(self) -> str:
        """The sentence that goes with the verdict."""
        if self.in_doubt and self.fights < self.planned:
            return "It is too early to tell."
        if self.in_doubt:
            return f"It is too close to call from {counted(self.fights, 'fight')}."
        if self.win < 0.15:
            return "The party will almost surely lose."
        if self.win < 0.5:
            return "The party is more likely to lose than to win."
        return {
            "easy": "The party should win with everyone standing.",
            "fair": "The party should win, though someone may drop.",
            "hard": "The party should win, but expect someone to drop.",
            "deadly": "The party may well lose.",
        }[self.verdict]

    @property
    def leaves_dying(self) -> bool:
        """Whether the chance of a death, which stops counting when the fight ends, hides what a defeat would cost."""
        return self.any_doom - self.any_death >= _NOTABLE_GAP

    def chance_text(self, share: float) -> str:
        """Word a chance as finely as the sample supports.

        A sample never shows that something is certain or impossible, so the ends are "under" and "over".
        """
        if self.rough:
            return _band(share, self.fights)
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

    @property
    def usual_rounds(self) -> str:
        """The rounds in which the middle half of the fights end, as "4–6"."""
        reached = dict(zip(self.by_round, accumulate(self.by_round.values()), strict=True))
        first, last = (next((n for n, share in reached.items() if share >= part), 0) for part in (0.25, 0.75))
        return f"{first}" if first == last else f"{first}–{last}"

    def figures(self) -> dict[str, object]:
        """Return what `play --json` reports."""
        keys = ("fights", "win", "rounds", "any_down", "any_death", "stepwise", "rough", "verdict")
        return {key: getattr(self, key) for key in keys} | {"left_out": [one.title for one in self.omissions]}

    def sentences(self) -> list[str]:
        """Return the whole forecast in words: the verdict, the figures, each character's risks and the caveats."""
        chance = self.chance_text
        headline = (
            f"{'Rough forecast' if self.rough else 'Forecast'} from {counted(self.fights, 'fight')}. "
            f"The party wins: {chance(self.win)}. Someone drops: {chance(self.any_down)}. "
            f"Someone dies: {chance(self.any_death)}. Rounds, on average: {self.rounds_text}."
        )
        if self.leaves_dying:
            headline += f" Someone is dead, or left dying by a defeat: {chance(self.any_doom)}."
        verdict = f"{self.verdict_text.capitalize()}. {self.outlook}"
        return [verdict, headline, *map(self._risk_sentence, self.risks), *self.caveats()]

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
        """Return a sentence for everything that was left out, guessed or assumed."""
        return [*(one.sentence for one in self.omissions), *(guess.sentence for guess in self.guesses), *self.assumed]


@cache
def _minor_features() -> dict[str, frozenset[str]]:
    return table("minor-features", dict[str, frozenset[str]])


def _verdict(win: float, any_down: float) -> Verdict:
    if win < HARD_FROM:
        return "deadly"
    return "easy" if any_down < EASY_BELOW else "fair" if any_down < FAIR_BELOW else "hard"


def _interval(share: float, fights: int) -> tuple[float, float]:
    """Return the least and the most that a chance may be. It is Wilson's interval, which holds near 0 and 1 too."""
    weight = _SURE**2 / fights
    middle, reach = share + weight / 2, sqrt(weight * share * (1 - share) + weight**2 / 4)
    return (middle - reach) / (1 + weight), (middle + reach) / (1 + weight)


def _band(share: float, fights: int) -> str:
    """Word a chance that is only roughly known, as "5–7 in 10". Few fights make it wider."""
    doubt = max(max(_DOUBT, _ERRORS / sqrt(fights)) * sqrt(share * (1 - share)), _ERRORS / fights)
    if share + doubt < 0.1:
        return "under 1 in 10"
    if share - doubt > 0.9:
        return "over 9 in 10"
    low = min(floor(10 * share), round(10 * (share - doubt)))
    high = max(ceil(10 * share), round(10 * (share + doubt)), low + 1)
    return f"{max(0, low)}–{min(10, high)} in 10"
