"""Plays a fight out many times from its present state, under the table's rules."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

from flatfoot.fight.state import Fight
from flatfoot.forecast.batch.play_fights import BatchPlayer
from flatfoot.forecast.batch.rules.vocabulary import Vocabulary
from flatfoot.forecast.batch.state.fights import CannotBatch, Known
from flatfoot.forecast.policy.participants import Roster
from flatfoot.forecast.result import MAX_FIGHTS, USUAL_FIGHTS, USUAL_STEPWISE_FIGHTS, Assumptions, Forecast
from flatfoot.forecast.stepwise.play_fight import FightPlayer, ForecastDice
from flatfoot.forecast.totals import REPORT_EVERY, Totals
from flatfoot.rules.refusal import within

Checkpoint = Callable[[], None]  # raises to cancel
_FIRST_FIGHTS = 50  # for the first figures, if there are more fights than `_ONE_BATCH`
_ONE_BATCH = 2000
_MOST_FIGHTS, _MOST_CELLS = 1 << 16, 1 << 19  # in play at once
_MOST_BATCHES = 8  # between the figures so far, for which the longest fights must be played out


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
    if not assumptions.stepwise and not (vocabulary := Vocabulary(roster)).lacks:
        with suppress(CannotBatch):
            known = Known(roster, frozenset(vocabulary.words), seed)
            yield from _batched(known, fights or USUAL_FIGHTS, check_cancelled)
            return
    yield from _stepwise(roster, fights or USUAL_STEPWISE_FIGHTS, seed, check_cancelled)


def can_batch(fight: Fight, assumptions: Assumptions) -> bool:
    return not assumptions.stepwise and not Vocabulary(Roster(fight, assumptions)).lacks


def _batched(known: Known, fights: int, check_cancelled: Checkpoint) -> Iterator[Forecast]:
    totals = Totals(known.roster, fights, stepwise=False)
    most = min(_MOST_FIGHTS, 1 << (_MOST_CELLS // len(known.roster.everyone)).bit_length() - 1)
    while left := fights - totals.fights:
        count = max(most, _MOST_BATCHES * min(most, totals.fights))
        count = left if left < 2 * count else count  # rather than leave a few over
        if not totals.fights and fights > _ONE_BATCH:
            count = _FIRST_FIGHTS
        for sums in BatchPlayer(known, min(count, most)).play(check_cancelled, count):
            totals.add(sums)
        yield totals.result()


def _stepwise(roster: Roster, fights: int, seed: int | None, check_cancelled: Checkpoint) -> Iterator[Forecast]:
    totals, dice = Totals(roster, fights, stepwise=True), ForecastDice(seed)
    due = time.monotonic() + REPORT_EVERY
    while totals.fights < fights:
        check_cancelled()
        totals.add(FightPlayer(roster, dice).play().sums(roster.characters))
        if totals.fights == fights or time.monotonic() > due:
            yield totals.result()
            due = time.monotonic() + REPORT_EVERY
