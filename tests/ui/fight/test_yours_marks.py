"""The marks for what is the GM's to apply, in the pane, in the log and on paper."""

import pytest

from flatfoot.exchange.import_files import read_text
from flatfoot.fight.roster.add_combatants import AddCreatures
from flatfoot.fight.state import Squad
from flatfoot_ui.statblock.stat_block_html import stat_block_html
from flatfoot_ui.theme.colors import LIGHT
from imported import CLAW
from playing import Table

SWAP = "The target swaps its highest ability score with its lowest until the moon sets."
HOMEMADE = f"""Bog Imp
Small fiend, neutral evil
Armor Class 13
Hit Points 9 (2d6 + 2)
STR DEX CON INT WIS CHA
8 (−1) 14 (+2) 12 (+1) 10 (+0) 10 (+0) 10 (+0)
Challenge 1/4 (50 XP)
Amphibious. The imp can breathe air and water.
Actions
Claw. {CLAW}
Moon Touch. {CLAW} {SWAP}
"""


@pytest.fixture
def gm(open_window, tmp_path):
    table = Table("rules 5e-2014; new Hero pc hp=90 ac=2", tmp_path / "Test.flatfoot")
    table.campaign.perform(AddCreatures(Squad(read_text(HOMEMADE).creatures[0].creature)))
    table.campaign.close()
    return open_window("init bog 20 hero 5; start")


def has_hand(row):
    return any(icon[2] == "hand" for icon in row.icons)


def test_only_an_entry_with_a_sentence_of_yours_has_the_hand(gm):
    assert has_hand(gm.entry_row("Moon Touch"))
    assert not has_hand(gm.entry_row("Amphibious"))
    assert not has_hand(gm.entry_row("Claw"))


def test_using_an_entry_quotes_it_in_the_log(gm):
    gm.dice(15).pick("Hero").use("Moon Touch")
    assert f"Yours to apply · Moon Touch: {SWAP}" in gm.log


def test_a_printed_block_has_the_marks(gm):
    printed = stat_block_html(gm.who("bog"), gm.fight.rules, LIGHT)
    assert printed.count("Yours to apply") == 1
    assert f"Yours to apply:</span> {SWAP}" in printed
