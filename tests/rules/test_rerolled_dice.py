"""Dice that are rolled again or have a least face, against icepool, and crit ranges."""

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import Dice, Group, parse_dice
from flatfoot.rules.refusal import Refusal
from playing import Table


@st.composite
def groups(draw):
    count, sides = draw(st.integers(1, 4)), draw(st.integers(1, 8))
    keep, sign = draw(st.integers(-count, count)), draw(st.sampled_from((1, -1)))
    return Group(count, sides, keep, sign, draw(st.integers(0, sides)), draw(st.integers(1, sides)))


def oracle(group):
    plain = icepool.d(group.sides)
    die = plain.map(lambda face: plain if face <= group.reroll else face).map(lambda face: max(face, group.least))
    pool = die.pool(group.count)
    return group.sign * (pool.highest(group.kept) if group.keep >= 0 else pool.lowest(group.kept)).sum()


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(groups(), groups())
def test_each_total_has_its_exact_chance(first, second):
    dice, exact = Dice((first, second), 3), oracle(first) + oracle(second) + 3
    assert parse_dice(str(dice)) == dice
    assert totals(dice) == pytest.approx({total: float(exact.probability(total)) for total in exact})
    assert (dice.lowest, dice.mean, dice.highest) == pytest.approx((min(exact), float(exact.mean()), max(exact)))


def test_a_least_face_is_not_taken_for_a_damage_type():
    assert [str(part) for part in parse_damage("2d6MIN3+4 slashing + 1d8r2 fire")] == [
        "2d6min3+4 slashing",
        "1d8r2 fire",
    ]


@pytest.mark.parametrize("text", ["2d6r7", "2d6r0", "2d6min7", "2d6min0", "2d6r", "2d6min"])
def test_a_face_that_the_die_lacks_is_refused(text):
    with pytest.raises(Refusal):
        parse_damage(text)


def test_many_such_dice_have_exact_odds():
    table = Table("rules 5e-2014; rules crit none; new Ann pc; new Orc hp=9 ac=10")
    table.play("odds Orc by Ann hit for 100d6r2 + 50d8min3")
    assert table.reply.figures["odds"]["mean"] == pytest.approx(100 * 25 / 6 + 50 * 39 / 8)


def test_a_face_in_the_crit_range_hits_any_defense():
    table = Table("rules 5e-2014; new Ann pc crit-range=18; new Orc hp=50 ac=40; odds Orc by Ann +0 for 1d6")
    assert table.reply.figures["odds"]["hit"] == pytest.approx(0.15)
    assert table.play("dice 2 3; attack Orc by Ann +0 nat 18 for 1d6")["Orc"]["hp"] == 45
    assert table.play("attack Orc by Ann +0 nat 17 for 1d6")["Orc"]["hp"] == 45
