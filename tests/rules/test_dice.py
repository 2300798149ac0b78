import itertools
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal

PIECES = [*"0126dD+-− ,%", "1000", "kh", "kl", "fire", "slashing", "²", "٣", "9" * 13]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=10))
def test_any_text_is_refused_or_read_back_as_it_was(text):
    try:
        damage = parse_damage(text)
    except Refusal as refusal:
        assert str(refusal).endswith((".", "?"))
    else:
        assert parse_damage(damage_text(damage)) == damage


@pytest.mark.parametrize("text", ["2d6+3", "4d6kh3", "3d4kl2-1", "1d8+3-1d4", "d%", "1d6+-1"])
def test_lowest_mean_and_highest_are_those_of_every_roll(text):
    dice = parse_dice(text)
    sides = [range(1, group.sides + 1) for group in dice.groups for _ in range(group.count)]
    totals = [added - less + dice.modifier for added, less in map(dice.sums, itertools.product(*sides))]
    assert (dice.lowest, dice.mean, dice.highest) == pytest.approx((min(totals), mean(totals), max(totals)))


@pytest.mark.parametrize("text", ["", "2d", "0d6", "1d0", "1001d2", "600d2+401d2", "d1001", "2d6kh3", "1 2", "1.5"])
def test_what_is_not_dice_is_refused(text):
    with pytest.raises(Refusal):
        parse_dice(text)
