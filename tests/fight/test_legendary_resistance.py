"""Legendary Resistance, used after the save has failed."""

import pytest

from playing import Table

LAIR = "rules 5e-2014; add Adult Copper Dragon; add Ghoul; new Ann pc hp=30;"
RESIST = 'use "Legendary Resistance" by Adult'


def spent(table):
    return table.who("Adult").spent.get("Legendary Resistance", 0)


@pytest.mark.parametrize(
    "failure",
    [
        'dice 1; cast "hold monster" by Ann on Adult',
        "attack Adult by Ghoul with Claws hit; answer Adult fail",
        "save wis 30 Adult or paralyzed",
        "save wis 30 Adult:12 or paralyzed",
    ],
)
def test_it_turns_the_last_failure_and_is_undone(failure):
    table = Table(LAIR + failure).play(RESIST)
    assert (table["Adult"]["conditions"], spent(table)) == ([], 1)
    table.play("undo")
    assert (table["Adult"]["conditions"], spent(table)) == (["paralyzed"], 0)


def test_the_dice_and_the_other_targets_stay():
    table = Table(LAIR + "dice 2 2 2 2 2 2 2 2 1 1; cast fireball by Ann on Adult Ghoul").play(RESIST)
    assert (table["Adult"]["hp"], table["Ghoul"]["hp"]) == (184 - 8, 22 - 16)


def test_the_fourth_failure_stands():
    table = Table(LAIR + f"save con 40 Adult for 10; {RESIST};" * 4)
    assert table["Adult"]["hp"] == 184 - 10


def test_after_anothers_failure_it_only_counts_a_use():
    table = Table(LAIR + "save con 40 Ghoul for 10").play(RESIST)
    assert (table["Ghoul"]["hp"], spent(table)) == (12, 1)
