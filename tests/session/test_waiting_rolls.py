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
