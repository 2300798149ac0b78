"""The marks for what is the GM's to apply, in the pane, in the log and on paper."""

from flatfoot_ui.statblock.stat_block_html import stat_block_html
from flatfoot_ui.theme.colors import LIGHT

FIGHT = "rules 5e-2014; new Hero pc hp=90 ac=2; add lion; add ghoul; add priest"
FIGHT += "; init lion 20 ghoul 9 hero 5 priest 1; start"


def has_hand(row):
    return any(icon[2] == "hand" for icon in row.icons)


def test_only_an_entry_with_a_sentence_of_yours_has_the_hand(open_window):
    gm = open_window(FIGHT)
    assert has_hand(gm.entry_row("Pounce"))
    assert not has_hand(gm.entry_row("Keen Smell"))
    assert not has_hand(gm.entry_row("Bite"))


def test_using_an_entry_quotes_it_in_the_log(open_window):
    gm = open_window(f"{FIGHT}; next")
    gm.dice(15).pick("Hero").use("Claws")
    assert "Yours to apply · Claws: If the target is a creature other than an elf" in gm.log


def test_a_printed_block_has_the_marks(open_window):
    gm = open_window(FIGHT)
    lion, priest = (stat_block_html(gm.who(name), gm.fight.rules, LIGHT) for name in ("lion", "priest"))
    assert lion.count("Yours to apply") == 1
    assert "Yours to apply:</span> If the lion moves at least 20 feet" in lion
    assert "some or all of Cure Wounds" in priest
