"""Plays a fight out many times from its present state, under the table's rules."""

import time
from collections import deque
from collections.abc import Callable, Iterator

from flatfoot.fight.state import Fight
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import MAX_FIGHTS, USUAL_STEPWISE_FIGHTS, Assumptions, Forecast
from flatfoot.forecast.stepwise.play_fight import FightPlayer, ForecastDice
from flatfoot.forecast.totals import REPORT_EVERY, Totals
from flatfoot.rules.refusal import within

Checkpoint = Callable[[], None]  # raises to cancel


def forecast(
    fight: Fight,
    assumptions: Assumptions,
    fights: int | None = None,
    seed: int | None = None,
    check_cancelled: Checkpoint = lambda: None,
) -> Forecast:
    """Play the fight that many times, or by default as often as is quickly done, and return the figures."""
    return deque(forecasts(fight, assumptions, fights, seed, check_cancelled), maxlen=1)[0]


def forecasts(
    fight: Fight,
    assumptions: Assumptions,
    fights: int | None = None,
    seed: int | None = None,
    check_cancelled: Checkpoint = lambda: None,
) -> Iterator[Forecast]:
    """Yield the figures so far: soon after the start, and then every so often."""
    if fights is not None:
        within("The number of fights", fights, 1, MAX_FIGHTS)
    roster = Roster(fight, assumptions)
    yield from _stepwise(roster, fights or USUAL_STEPWISE_FIGHTS, seed, check_cancelled)


def can_batch(fight: Fight, assumptions: Assumptions) -> bool:
    return False


def _stepwise(roster: Roster, fights: int, seed: int | None, check_cancelled: Checkpoint) -> Iterator[Forecast]:
    totals, dice = Totals(roster, fights, stepwise=True), ForecastDice(seed)
    due = time.monotonic() + REPORT_EVERY
    while totals.fights < fights:
        check_cancelled()
        totals.add(FightPlayer(roster, dice).play().sums(roster.characters))
        if totals.fights == fights or time.monotonic() > due:
            yield totals.result()
            due = time.monotonic() + REPORT_EVERY
