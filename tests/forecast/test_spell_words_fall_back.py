"""A lasting spell whose words the batch simulator does not play sends the forecast stepwise."""

import pytest

from flatfoot.forecast.result import Assumptions
from flatfoot.forecast.simulate import can_batch, forecast
from playing import Table

FIGHT = "rules 5e-2014; new Cy pc hp=30 attack=mace; new Orc hp=30 attack=club"


def test_a_plain_spell_is_batched():
    assert can_batch(Table(f"{FIGHT}; cast bless by Cy").fight, Assumptions())


@pytest.mark.parametrize("spell", ["grease", "magic weapon", "glibness"])
def test_one_with_other_words_is_not(spell):
    assert not can_batch(Table(f'{FIGHT}; cast "{spell}" by Cy').fight, Assumptions())


def test_a_legendary_action_that_casts_a_spell_is_played():
    table = Table("rules 5e-2014; new Ann pc class=fighter level=3; add lich")
    assert forecast(table.fight, Assumptions(), 3, 1).win == 0
