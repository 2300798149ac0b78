"""Legendary actions just before the monster's own turn, and a monster's hit dice."""

import pytest

from flatfoot.encounters.rests import hit_dice_left
from flatfoot.fight.effects.limited_uses import LEGENDARY
from flatfoot.fight.questions import question_text
from playing import Table

DRAGON = "rules 5e-2014; new Fighter pc hp=400; new Wizard pc hp=400; add adult red dragon;"
ROUND_TWO = DRAGON + "init Fighter 22 Adult 20 Wizard 5; start; next; next; use wing attack by adult; next;"


def offers(table):
    return [question_text(q, table.fight).text for q in table.fight.questions if q.kind == "legendary"]


def used(table):
    return table.who("Adult").spent.get(LEGENDARY, 0)


@pytest.mark.parametrize("then", ["use tail attack by adult on Fighter", "dismiss", "next", "delay", "end; undo; next"])
def test_what_is_left_is_offered_before_its_own_turn_and_the_refill_is_whole(then):
    table = Table(ROUND_TWO + "next")
    assert (table.turn, offers(table)) == ("Adult Red Dragon", ["1 legendary action left"])
    table.play(then)
    assert (offers(table), used(table)) == ([], 0)


@pytest.mark.parametrize(
    "own", ["attack Fighter by adult with claw", "use multiattack on Fighter", "use fire breath on Fighter"]
)
def test_the_offer_goes_once_it_acts_on_its_own_turn(own):
    table = Table(ROUND_TWO + "next; " + own)
    assert (offers(table), used(table)) == ([], 0)
    assert offers(table.play("undo")) == ["1 legendary action left"]


def test_with_none_left_there_is_no_offer():
    table = Table(ROUND_TWO + "use tail attack by adult on Fighter; next")
    assert (offers(table), used(table)) == ([], 0)


def test_the_offer_comes_again_when_the_turn_was_given_back():
    table = Table(ROUND_TWO + "next; back")
    assert (offers(table), used(table)) == ([], 2)
    assert offers(table.play("next")) == ["1 legendary action left"]
    assert offers(table.play("next; next")) == ["3 legendary actions left"]


def test_a_hit_from_that_offer_can_be_amended():
    table = Table(ROUND_TWO + "next; dice 15; use tail attack by adult on Fighter; amend miss")
    assert (table.who("Fighter").lost, used(table)) == (0, 0)


def test_a_monster_has_the_hit_dice_of_its_stat_block():
    table = Table(DRAGON + "damage Adult 100 exact; dice 12; spend Adult")
    assert table.said[-1].endswith("18 hit dice left")
    assert table.who("Adult").lost == 100 - 12 - 7
    assert hit_dice_left(table.play("spend Adult;" * 11 + "rest long").who("Adult")) == 7 + 9
