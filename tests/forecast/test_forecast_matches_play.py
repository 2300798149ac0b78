"""Whole fights played through the ordinary handlers, against the forecast."""

from statistics import fmean, pstdev

import pytest

from flatfoot.fight.rolls import ProgramDice
from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import forecast
from flatfoot.rules.hit_points import hp
from playing import Table
from refereeing import Referee

PARTY = (
    'new Ann pc hp=22 dex=12 armor=splint attacks=2 attack="Sword +5 1d8+3 slashing"; wear Ann 7;'
    'new Bo pc hp=14 dex=16 armor=leather attack="Brand +5 1d6+3 piercing + 1d6 fire";'
)
BRUTES = (
    'new Brute hp=24 dex=14 armor=hide attacks=2 attack="Claw +5 1d4+4 slashing";'
    'new Shade hp=10 resist=fire attack="Chill +4 2d6 cold touch"'
)
QUICK_WEAR = f"rules limit-heavy 2; {PARTY}{BRUTES}; repair Ann"
FIGHTS = {
    "ac": f"{PARTY}{BRUTES}; surprise Brute",
    "scaling": f"rules scaling; rules attrition extra-die; {PARTY}{BRUTES}",
    "combined": f"rules scaling; rules attrition combined; {PARTY}{BRUTES}",
    "soak": f"rules evasion; rules coverage on; rules wear-crit on; {PARTY}{BRUTES}; temp Ann 5",
    "save": f"rules system save; {PARTY} add hell hound",
    "bypass": f"rules system bypass; {PARTY} add giant spider; effect bless Ann",
    "penetration": f"rules system penetration; {PARTY}{BRUTES}",
    "bx": f"rules bx; {PARTY}{BRUTES}",
    "full wear": f"rules limit-heavy 1; {PARTY}{BRUTES}; repair Ann",
    "hit wear": f"rules wear-trigger hit; {QUICK_WEAR}",
    "struck wear": f"rules wear-trigger struck; {QUICK_WEAR}",
    "struck wear, crits": f"rules wear-trigger struck; rules wear-crit on; {QUICK_WEAR}",
    "hit wear, coverage": f"rules evasion; rules coverage on; rules wear-trigger hit; {QUICK_WEAR}",
    "under way": f"{PARTY}{BRUTES}; init Bo 9 Ann 7 Brute 8; start; next; apply stunned Brute until end of Bo",
}


def compare(script, fights):
    """For each figure: the forecast's, the handlers', and the standard error of the handlers'."""
    fight, dice = Table(script).fight, ProgramDice(1)
    found, ann = forecast(fight, Assumptions(), 10_000 + 10 * fights, 1), fight.combatants[min(fight.combatants)]
    risk = found.risks[0]
    ours = (
        found.win,
        found.rounds,
        found.any_down,
        found.any_death,
        hp(ann, fight.rules) - risk.hp_lost,
        risk.steps_lost,
    )
    played = zip(*(Referee(fight, dice).figures() for _ in range(fights)), strict=True)
    return [(one, fmean(each), pstdev(each) / fights**0.5) for one, each in zip(ours, played, strict=True)]


@pytest.mark.parametrize("name", FIGHTS)
def test_the_forecast_agrees_with_the_handlers(name):
    for ours, theirs, error in compare(FIGHTS[name], 250):
        assert ours == pytest.approx(theirs, abs=4 * error + 0.03)
