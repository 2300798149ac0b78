"""Scaling creatures to another rating, and estimating one."""

from statistics import fmean

import pytest

from flatfoot.bestiary import catalog
from flatfoot.encounters.challenge import ratings
from flatfoot.encounters.challenge.scaling import scaled
from flatfoot.rules.armor.printed_ac import is_split
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import EDITIONS, FIFTH
from flatfoot.rules.refusal import Refusal
from playing import Table


def bundled(game, every=1):
    return [one for one in map(catalog.load, catalog.entries(game.source)[::every]) if one.hp]


def test_a_wounded_monster_keeps_its_share_and_scales_back_exactly():
    table = Table("rules 5e-2014; add ogre; damage ogre 30")
    printed = table.who("ogre").creature
    ogre = table.play("scale ogre cr=6")["ogre"]
    assert ogre["max_hp"] > 100
    assert ogre["hp"] / ogre["max_hp"] == pytest.approx(29 / 59, abs=0.01)
    assert (table.who("ogre").creature.cr, table.who("ogre").creature.xp) == (6, 2300)
    assert table.play("scale ogre cr=1/4; scale ogre cr=2").who("ogre").creature == printed


def test_the_text_says_what_is_rolled():
    dragon = scaled(Table("rules 5e-2014; add young red dragon").who("young").creature, 4, FIFTH)
    bite, breath = dragon.action("Bite"), dragon.action("Fire Breath")
    assert f"{bite.attack.bonus:+} to hit" in bite.text
    assert f"DC {breath.save.dc} " in breath.text
    assert breath.save.dc < 17
    assert f"({breath.save.damage.split()[0]})" in breath.text


def test_an_edit_outlasts_the_next_scaling():
    table = Table("add ogre; scale ogre cr=5; set ogre resist=fire; scale ogre cr=7")
    assert [one.type for one in table.who("ogre").creature.resist] == ["fire"]


@pytest.mark.parametrize("game", EDITIONS.values(), ids=list(EDITIONS))
def test_bundled_creatures_grow_with_their_rating(game):
    for creature in bundled(game, 7):
        low, high = scaled(creature, 1, game), scaled(creature, 20, game)
        assert low.hp < high.hp
        assert ratings.damage_per_round(low) <= ratings.damage_per_round(high)
        assert is_split(high) == is_split(creature)
        if high.hit_dice and high != creature:
            assert parse_dice(high.hit_dice).average == high.hp


def test_most_estimates_are_within_two_of_the_printed_rating():
    assert fmean(abs(ratings.estimated_rating(one, FIFTH) - one.cr) <= 2 for one in bundled(FIFTH, 3)) > 0.85


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("scale Ann cr=3", "is a character"),
        ("scale Blob cr=3", "no hit points"),
        ("scale ogre cr=31", "up to 30"),
        ("scale ogre cr=2.5", "whole number"),
        ("scale ogre", "the rating"),
        ("scale ogre level=3", "kind of rating"),
    ],
)
def test_refusals(line, said):
    with pytest.raises(Refusal, match=said):
        Table("new Ann pc hp=9; new Blob; add ogre").play(line)
