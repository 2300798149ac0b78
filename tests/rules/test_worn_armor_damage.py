from itertools import product
from statistics import mean

import pytest

from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.armor.systems.soak import LADDERS
from flatfoot.rules.combat.damage_resolution import DamageResolution, damage_rolls_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.ruleset import RuleSet

ARMORS = [
    *({"armor": name} for name in ("leather", "hide", "mage armor")),
    {"armor": "plate", "armor_magic": 2, "shield": True},
    {"armor": "plate", "class_name": "wizard"},
    {"natural": 9},
]


def losses(who, rules):
    """For every roll of a weak weapon and of the armor's dice."""
    blow = Damage(parse_damage("1d12-2 slashing"))
    impact = DamageResolution(blow, damage_rolls_of(blow, rules), who, rules)
    dice = impact.armor_reduction.dice
    faces = product(*(range(1, group.sides + 1) for group in dice.groups for _ in range(group.count)))
    guards = [dice.sums(roll)[0] + dice.modifier for roll in faces]
    return [
        impact.resolve(impact.incoming([(face, 0)]), armor_reduction).lost
        for face in range(1, 13)
        for armor_reduction in guards
    ]


@pytest.mark.parametrize(
    ("system", "ladder"), [*((key, "standard") for key in SYSTEMS if key != "soak"), *product(["soak"], LADDERS)]
)
def test_damage_is_never_negative_and_wear_never_lowers_it(system, ladder):
    rules = RuleSet(system=system, ladder=ladder, competency=True, shield_soak=True)
    for armor in ARMORS:
        worn = [losses(Combatant(1, Creature("Ann", **armor), "character", steps=n), rules) for n in range(11)]
        assert min(map(min, worn)) >= 0
        assert [*map(mean, worn)] == sorted(map(mean, worn)), armor
