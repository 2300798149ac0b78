"""Picking several rows, and giving numbers, with only one of the mouse and the keyboard."""

import pytest
from PySide6.QtTest import QTest

from flatfoot_ui.fight.grid.grid_model import DEFENSE, INIT
from flatfoot_ui.fight.keypad import FloatingKeypad
from window_driver import LEFT

MIXED = (
    "new Fighter pc hp=40 ac=16; new Cleric pc hp=30 ac=14; add 3 goblins; init g1 20 Fighter 15 g2 10 Cleric 5 g3 1"
)


def selected(gm):
    return [gm.fight.combatants[who].name for who in gm.grid.selected()]


def box(gm, name, click=QTest.mouseClick):
    click(gm.grid.viewport(), LEFT, pos=gm.grid.token_rect(gm.index(name).row()).center())


def keypads(gm):
    return [pad for pad in gm.window.findChildren(FloatingKeypad) if pad.isVisible()]


def test_a_rows_token_adds_it_and_takes_it_out(open_window):
    gm = open_window(MIXED)
    for name in ("g3", "Fighter", "g1", "Fighter"):
        box(gm, name)
    assert selected(gm) == ["Goblin 3", "Goblin 1"]
    gm.type("3\n")
    assert [gm.who(name).lost for name in ("g1", "g2", "g3")] == [3, 0, 3]


def test_the_token_opens_no_editor(open_window):
    gm = open_window("new Fighter pc")
    box(gm, "Fighter")
    box(gm, "Fighter", QTest.mouseDClick)
    assert (selected(gm), gm.grid.hasFocus()) == ([], True)


@pytest.mark.parametrize("key", [".", "Ctrl+Space"])
def test_ctrl_and_the_arrows_pass_rows_by(open_window, key):
    gm = open_window(MIXED).press("Home", "Ctrl+Down", "Ctrl+Down", key, "Ctrl+Down", "Ctrl+Down", key)
    assert (selected(gm), gm.fight.round) == (["Goblin 1", "Goblin 2", "Goblin 3"], 0)


def test_a_side_is_selected_with_its_dying_and_without_its_dead(open_window):
    gm = open_window(MIXED + "; hp Cleric 0; hp g2 0")
    assert selected(gm.press("Shift+P")) == ["Fighter", "Cleric"]
    assert selected(gm.press("S").click("Enemies")) == ["Goblin 1", "Goblin 3"]
    assert gm.window.panel.title.text() == "Area effect on 2 targets"


def test_a_cell_has_digits_for_as_long_as_it_is_open(open_window):
    gm = open_window("new Fighter pc ac=16; new Cleric pc")
    gm.click_item(gm.grid, gm.index("Fighter", INIT)).click("1", "7", "Enter", "-", "1", "Enter")
    assert [who.initiative for who in gm.fight.combatants.values()] == [17, -1]
    assert not keypads(gm)
    gm.click_item(gm.grid, gm.index("Fighter", DEFENSE), double=True).click("1", "9", "Enter")
    assert gm["Fighter"]["defense"] == 19


def test_a_panels_digits_cover_none_of_it_and_go_with_it(open_window):
    gm = open_window(MIXED).pick("g1").press("S")
    panel = gm.window.panel
    gm.click(panel.save.dc).click("1", "2").click(panel.damage).click("4")
    (keypad,) = keypads(gm)
    assert not keypad.geometry().intersects(panel.geometry())
    gm.click(panel.savers.rows[gm.who("g1").id].result.lineEdit()).click("1", "2", "Enter")
    assert (gm.who("g1").lost, keypads(gm)) == (2, [])


def test_the_attacker_picked_from_a_side_is_the_caster_in_every_panel(open_window):
    gm = open_window(f"rules initiative side; {MIXED}; init Fighter 30; start").pick("Cleric")
    cleric = gm.who("Cleric").id
    box(gm, "Fighter")
    assert gm.press("S").window.panel.by.who == cleric
    gm.press("Esc", "C").type("bless\n")
    assert gm.who("Fighter").effects[0].holder == cleric
