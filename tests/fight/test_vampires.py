"""A vampire's bite and charm, and other healing by an amount of damage."""

import pytest

from flatfoot.rules.hit_points import hp
from playing import Table

ANN = "new Ann pc hp=200 ac=10 dex=10"


def hit_points(table, name):
    return hp(table.who(name), table.fight.rules)


@pytest.mark.parametrize(("rules", "regained"), [("scaling", 3), ("5e-2014", 15)])
def test_a_bite_heals_what_it_drains(rules, regained):
    table = Table(f"rules {rules}; {ANN}; add vampire; hp Vampire 5; dice 1 5 5 5; attack Ann by Vampire with Bite hit")
    assert hit_points(table, "Vampire") == 5 + regained


def test_absorbed_damage_heals_a_fifth_under_scaling_dr():
    table = Table('rules scaling; add "flesh golem"; hp flesh 5; damage flesh 20 lightning')
    assert hit_points(table, "Flesh Golem") == 5 + 4


@pytest.mark.parametrize(("target", "notes"), [("Vampire", 1), ("Ghoul", 0)])
def test_an_attack_on_the_charmer_is_noted(target, notes):
    table = Table(f"{ANN}; add vampire; add ghoul; dice 1; use Charm by Vampire on Ann")
    table.play(f"attack {target} by Ann with longsword hit")
    said = [line for line in table.said if "allows no" in line]
    assert said == ["Ann: Charmed allows no harm to its source, and this goes ahead anyway"] * notes


@pytest.mark.parametrize("line", ["attack Ann by Vampire with Unarmed Strike hit", "attack Ann with unarmed strike 25"])
def test_an_attacks_name_needs_no_quotes(line):
    table = Table(f"{ANN}; add vampire; init Vampire 20 Ann 1; start; dice 3; {line}")
    assert hit_points(table, "Ann") == 200 - (3 + 4)
