"""The marks for what is the GM's to apply, in the pane, in the log and on paper."""

from flatfoot_ui.statblock.stat_block_html import stat_block_html
from flatfoot_ui.theme.colors import LIGHT

FIGHT = "rules 5e-2014; new Hero pc hp=90 ac=2; add wolf; add ghoul; add priest"
FIGHT += "; init wolf 20 ghoul 9 hero 5 priest 1; start"


def has_hand(row):
    return any(icon[2] == "hand" for icon in row.icons)


def test_only_an_entry_with_a_sentence_of_yours_has_the_hand(open_window):
    gm = open_window(FIGHT)
    assert has_hand(gm.entry_row("Pack Tactics"))
    assert not has_hand(gm.entry_row("Keen Hearing and Smell"))
    assert not has_hand(gm.entry_row("Bite"))


def test_using_an_entry_quotes_it_in_the_log(open_window):
    gm = open_window(f"{FIGHT}; next")
    gm.dice(15).pick("Hero").use("Claws")
    assert "Yours to apply · Claws: If the target is a creature other than an elf" in gm.log


def test_a_printed_block_has_the_marks(open_window):
    gm = open_window(FIGHT)
    wolf, priest = (stat_block_html(gm.who(name), gm.fight.rules, LIGHT) for name in ("wolf", "priest"))
    assert wolf.count("Yours to apply") == 1
    assert "Yours to apply:</span> The wolf has advantage on attack rolls" in wolf
    assert "some or all of Cure Wounds" in priest
