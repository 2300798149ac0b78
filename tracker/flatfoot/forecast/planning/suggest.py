"""Builds an encounter whose forecast has a chosen verdict, by forecasting one line-up after another."""

import time
from collections.abc import Callable
from math import sqrt
from random import Random

from flatfoot.fight.state import Fight, Squad
from flatfoot.forecast.planning.line_ups import LineUp, LineUps
from flatfoot.forecast.planning.suggestion import DEADLY_FROM, Suggestion, Wish
from flatfoot.forecast.result import EASY_BELOW, FAIR_BELOW, HARD_FROM, VERDICTS, Assumptions, Forecast, Verdict
from flatfoot.forecast.simulate import can_batch, forecast
from flatfoot.rules.hit_points import hp
from flatfoot.rules.refusal import Refusal

_LEAST_RISK = 0.005  # that someone drops; with less, an easy fight is no fight
_TRIES, _FIGHTS = 30, 1500
_STEPWISE_FIGHTS = 60
_SECONDS = 2.3  # of processor time, after which no other line-up is tried
_SURE = 2.0  # standard errors inside the band's edges
# A first guess at the enemies' strength for each hit point of the party's. The forecasts correct it.
_FIRST_GUESS = {"easy": 0.35, "fair": 0.45, "hard": 0.55, "deadly": 0.7}


def suggest(
    staged: Callable[[tuple[Squad, ...]], Fight],
    wish: Wish,
    assumptions: Assumptions,
    seed: int | None = None,
    check_cancelled: Callable[[], None] = lambda: None,
) -> Suggestion:
    """Return enemies that give a fight the wanted verdict, or else the nearest.

    `staged` gives the fight with some more enemies. Those that it has already stay, and count.
    """
    fight, wanted, random, deadline = staged(()), wish.wanted, Random(seed), time.thread_time() + _SECONDS
    party = [who for who in fight.combatants.values() if who.friendly and who.standing]
    if not party:
        raise Refusal("There is no party to suggest enemies for. Add a character.")
    line_ups = LineUps(wish, fight.rules.game.source, random)
    _check_room_for_more(fight, wanted, assumptions, check_cancelled)
    strength = _FIRST_GUESS[wanted] * sum(hp(who, fight.rules) or 7 * (who.creature.level or 1) for who in party)
    tried: set[LineUp] = set()
    results: list[Suggestion] = []
    line_up: LineUp | None = None
    while len(tried) < _TRIES and (line_up := line_up or line_ups.draw(strength, tried)):
        tried.add(line_up)
        trial = staged(line_up.squads)
        fights = _FIGHTS if can_batch(trial, assumptions) else _STEPWISE_FIGHTS
        found = forecast(trial, assumptions, fights, random.getrandbits(32), check_cancelled)
        results.append(Suggestion(wanted, line_up.squads, found))
        if _margin(found, wanted) >= _SURE or time.thread_time() > deadline:
            break
        off = _danger(found) - _MIDDLES[wanted]
        strength = line_up.strength * (1 - 0.3 * max(-1.2, min(1.2, off)))
        tuned = line_up.nearest_to(strength)
        is_promising = tuned not in tried and abs(tuned.strength / strength - 1) < 0.1
        line_up = tuned if is_promising else None
    return max(results, key=lambda one: (one.fits, _margin(one.found, wanted) if one.fits else -_distance(one)))


def _check_room_for_more(fight: Fight, wanted: Verdict, assumptions: Assumptions, check: Callable[[], None]) -> None:
    if any(who.standing and not who.friendly for who in fight.combatants.values()):
        found = forecast(fight, assumptions, _FIGHTS if can_batch(fight, assumptions) else _STEPWISE_FIGHTS, 0, check)
        if VERDICTS.index(found.verdict) > VERDICTS.index(wanted) or found.win <= DEADLY_FROM:
            raise Refusal(f"With the enemies that it has, the fight is {found.verdict} already. Remove some first.")


def _danger(found: Forecast) -> float:
    """Return one number that grows with the risk: from 0, through 1 when someone surely drops, to 2 for sure defeat."""
    return found.any_down + (1 - found.win)


_MIDDLES = {"easy": 0.04, "fair": 0.25, "hard": 0.65, "deadly": 1.2}  # of each verdict, as `_danger` counts


def _distance(suggestion: Suggestion) -> float:
    return abs(_danger(suggestion.found) - _MIDDLES[suggestion.wanted])


def _margin(found: Forecast, wanted: Verdict) -> float:
    """Return how far inside the verdict's band the figures are, in standard errors. Outside, it is below 0."""
    drops = {"easy": (_LEAST_RISK, EASY_BELOW), "fair": (EASY_BELOW, FAIR_BELOW), "hard": (FAIR_BELOW, 1)}
    wins = (DEADLY_FROM, HARD_FROM) if wanted == "deadly" else (HARD_FROM, 1)
    margins = []
    for share, edges in ((found.any_down, drops.get(wanted, (0, 1))), (found.win, wins)):
        for edge, side in zip(edges, (1, -1), strict=True):
            if 0 < edge < 1:
                margins.append(side * (share - edge) / sqrt(edge * (1 - edge) / found.fights))
    return min(margins)
