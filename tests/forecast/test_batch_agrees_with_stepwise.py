"""The batch simulator against whole fights played through the ordinary commands. Only sampling error is allowed."""

from random import Random

import pytest

from agreement import against_a_party, bundled, differences
from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import can_batch
from playing import Table

MOST_ERRORS = 4  # standard ones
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
    "scaling, a drain that heals": f"rules scaling; {PARTY} add vampire spawn; hp spawn 4; apply restrained Ann Bo",
    "soak": f"rules evasion; rules coverage on; rules wear-crit on; {PARTY}{BRUTES}; temp Ann 5",
    "save": f"rules system save; {PARTY} add hell hound",
    "bypass": f"rules system bypass; {PARTY} add giant spider; effect bless Ann",
    "penetration": f"rules system penetration; {PARTY}{BRUTES}",
    "bx": f"rules bx; {PARTY}{BRUTES}",
    "struck wear": f"rules wear-trigger struck; rules wear-crit on; {QUICK_WEAR}",
    "hit wear, coverage": f"rules evasion; rules coverage on; rules wear-trigger hit; {QUICK_WEAR}",
    "senses": f"{PARTY} add giant scorpion; add wolf; apply invisible Ann; apply blinded Giant Wolf",
    "under way": f"{PARTY}{BRUTES}; init Bo 9 Ann 7 Brute 8; start; next; apply stunned Brute until end of Bo",
}


def check(fight, fights):
    for name, (batched, stepwise, errors) in differences(fight, Assumptions(), fights, 2000, 1).items():
        assert abs(errors) < MOST_ERRORS, f"{name}: {batched} batched, and {stepwise} stepwise"


@pytest.mark.parametrize("name", FIGHTS)
def test_under_each_armor_system(name):
    check(Table(FIGHTS[name]).fight, 80)


@pytest.mark.parametrize("seed", range(6))
def test_a_bundled_creature_drawn_at_random(seed):
    fight = against_a_party(Random(seed).choice(bundled()), seed)
    if not can_batch(fight, Assumptions()):
        pytest.skip("it is played stepwise")
    check(fight, 30)
