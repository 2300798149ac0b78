"""Amending a hit keeps the answers that it was given, and the turn of someone whom it no longer kills."""

import pytest

from flatfoot.rules.refusal import Refusal
from playing import Table

WIGHT = 'new Wizard pc hp=30; new Rogue pc hp=30; add wight; attack Wizard by Wight with "life drain" hit for 6; '
SPIDER = "new Wizard pc hp=90; add giant spider; "
BITE = "attack Wizard by giant hit for 10; "
CASTER = "new Wizard pc hp=90; concentrate Wizard Fly; damage Wizard 40; "
CAST = "new Cleric pc hp=9; new Rogue pc hp=9; new Orc hp=9; "
KILL = "start; hp Cleric 0; attack Cleric hit for 30; next; "


def health(table):
    return table["Wizard"]["hp"], table["Wizard"]["max_hp"], table.questions


@pytest.mark.parametrize(
    ("script", "left", "most"),
    [
        ("answer fail; amend halve", 27, 27),
        ("answer fail; amend full; amend halve", 27, 27),
        ("answer pass; amend halve", 27, 30),
        ("dismiss; amend halve", 27, 30),
        ("dice 2; answer; dice 20; amend halve", 27, 27),
        ("answer fail; amend miss", 30, 30),
        ("answer fail; amend miss; amend hit", 24, 24),
    ],
)
def test_an_answer_is_applied_afresh(script, left, most):
    assert health(Table(WIGHT + script)) == (left, most, [])


def test_another_target_makes_its_own_save():
    assert health(Table(WIGHT + "answer fail; amend target Rogue")) == (30, 30, [("rider", "Rogue")])


def test_the_dice_of_a_poison_outlast_a_restart(tmp_path):
    Table(SPIDER + BITE + "dice 3 4; answer fail", tmp_path / "a.flatfoot").campaign.close()
    assert health(Table("dice 8 8; amend halve", tmp_path / "a.flatfoot")) == (90 - 5 - 7, 90, [])


def test_the_save_against_an_earlier_bite_still_waits():
    table = Table(SPIDER + BITE * 2 + "dice 3 4; answer fail; amend halve")
    assert health(table) == (90 - 10 - 5 - 7, 90, [("rider", "Wizard")])


@pytest.mark.parametrize(
    ("answer", "held", "dc"),
    [("answer pass", True, None), ("answer fail", True, 10), ("answer 12", True, None), ("answer 9", False, None)],
)
def test_a_concentration_check_is_held_against_the_new_dc(answer, held, dc):
    wizard = Table(f"{CASTER}{answer}; amend halve")["Wizard"]
    assert (wizard["concentrating"], wizard["concentration_dc"]) == (held, dc)


def test_one_who_was_passed_over_as_dead_gets_the_turn():
    table = Table(f"{CAST}init Orc 20 Cleric 15 Rogue 10; {KILL}amend miss")
    assert (table.turn, table.questions) == ("Cleric", [("death", "Cleric")])
    assert "Cleric" in table.said[0]
    assert [table.play("next").turn for _ in range(2)] == ["Rogue", "Orc"]


def test_one_whose_place_has_not_come_gets_no_second_turn():
    table = Table(f"{CAST}init Orc 20 Rogue 15 Cleric 10; {KILL}amend miss")
    assert [table.play("next").turn for _ in range(2)] == ["Cleric", "Orc"]


def test_a_round_that_ended_for_want_of_the_dead_goes_on():
    table = Table(f"new Cleric pc hp=9; new Orc hp=9; init Orc 20 Cleric 15; {KILL}amend miss")
    assert (table.turn, table.fight.round) == ("Cleric", 1)


def test_one_whose_side_is_acting_acts_with_it():
    table = Table(f"rules initiative side; {CAST}init Orc 6 Cleric 1 Rogue 1; {KILL}amend miss")
    assert table.questions == [("death", "Cleric")]


@pytest.mark.parametrize(
    ("script", "how", "why"),
    [
        ("damage Orc 5 direct", "crit", "no attack roll"),
        ("damage Orc 5 crit", "crit", "one already"),
        ("damage Orc 5 touch", "full", "touch attack"),
        ("", "halve", "no attack to amend"),
    ],
)
def test_an_amendment_that_is_not_on_offer_has_a_reason(script, how, why):
    table = Table(CAST + script)
    with pytest.raises(Refusal, match=why):
        table.play(f"amend {how}")
