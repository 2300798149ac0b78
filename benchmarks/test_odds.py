"""Exact odds, beside icepool on the same question."""

import time

import icepool
import pytest

from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.forecast.odds.damage_odds import odds
from flatfoot.rules.attack import Attack
from playing import Table

pytestmark = pytest.mark.benchmark(group="odds", timer=time.process_time)
ORDINARY = Attack(bonus=5, given="2d6+3 slashing")


def by_icepool():
    hit, crit = 2 @ icepool.d6 + 3, 2 @ icepool.d6 + 15
    lost = icepool.d20.map(lambda face: crit if face == 20 else hit if face + 5 >= 15 else 0)
    return float(lost.mean()), float(lost.probability(">=", 20))


def test_an_ordinary_attack(benchmark):
    fight = Table("new Hero pc hp=9; new Ogre hp=20 ac=15").fight
    found = benchmark(odds, fight, MakeAttack(*sorted(fight.combatants), ORDINARY))
    assert (found.mean, found.drop) == pytest.approx(by_icepool())


def test_the_same_by_icepool(benchmark):
    benchmark(by_icepool)


def test_a_crit_of_three_types_against_a_soak_die(benchmark):
    fight = Table("rules evasion; rules crit double-dice; new Hero pc hp=9; new Knight hp=90 armor=plate").fight
    attack = Attack(bonus=9, given="2d6+5 slashing + 4d8 radiant + 2d6 fire", flags=frozenset(["crit"]))
    benchmark(odds, fight, MakeAttack(*sorted(fight.combatants), attack))
