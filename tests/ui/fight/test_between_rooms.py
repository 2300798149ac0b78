"""A B/X party between the rooms of a dungeon."""

from PySide6.QtWidgets import QLabel

from flatfoot.views.statblock.block_header import _thac0
from flatfoot_ui.party.party_model import XP

PARTY = "rules bx; new Bran pc hp=18 class=fighter level=3 str=16 attack=sword; new Hob hp=4 retainer=on"


def test_a_dungeon_turn_is_one_click_in_the_fight_and_in_the_party(open_window):
    gm = open_window(f"{PARTY}; apply blinded Bran for 100 rounds").click("Wait a turn")
    assert gm.who("Bran").effects
    assert not gm.press("F7").click("Wait a dungeon turn").who("Bran").effects


def test_the_retainers_xp_is_in_the_summary_and_the_party(open_window):
    gm = open_window(f"{PARTY}; add ghoul; start; damage ghoul 99").click("End fight")
    assert "66 each, 33 for a retainer" in [one.text() for one in gm.window.panel.findChildren(QLabel)]
    rows = gm.press("F7").window.view.table.rows
    assert [rows.index(n, XP).data() for n in range(2)] == ["66", "33"]


def test_the_summary_names_the_dead(open_window):
    gm = open_window(f"{PARTY}; add ghoul; start; damage Hob 9").click("End fight")
    assert "Dead: Hob" in [one.text() for one in gm.window.panel.findChildren(QLabel)]


def test_a_characters_thac0_is_as_on_the_sheet(open_window):
    gm = open_window(PARTY)
    assert gm.who("Bran").creature.attacks[0].attack.bonus == 2
    assert "19" in "".join(span.text for span in _thac0(gm.who("Bran"), gm.fight.rules))


def test_a_panel_does_not_cover_a_message(open_window):
    gm = open_window(PARTY)
    gm.session.told.emit("A message that is long enough to reach under the panel at the right. " * 2, True)
    window = gm.press("N").window
    assert window.childAt(window.toast.geometry().adjusted(0, 0, -9, -9).bottomRight()) is window.toast
