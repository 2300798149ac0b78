"""Several rolls can be waited for at once, and a step from elsewhere cancels none of them."""

import pytest

from flatfoot.commands.parser import parse
from flatfoot.fight.rolls import Roll
from flatfoot.rules.refusal import Refusal
from flatfoot.session.session import Message, Session
from playing import Table

FIREBALL = "save dex 14 Ann Bo for 10 half"


@pytest.fixture
def table():
    table = Table("new Ann pc hp=40; new Bo pc hp=40; new Orc hp=30 ac=13; init Orc 20 Ann 10 Bo 5; start")
    table.session, table.notices = Session(table.campaign), []
    table.session.listen(table.notices.append)
    return table


def submit(table, line, author=""):
    return table.session.submit(parse(line, table.fight, table.campaign.library), author=author)


def test_saves_are_answered_in_any_order(table):
    submit(table, FIREBALL)
    anns, bos = table.session.waiting[0].owed
    assert (anns.request.roller.name, bos.request.roller.name) == ("Ann", "Bo")
    table.session.answer(table.session.waiting[0], Roll(total=9), bos.id)
    assert table["Bo"]["hp"] == 40
    table.session.answer(table.session.waiting[0], Roll(total=15), anns.id)
    assert (table["Ann"]["hp"], table["Bo"]["hp"], table.session.waiting) == (35, 30, [])


def test_another_authors_step_leaves_a_roll_waiting_and_is_stored_as_theirs(table):
    submit(table, FIREBALL)
    submit(table, "temp Ann 3", author="Ann")
    assert (len(table.session.waiting), table.campaign.latest_entries()[0][1].author) == (1, "Ann")
    for _ in range(2):
        table.session.answer(table.session.waiting[0], Roll(total=1))
    assert table["Ann"]["hp"] == 40 + 3 - 10


def test_answers_outlast_the_gms_own_next_step(table):
    submit(table, FIREBALL)
    table.session.answer(table.session.waiting[0], Roll(total=15))
    submit(table, "damage Orc 4")
    table.session.answer(table.session.waiting[0], Roll(total=2))
    assert [table[name]["hp"] for name in ("Ann", "Bo", "Orc")] == [35, 30, 26]


def test_a_request_that_can_no_longer_be_made_is_given_up_with_its_answers_told(table):
    submit(table, FIREBALL)
    table.session.answer(waiting := table.session.waiting[0], Roll(total=15))
    submit(table, "remove Bo")
    assert any(isinstance(notice, Message) and "15 for Ann" in notice.text for notice in table.notices)
    with pytest.raises(Refusal, match="no longer waited for"):
        table.session.answer(waiting, Roll(total=3))


AMBUSH = """new Ann pc hp=40 attack="Axe +5 1d12+3"; new Bo pc hp=40 attack="Bow +5 1d8+3"
new Imp hp=30 dex=16 armor=none; init Ann 20 Imp 15 Bo 5; start"""  # AC 13, and 10 until its first turn


@pytest.fixture
def ambush():
    table = Table(AMBUSH)
    table.session = Session(table.campaign)
    return table


def call(table, total):
    table.session.answer(table.session.waiting[0], Roll(total=total))


def test_a_hit_on_the_flat_footed_stands_when_its_damage_comes_after_the_turn_has_passed(ambush):
    submit(ambush, "attack Imp with axe")
    call(ambush, 11)
    submit(ambush, "next")
    call(ambush, 9)
    assert (ambush["Imp"]["hp"], ambush.fight.actor.name, ambush.session.waiting) == (21, "Imp", [])
    ambush.session.undo()
    assert (ambush["Imp"]["hp"], ambush.fight.actor.name) == (30, "Imp")


def test_an_attack_left_for_later_meets_the_defense_of_its_own_turn(ambush):
    submit(ambush, "attack Imp with axe")
    ambush.session.put_aside(ambush.session.waiting[0])
    for line in ("next", "damage Imp 2", "next"):
        submit(ambush, line)
    call(ambush, 11)
    call(ambush, 9)
    assert (ambush["Imp"]["hp"], ambush.fight.actor.name) == (19, "Bo")


def test_whoever_a_late_blow_kills_does_not_get_the_turn(ambush):
    submit(ambush, "hp Imp 5")
    submit(ambush, "attack Imp with axe")
    call(ambush, 11)
    submit(ambush, "next")
    call(ambush, 9)
    assert (ambush["Imp"]["state"], ambush.fight.actor.name) == ("dead", "Bo")


def test_two_late_attacks_keep_their_own_rolls(ambush):
    for line, total in (("attack Imp with axe", 11), ("attack Imp by Bo with bow", 12)):
        submit(ambush, line)
        call(ambush, total)
    submit(ambush, "next")
    call(ambush, 4)
    call(ambush, 9)
    assert (ambush["Imp"]["hp"], ambush.session.waiting) == (17, [])


def test_an_action_is_no_longer_late_once_the_turn_is_undone(ambush):
    submit(ambush, "attack Imp with axe")
    call(ambush, 11)
    submit(ambush, "next")
    submit(ambush, "undo")
    submit(ambush, "temp Imp 4")
    call(ambush, 9)
    assert (ambush["Imp"]["hp"], ambush.fight.actor.name) == (25, "Ann")
