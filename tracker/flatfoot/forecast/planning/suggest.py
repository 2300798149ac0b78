"""Builds an encounter whose forecast has a chosen verdict, by forecasting one line-up after another."""

import time
from collections.abc import Callable
from math import exp, inf, log, sqrt
from random import Random
from statistics import fmean

from flatfoot.fight.state import Fight, Squad
from flatfoot.forecast.planning.candidates import Candidate
from flatfoot.forecast.planning.line_ups import LineUp, LineUps
from flatfoot.forecast.planning.suggestion import DEADLY_FROM, Suggestion, Wish
from flatfoot.forecast.policy.typical_characters import guessed
from flatfoot.forecast.result import EASY_BELOW, FAIR_BELOW, HARD_FROM, VERDICTS, Assumptions, Forecast, Verdict
from flatfoot.forecast.simulate import forecasts
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import hp
from flatfoot.rules.moments.moment import book_hit_points
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

_LEAST_RISK = 0.002  # that someone drops; with less, an easy fight is no fight
_FIGHTS, _STEPWISE_FIGHTS = 800, 60
_TRIES = 30
_MORE_FIGHTS, _BEYOND_DOUBT = 2000, 3  # for a line-up that is fewer standard errors than this inside the band
_LEISURE = 1.0  # seconds within which there is time for them
# The search ends with a line-up that is this many standard errors inside the band, after this many seconds of CPU time.
_ENOUGH = ((0, 1.5), (1.2, 0.8), (2.4, 0.3), (4, 0), (7, -inf))
# A first guess at the enemies' strength for each hit point of the party's. The forecasts correct it.
_FIRST_GUESS = {"easy": 0.38, "fair": 0.48, "hard": 0.58, "deadly": 0.7}
_PER_LEVEL, _MOST_GAIN = 0.04, 1.35  # spells and features make a hit point worth more
_WITHOUT_DYING = 0.75  # where 0 hit points is death, nobody is brought back up
_USUAL_DROPS = {"easy": 0.04, "fair": 0.23, "hard": 0.6, "deadly": 0.85}
_USUAL_LOSSES = {"hard": 0.06, "deadly": 0.3}
# How steeply the log-odds of a drop and of a defeat rise with the log of the enemies' strength.
_DROP_SLOPE, _LOSS_SLOPE = 6.0, 11.0
_TELLING = 0.01  # a chance nearer than this to 0 or 1 says little of how far off a line-up is
_BLIND_STEP = 0.2  # added to the log of a correction that starts from such a chance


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
    fight, wanted, random, start = staged(()), wish.wanted, Random(seed), time.thread_time()
    party = [who for who in fight.combatants.values() if who.friendly and who.standing]
    if not party:
        raise Refusal("There is no party to suggest enemies for. Add a character.")
    line_ups = LineUps(wish, fight.rules.game.source, random)

    def tested(trial: Fight, fights: int = _FIGHTS) -> Forecast:
        for found in forecasts(trial, assumptions, fights, random.getrandbits(32), check_cancelled):
            if found.stepwise and found.fights >= _STEPWISE_FIGHTS:
                break
        return found

    strength, share_there = _FIRST_GUESS[wanted] * sum(_power(who, fight.rules) for who in party), 0.0
    if any(who.standing and not who.friendly for who in fight.combatants.values()):
        found = tested(fight)
        if VERDICTS.index(found.verdict) > VERDICTS.index(wanted) or found.win <= DEADLY_FROM:
            raise Refusal(f"With the enemies that it has, the fight is {found.verdict} already. Remove some first.")
        share_there = min(0.9, exp(-_correction(found, wanted))) if found.any_down > _TELLING else 0.2
    there, strength = strength * share_there, strength * (1 - share_there)
    results: dict[LineUp, Suggestion] = {}
    aims: dict[Candidate, list[tuple[float, float]]] = {}  # the strengths that forecasts point to, with weights
    line_up: LineUp | None = None
    while len(results) < _TRIES and (line_up := line_up or line_ups.draw(strength, results)):
        found = tested(trial := staged(line_up.squads))
        if 0 <= _margin(found, wanted) < _BEYOND_DOUBT and not found.stepwise and time.thread_time() < start + _LEISURE:
            found = tested(trial, _MORE_FIGHTS)
        results[line_up], spent = Suggestion(wanted, line_up.squads, found), time.thread_time() - start
        best = max(_margin(one.found, wanted) for one in results.values())
        if any(spent >= seconds and best >= margin for seconds, margin in _ENOUGH):
            break
        correction = _correction(found, wanted)
        aim = max(line_up.strength / 3, (line_up.strength + there) * exp(correction) - there)
        aims.setdefault(line_up.main, []).append((aim, 1 / (abs(correction) + 0.05) ** 2))  # a near miss says most
        aim = fmean(*zip(*aims[line_up.main], strict=True))
        strength = sqrt(aim * strength)  # for other creatures, since these may be odd ones
        line_up = line_ups.adjusted(line_up, aim, results)
    return max(results.values(), key=_merit)


def _power(who: Combatant, rules: RuleSet) -> float:
    """Return the hit points that one of the party has left, weighed for a first guess."""
    who = guessed(who, rules)[0] if who.character else who
    gain = min(_MOST_GAIN, 1 + _PER_LEVEL * ((who.creature.level or 2) - 2)) if rules.game.dying else _WITHOUT_DYING
    return gain * (book_hit_points(who, rules) if hp(who, rules) else 1)


def _merit(suggestion: Suggestion) -> tuple[bool, float]:
    found, wanted = suggestion.found, suggestion.wanted
    return suggestion.fits, _margin(found, wanted) if suggestion.fits else -abs(_correction(found, wanted))


def _correction(found: Forecast, wanted: Verdict) -> float:
    """Return the log of the factor on the enemies' strength that should bring the fight to the middle of the band."""
    loss = 1 - found.win
    by_drops = _shift(found.any_down, _USUAL_DROPS[wanted], _DROP_SLOPE)
    by_losses = _shift(loss, _USUAL_LOSSES.get(wanted, _TELLING), _LOSS_SLOPE)
    if wanted == "deadly":
        return by_losses if loss > _TELLING else max(by_drops, by_losses - _BLIND_STEP)
    if wanted == "hard" and loss > _TELLING:
        return by_losses if loss > 1 - HARD_FROM else (by_drops + by_losses) / 2
    return by_drops


def _shift(share: float, wanted: float, slope: float) -> float:
    def log_odds(chance: float) -> float:
        return log(chance / (1 - chance))

    seen = min(max(share, _TELLING), 1 - _TELLING)
    blind = _BLIND_STEP * (seen - share) / _TELLING
    return (log_odds(wanted) - log_odds(seen)) / slope + blind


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
