"""The small things that a GM meets between entering a party and running an encounter."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from flatfoot_ui.actions.all_actions import ACTIONS
from flatfoot_ui.creatures.import_thread import named_files
from flatfoot_ui.theme.current import theme
from imported import IMPROVED_INITIATIVE

PARTY = "new Fighter pc class=fighter level=1 hp=12 armor=chain; new Rogue pc class=rogue level=1 hp=9"
LONG = "The Wonderful Warren of the Mad Wormlord"


@pytest.fixture
def gm(open_window):
    yield open_window(PARTY).press("F6")
    theme.apply(theme.mode, 1.0)


def board_of(gm):
    board = gm.window.view.verdict.board
    board.chips.fights.show_value(40, "40 fights")
    board.chips.changed.emit()
    gm.qtbot.waitUntil(lambda: board.found is not None and not board.asker.busy, timeout=60_000)
    return board


def test_a_wiped_out_party_is_not_told_that_death_is_unlikely(gm):
    board = board_of(gm.type("30 kobolds\n"))
    assert board.found.any_death < 0.35 < 0.9 < board.found.any_doom
    assert board.headline.items[2][:2] == (">9 in 10", "dead or dying")
    gm.click("All the figures")
    assert board.doom.text() == "Someone dies before the fight is over: under 1 in 10."
    assert {row.cells[0] for row in board.risks.items} == {"dead or dying >9 in 10"}


def test_where_nobody_is_left_dying_a_death_is_a_death(open_window):
    board = board_of(open_window(f"rules bx; {PARTY}").press("F6").type("30 kobolds\n"))
    board.more.click()
    assert board.found.any_doom == board.found.any_death
    assert (board.headline.items[2].meaning, board.doom.isVisible()) == ("someone dies", False)


def test_keep_all_is_one_step_and_tab_reaches_it(gm):
    board = board_of(gm.type("goblin\n"))
    board.guessed.setFocus()
    assert gm.press("Tab") and QApplication.focusWidget().text() == "Keep all"
    assert not board_of(gm.press("Return")).found.rough
    assert board.isAncestorOf(QApplication.focusWidget())
    assert len(board_of(gm.press("Ctrl+Z")).found.guesses) == 2


def test_a_wave_that_never_comes_is_named_beside_the_figures(gm):
    board = board_of(gm.type("goblin\n").click("Add a wave").type("ogre\n"))
    assert board.limits.isVisible()
    assert "Without Reinforcements" in board.limits.text()


def test_bx_offers_its_own_armors(open_window):
    gm = open_window("rules bx").press("F7", "N").type("Cleric")
    armor = gm.window.panel.form.go_to("armor")
    assert [armor.itemText(n) for n in range(armor.count())] == ["", "none", "leather", "chain mail", "plate"]
    assert gm.type("chain\n").who("Cleric").creature.armor == "chain mail"


def test_between_fights_a_character_joins_the_party(open_window):
    gm = open_window("new Bard pc hp=8; add goblin; init Bard 9; start; new Monk pc hp=8")
    for line in ("Bard joins the party", "Goblin joins the fight", "Monk joins the fight"):
        assert line in gm.log


def test_prep_opens_where_it_was_left(gm, open_window):
    for name in ("Abbey", "Mill", "Ford"):
        gm.press("Ctrl+Shift+E").type(f"{name}\n")
    gm.close()
    assert open_window().press("F6").window.view.name.text() == "Ford"


def test_a_typed_path_is_read_as_a_file(gm, tmp_path):
    (path := tmp_path / "my imp.json").write_text(json.dumps(IMPROVED_INITIATIVE))
    window = gm.press("Ctrl+I").window.tool_windows["import"]
    window.intake.text.setPlainText(f'"{path}"\n')
    gm.qtbot.waitUntil(lambda: window.imported is not None)
    assert window.imported.format == "Improved Initiative"
    window.intake.text.setPlainText(str(tmp_path / "gone.json"))
    gm.qtbot.waitUntil(lambda: "gone.json" in window.error.text())
    assert named_files(path.as_uri()) == [path]


@pytest.mark.parametrize("text", ["", "imp.json", "/* a comment */", "// notes.txt", "/a.json\nGoblin", "/\0.json"])
def test_other_text_names_no_file(text):
    assert not named_files(text)


def test_zoomed_in_the_title_and_the_gauge_are_whole(gm):
    view = gm.press("Ctrl+Shift+E").type(f"{LONG}\n9 adult red dragons\n").window.view
    for zoom in (1.4, 1.0):
        theme.apply(theme.mode, zoom)
        gm.qtbot.wait(30)
        assert view.name.isVisible()
        assert view.name.fontMetrics().horizontalAdvance(LONG) < view.name.width()
        gauge = view.verdict.gauge
        assert theme.width(gauge.line.text(), 15) < gauge.width()
        assert (
            "162,000 XP, adjusted to 486,000"
            in (gauge.second_line if gauge.second_line.isVisible() else gauge.line).text()
        )


def test_quit_ends_the_campaign_menu(gm):
    menu = gm.window.menus.menu("Campaign")
    menu.aboutToShow.emit()
    assert menu.actions()[-1].text() == "Quit"


@pytest.mark.parametrize("key", ["Tab", "Shift+Backtab"])
@pytest.mark.parametrize("view", ["F6", "F7"])
def test_tab_reaches_every_control(gm, view, key):
    gm.type("goblin\n").press(view, "Ctrl+Shift+N")
    stops = [w for w in gm.window.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    wanted = {w for w in stops if w.isVisible() and w.isEnabled() and not w.focusProxy()}
    assert wanted <= {gm.press(key).window.focusWidget() for _ in range(len(wanted) + 20)}


def test_a_wave_and_an_ambush_have_keys(gm):
    gm.press("Ctrl+Shift+W", "Ctrl+Shift+A").type("goblin\n").press("Ctrl+Shift+W").type("ogre\n").press("Ctrl+Shift+A")
    encounter = gm.window.view.open_encounter.encounter
    assert (encounter.ambush, [squad.creature.name for squad in encounter.waves[0].squads]) == (True, ["Ogre"])


def test_a_long_name_takes_the_room_that_there_is(open_window):
    gm = open_window('new "Fighter of the Winding Way" pc level=1 hp=9').press("F6").type("goblin\n")
    gm.qtbot.waitUntil(lambda: "Fighter of the Winding Way" in gm.window.view.editor.members[0].line.text())


def test_no_two_actions_share_an_id():
    assert len({act.id for act in ACTIONS}) == len(ACTIONS)


def test_a_toast_leaves_the_middle_when_the_fights_log_does(gm):
    gm.press("F5").session.told.emit("Opened.", False)
    above_the_log = gm.window.toast.y()
    assert gm.press("F6").window.toast.y() > above_the_log


def test_characters_imported_during_a_fight_are_stored_at_once(open_window):
    gm = open_window(f"{PARTY}; add goblin; start").press("F7").click("Import a party…")
    window = gm.window.tool_windows["import"]
    window.intake.text.setPlainText("Name,Class,Level,HP,AC\nBard,bard,3,20,14\n")
    gm.qtbot.waitUntil(window.store.isEnabled)
    assert not gm.click(window.store).session.waiting
    assert gm.who("Bard").initiative is not None
