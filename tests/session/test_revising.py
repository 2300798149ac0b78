"""Any step of the open fight can be changed or dropped, and the fight is as if it had been entered right."""

import msgspec
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from any_commands import CAST, SEEDED, attempt, filled, lines, rules
from flatfoot.fight.events import Event
from flatfoot.fight.rolls import ProgramDice, Roll
from flatfoot.rules.refusal import Refusal
from flatfoot.session.revise_step import stored_commands
from flatfoot.storage.journal import union_of
from flatfoot.views.fight_report import state_of
from flatfoot.views.styled_text import plain
from playing import Table

DUEL = "new Ann pc hp=40 ac=15; new Bo pc hp=40 ac=12; new Orc hp=30 ac=13; init Orc 20 Ann 10 Bo 5; start"
NAMED_STEPS = """
attack w by w r f for d | attack w by w r for n | damage w d f | save dex n w for d half | heal w n | temp w n
hp w n | apply c w t | effect e w t | concentrate w Web | wear w n | set w x | next | next | next | use a by w on w
"""
steps = st.one_of([filled(form) for form in NAMED_STEPS.strip().replace("\n", "|").split("|")])
slips = st.one_of([filled(form) for form in ("damage w n", "heal w n", "attack w by w 15 for n", "temp w n")])


class MiddlingDice(ProgramDice):
    """Every die shows its middle face, so a roll does not depend on how many came before it."""

    def _face(self, sides):
        return (sides + 1) // 2


def table_with_middling_dice(script):
    table = Table()
    table.campaign.dice = MiddlingDice()
    return table.play(script)


def log(table):
    return [plain(line) for line in table.campaign.recent(1000)]


@settings(SEEDED, max_examples=120)
@given(rules, st.lists(steps, max_size=4), slips, slips, st.lists(steps, min_size=1, max_size=8))
def test_revising_a_step_gives_the_fight_of_having_entered_it_right(switch, before, wrong, right, after):
    revised, entered_right = (table_with_middling_dice(f"{CAST}; rules {switch}; start") for _ in range(2))
    for line in before:
        attempt(revised, line)
        attempt(entered_right, line)
    assume(attempt(revised, wrong) and attempt(entered_right, right))
    step = revised.campaign.store.step
    for line in after:
        if attempt(revised, line):
            assume(attempt(entered_right, line))
    revised.play(f"revise {step} {right}")
    assert state_of(revised.fight) == state_of(entered_right.fight)
    assert log(revised)[:-1] == log(entered_right)


@settings(SEEDED, max_examples=60)
@given(rules, st.lists(lines, min_size=8, max_size=16))
def test_playing_every_step_again_from_the_file_changes_nothing(switch, script):
    table = Table(f"{CAST}; rules {switch}; start; temp Ann 1")
    first = table.campaign.store.step
    for line in script:
        if line.split()[0] not in ("end", "undo", "redo", "dice", "retract", "revise"):
            attempt(table, line)
    fight, told = table.fight, log(table)
    table.play(f"revise {first} temp Ann 1")
    assert (table.fight, log(table)[:-1]) == (fight, told)


def test_every_command_and_event_can_be_read_back():
    """msgspec refuses to build a decoder for a union that it could not tell apart."""
    for kinds in (list(stored_commands()), Event.__subclasses__()):
        assert len(msgspec.inspect.type_info(union_of(kinds)).types) == len(kinds)
        with pytest.raises(msgspec.ValidationError):
            msgspec.json.Decoder(union_of(kinds)).decode(b"1")


def test_a_revision_is_one_undo_step_and_outlasts_a_restart(tmp_path):
    path = tmp_path / "a.flatfoot"
    table = Table(f"{DUEL}; dice 3 4; damage Ann 2d6+5; next; heal Ann 2", path)
    step, told = table.campaign.store.step - 2, log(table)
    table.campaign.close()
    table = Table(f"revise {step} damage Ann 2d6+9", path)
    assert table["Ann"]["hp"] == 40 - (3 + 4 + 9) + 2
    table.campaign.close()
    table = Table("undo", path)
    assert (table["Ann"]["hp"], log(table)) == (40 - 12 + 2, told)
    assert table.play("redo")["Ann"]["hp"] == 40 - 16 + 2


def test_a_later_step_that_no_longer_makes_sense_is_named_and_returns_with_its_cause():
    table = Table(f"{DUEL}; new Imp hp=9; damage Imp 4")
    step = table.campaign.store.step - 1
    assert any("damage" in line and "Imp" in line for line in table.play(f"retract {step}").said[1:])
    assert table.play(f"revise {step} new Imp hp=12")["Imp"]["hp"] == 12 - 4


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("retract 99", "no step 99"),
        ("retract 0", "step"),
        ("revise -1 damage Nobody 3", "Nobody"),
        ("revise -1 undo", "cannot take a step's place"),
        ("revise -1 end", "cannot take an earlier step's place"),
    ],
)
def test_a_refused_revision_changes_nothing(line, why):
    table = Table(f"{DUEL}; damage Ann 3")
    before = table.fight, log(table), table.campaign.store.step
    with pytest.raises(Refusal, match=why):
        table.play(line)
    assert (table.fight, log(table), table.campaign.store.step) == before


def test_a_step_of_an_ended_fight_cannot_be_changed():
    with pytest.raises(Refusal, match="not in the open fight"):
        Table(f"{DUEL}; damage Ann 3; end; retract -2")


def test_the_tables_rolls_keep_their_results():
    table = Table(DUEL).play_with_real_dice("save dex 14 Ann Bo for 10 half", Roll(total=15), Roll(total=9))
    table.play("revise -1 save dex 14 Ann Bo for 16 half")
    assert (table["Ann"]["hp"], table["Bo"]["hp"]) == (40 - 8, 40 - 16)


def test_each_attack_of_a_multiattack_can_be_amended():
    table = Table("new Ann pc hp=90 ac=10; add troll; dice 15 1 15 2 2 15 3 3; use multiattack by troll on Ann")
    bite, first_claw, second_claw = 1 + 4, 4 + 4, 6 + 4
    assert table.play("amend miss 1")["Ann"]["hp"] == 90 - first_claw - second_claw
    assert table.play("amend halve 2; amend hit 1")["Ann"]["hp"] == 90 - bite - first_claw // 2 - second_claw
