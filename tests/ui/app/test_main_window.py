import gc
from threading import Thread, current_thread

import pytest
from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QApplication

from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import RULE_SETS
from flatfoot_ui.actions.all_actions import ACTIONS
from flatfoot_ui.app.gc_timer import start_gc_timer
from flatfoot_ui.fight.grid.grid_model import HP
from flatfoot_ui.theme.colors import DARK, LIGHT
from flatfoot_ui.theme.current import theme


def test_the_first_launch_offers_a_sample_that_one_undo_takes_away(gm):
    gm.click("Try a sample fight")
    assert (gm.fight.round, gm.turn) == (1, "Bugbear")
    gm.pick("Fighter").type("7\n")
    assert gm.cell("Fighter", HP) == "42 / 49"
    gm.press("Ctrl+Z", "Ctrl+Z")
    assert gm.order == []
    assert gm.view.welcome.isVisible()


def test_a_message_goes_with_the_next_step(open_window):
    gm = open_window("add ogre; damage ogre 4").press("Ctrl+Z")
    assert (gm.window.toast.isVisible(), gm.window.toast.text()) == (True, "Undid damage to Ogre.")
    assert not gm.press("Space").window.toast.isVisible()


def test_undo_names_its_step(open_window):
    gm = open_window("add ogre; damage ogre 4")
    assert "Undo damage to Ogre" in gm.window.bar.undo.toolTip()


def test_the_rules_menu_switches_in_mid_fight(open_window):
    gm = open_window("add ogre; start")
    menu = gm.window.bar.rules.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Scaling DR").trigger()
    assert (gm.cell("Ogre", HP), gm.window.bar.rules.text()) == ("11 / 11", "Scaling DR")


def test_the_look_and_layout_are_remembered(open_window):
    gm = open_window("add ogre")
    gm.window.menus.actions["dark"].trigger()
    gm.press("Ctrl+=", "Ctrl+=")
    gm.close()
    theme.apply("light", 1)
    gm = open_window()
    assert (theme.colors, theme.zoom, gm.grid.rowHeight(0)) == (DARK, 1.2, 47)


def test_no_key_means_two_things():
    keys = [QKeySequence(key).toString() for act in ACTIONS for key in act.keys]
    assert sorted(keys) == sorted(set(keys))


def test_help_lists_the_keys_and_the_rules_and_about_credits_the_sources(gm):
    gm.press("F1")
    assert "Previous turn" in gm.window.panel.text.toPlainText()
    gm.click("Rules in force")
    assert "Flat-footed" in gm.window.panel.text.toPlainText()
    gm.window.menus.actions["about"].trigger()
    assert "Creative Commons Attribution 4.0" in gm.window.panel.text.toPlainText()


def luminance(code):
    channels = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(code).getRgbF()[:3]]
    return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2]


@pytest.mark.parametrize("colors", [DARK, LIGHT], ids=["dark", "light"])
def test_text_has_a_contrast_of_at_least_four_and_a_half(colors):
    grounds = ("panel", "page", "field", "raised", "turn_ground", "selected", "danger_ground", "effect_ground")
    inks = ("text", "dim", "turn", "heading", "character", "flat_footed", "effect", "warning", "danger")
    pairs = [(ink, ground) for ink in inks for ground in grounds]
    pairs += [("on_gold", "gold"), ("on_enemy", "enemy"), ("flat_footed", "flat_footed_ground")]
    for ink, ground in [*pairs, ("heading", "heading_ground"), ("healthy", "page"), ("healthy", "panel")]:
        dark, light = sorted(luminance(getattr(colors, name)) + 0.05 for name in (ink, ground))
        assert light / dark >= 4.5, f"{ink} on {ground}"


def test_cycles_are_collected_on_the_windows_thread_whichever_made_them(qtbot, monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    owner, died_on = QObject(), set()

    class Knot:
        def __del__(self):
            died_on.add(current_thread())

    def tie():
        for knot in (Knot() for _ in range(5000)):
            knot.end = knot

    start_gc_timer(owner)
    thread = Thread(target=tie)
    thread.start()
    thread.join()
    qtbot.waitUntil(lambda: bool(died_on))
    assert died_on == {current_thread()}


@pytest.mark.parametrize(
    "name", ["Scaling DR, 5e (2024), fastest wear", "The rules of the Sunday evening table at Ann's"]
)
def test_the_top_bar_shows_the_rule_sets_whole_name(open_window, name):
    gm = open_window("add ogre; start; rules size off")
    gm.session.perform(StoreRecords("saving", {(RULE_SETS.kind, name): gm.fight.rules}))
    QApplication.processEvents()
    assert gm.window.bar.rules.text() == name
    assert gm.window.bar.rules.width() == gm.window.bar.rules.sizeHint().width()


@pytest.mark.parametrize(("rules", "offered"), [("house", True), ("5e-2014", False)])
def test_the_menus_and_the_key_sheet_leave_out_rules_that_are_off(open_window, rules, offered):
    gm = open_window(f"rules {rules}; add ogre").press("F1")
    assert ("Touch for the next attack" in gm.window.panel.text.toPlainText()) == offered
    assert {gm.window.menus.actions[name].isVisible() for name in ("amend-full", "repair")} == {offered}
