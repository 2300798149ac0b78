"""What a GM in a hurry does: a key too many, the wrong button, a small screen."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from flatfoot.views.player_view import player_view
from flatfoot_ui.fight.grid.grid_model import STATUS
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

DUEL = "new Fighter pc hp=40 ac=18; add 2 goblins; init g1 20 g2 15 Fighter 10; start"
BX = "rules bx; new Fighter pc hp=7; new Cleric pc hp=5; new Thief pc hp=3; add 20 kobolds; dice 1 6; start"


@pytest.fixture
def zoomed(open_window):
    gm = open_window(DUEL)
    gm.press(*["Ctrl+="] * 4)
    yield gm
    theme.apply(theme.mode, 1)


@pytest.mark.parametrize("leave", [lambda gm: gm.click("Done"), lambda gm: gm.press("Esc")])
def test_done_keeps_the_character_who_is_still_in_the_form(gm, leave):
    leave(gm.press("N").type("Cleric\t\t9"))
    assert (gm.who("Cleric").creature.hp, gm.window.panel) == (9, None)


def test_done_says_once_why_it_cannot_keep_the_character(gm):
    gm.press("N").type("Cleric\t\tmany").press("Esc")
    assert gm.window.panel.error.isVisible()
    assert (gm.press("Esc").window.panel, gm.order) == (None, [])


def test_enter_adds_from_the_alias_field(gm):
    gm.press("A").type("assassin").window.panel.alias.setFocus()
    gm.type("Stranger\n").click("Start fight")
    assert [row.name for row in player_view(gm.fight).rows] == ["Stranger"]


def test_the_full_form_keeps_a_monster_secret(gm):
    gm.press("A").type("Lurker").click("Concealed").window.panel.alias.setFocus()
    gm.type("Shape").click("Full form…").press("Return")
    assert (gm.who("Lurker").alias, gm.who("Lurker").concealed) == ("Shape", True)


def test_the_players_are_not_shown_armor_that_nobody_named(open_window):
    assert [row.armor for row in player_view(open_window(DUEL).fight).rows] == ["", "", ""]


def test_an_enter_too_many_does_not_turn_damage_into_a_name(open_window):
    gm = open_window(DUEL).pick("Fighter").type("3\n\n4\n")
    assert gm.who("Fighter").lost == 7


def test_home_and_end_go_to_the_first_and_last_row(open_window):
    gm = open_window(DUEL)
    ids = tuple(gm.who(name).id for name in gm.order)
    assert gm.press("End").grid.selected() == ids[2:]
    assert gm.press("Shift+Home").grid.selected() == ids[::-1]
    assert gm.press("Home").grid.selected() == ids[:1]


def test_amounts_and_rolls_can_be_clicked(open_window):
    gm = open_window(DUEL).pick("Fighter")
    gm.click("Damage", "1", "3", "Erase", "2", "Enter", "Heal", "5", "Enter")
    assert gm.who("Fighter").lost == 12 - 5
    gm.use("Other attack").click("Hit", "Digits to click", "4", "Enter")
    assert gm.who("Fighter").lost == 7 + 4


def test_a_strip_says_what_it_takes_and_the_refusal_covers_nothing_of_it(open_window):
    gm = open_window(DUEL).pick("Fighter").use("Other attack").type("15\n6\n")
    toast, strip = gm.window.toast, gm.view.prompt
    assert set(gm.told) == {"Type Y for hit or N for miss."}
    assert toast.geometry().bottom() < strip.mapTo(gm.window, strip.rect().topLeft()).y()
    gm.type("y")
    assert not toast.isVisible()


def test_the_pane_warns_of_a_target_left_over_from_the_last_turn(open_window):
    gm = open_window(DUEL)
    assert gm.pick("Fighter") and gm.target_line.startswith("Against Fighter")
    assert gm.pick("g2") and gm.target_line.startswith("Own side")
    assert gm.type("=0\n").pick("g2") and gm.target_line.startswith("Dead target")


def test_the_whole_acting_side_comes_into_view(open_window):
    gm = open_window(BX).press("Space")
    assert gm.grid.viewport().rect().contains(gm.grid.visualRect(gm.index("Thief")))


def test_bx_marks_its_guesses_and_asks_about_retainers_up_front(open_window):
    gm = open_window(BX).press("Space")
    assert "THAC0 19?" in gm.view.pane.block.toPlainText()
    assert "12?" in gm.view.pane.block.toPlainText()
    assert gm.press("N").window.panel.form.inputs["retainer"].isVisible()


def test_a_save_that_nobody_gave_shows_as_a_guess(open_window):
    gm = open_window("new Fighter pc hp=40 ac=18; add ghoul; init Ghoul 20 Fighter 10; start")
    gm.dice(19, 1, 1).pick("Fighter").use("Claws").type("y")
    assert gm.view.prompt.text.text() == "Fighter: Constitution save, DC 10, or paralyzed (Claws)"
    assert "Roll +0?" in gm.view.prompt.buttons


@pytest.mark.parametrize("name", ["Fight", "Combatant"])
def test_menus_fit_a_small_screen_at_a_large_zoom(zoomed, name):
    menu = zoomed.pick("Fighter").window.menus.menu(name)
    menu.aboutToShow.emit()
    boxes = [menu.actionGeometry(action) for action in menu.actions() if action.isVisible()]
    assert sum(box.height() for box in boxes) < 720


def test_buttons_give_way_at_a_large_zoom(zoomed):
    zoomed.pick("Fighter").type("3\n")
    shown = [button for button in zoomed.view.shortcuts.buttons.values() if button.isVisible()]
    assert "Other target" in [button.text() for button in shown]
    assert sum(button.sizeHint().width() for button in shown) <= zoomed.view.shortcuts.width()
    assert zoomed.view.heading.turn.width() > theme.px(90)


def test_the_status_stays_in_view_at_a_large_zoom(zoomed):
    zoomed.press("/").type("rules scaling\n")
    assert zoomed.grid.columnViewportPosition(STATUS) + theme.px(70) <= zoomed.grid.viewport().width()


def test_a_name_that_is_cut_short_keeps_its_number(gm):
    def painted(name):
        image = QImage(90, 20, QImage.Format.Format_RGB32)
        image.fill(0x808080)
        with QPainter(image) as painter:
            painting.text(painter, QRect(0, 0, 90, 20), name, "text", 14, 700)
        return image

    assert painted("Hobgoblin Captain 11") != painted("Hobgoblin Captain 12")


def test_starting_the_fight_keeps_whoever_is_still_in_the_form(open_window):
    gm = open_window("add ogre")
    gm.press("N").type("Cleric\t\t21").click("Start fight").type("12\n")
    assert (gm["Cleric"]["hp"], gm["Cleric"]["initiative"], gm.fight.round) == (21, 12, 1)


def test_the_pane_warns_of_each_wrong_target_among_several(open_window):
    gm = open_window(f"{DUEL}; add 2 wolves; kill w1")
    assert gm.pick("Fighter", "Wolf 1") and gm.target_line.startswith("1 dead · Against 2 targets")
    assert gm.pick("Fighter", "Wolf 1", "Wolf 2", "g2") and gm.target_line.startswith("1 dead · 2 on its own side")


def test_a_short_rest_leads_on_to_hit_dice(open_window):
    gm = open_window("new Cleric pc hp=9; new Fighter pc class=fighter level=3 con=10 hp=30; add ogre; start")
    gm.pick("Fighter").type("-20\n").press("Ctrl+E").click("Short rest", "Spend hit dice…").type("h6\n")
    assert gm["Fighter"]["hp"] == 30 - 20 + 6
