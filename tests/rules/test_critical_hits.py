import pytest

from flatfoot.rules.combat.critical_hits import apply_crit_formula
from flatfoot.rules.damage import parse_damage


@pytest.mark.parametrize(
    ("formula", "lowest", "highest"),
    [("max+roll", 17, 27), ("double-dice", 7, 27), ("double-total", 10, 30), ("max", 15, 15), ("none", 5, 15)],
)
def test_each_crit_formula_on_2d6_plus_3(formula, lowest, highest):
    crit = apply_crit_formula(parse_damage("2d6+3")[0], formula)
    assert (crit.amount(crit.dice.count), crit.amount(6 * crit.dice.count)) == (lowest, highest)
