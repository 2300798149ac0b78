"""What holds for every view, panel and window beside the Fight tab."""

from itertools import combinations

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QSpinBox, QWidget

from flatfoot.fight.change_rules import SetRules
from flatfoot.rules.rule_options import presets
from flatfoot_ui.creatures.creature_editor import show_creature_editor
from flatfoot_ui.forecast.charts import ChartFigure, FigureChart
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.window_placement import on_screen

PARTY = "new Fighter pc class=fighter level=5 hp=44 armor=plate; new Rogue pc level=5 hp=30"


@pytest.fixture
def gm(open_window):
    yield open_window(PARTY).press("F6").type("adult red dragon\n").click("Add a wave").type("30 kobolds\n")
    theme.apply(theme.mode, 1.0)


def trigger(gm, name):
    gm.window.menus.actions[name].trigger()
    QApplication.processEvents()


def unnamed(top):
    stops = [w for w in top.findChildren(QWidget) if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    inputs = [w for w in stops if not isinstance(w.parent(), QComboBox | QSpinBox) and not w.focusProxy()]
    return [w for w in inputs if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))]


def test_every_input_has_a_name(gm):
    assert not unnamed(gm.click("Ambush", "Run this fight").window)
    gm.press("Esc")
    show_creature_editor(gm.window, gm.window.view.bestiary.creature)
    gm.window.tool_windows["editor"].form.unfold()
    for name in ("view-party", "armor", "character", "edit", "import", "rules", "forecast", "new-campaign"):
        trigger(gm, name)
        assert not unnamed(gm.window), name
    editor = gm.window.tool_windows["rules"]
    for preset in presets().values():
        editor.start.textActivated.emit(preset.label)
        assert not unnamed(editor), preset.title


def test_second_windows_leave_room_for_their_title_bars(gm):
    theme.apply(theme.mode, 1.4)
    for name in ("import", "rules"):
        trigger(gm, name)
    for companion in gm.window.tool_windows.values():
        assert companion.height() < gm.window.screen().availableSize().height()
    assert on_screen(gm.window, 300, 200) == QSize(300, 200)


def test_zoomed_in_prep_has_three_columns_and_whole_names(gm):
    view = gm.window.view
    theme.apply(theme.mode, 1.4)
    gm.qtbot.wait(20)
    name = view.editor.groups[0].rows[0].name
    assert name.width() >= theme.width("Adult Red Dragon", 15, 700, "book")
    assert view.bestiary.found.columnWidth(0) >= theme.metrics(14, 600).horizontalAdvance("Adult Red Dragon")
    assert not view.shelf.isVisible()
    assert gm.click("Encounters").window.view.shelf.list.hasFocus()
    assert gm.press("Ctrl+B").window.view.bestiary.search.hasFocus()
    theme.apply(theme.mode, 1.0)
    assert (view.shelf.isVisible(), view.bestiary.isVisible(), view.browse.isVisible()) == (True, True, False)


@pytest.mark.parametrize("width", [170, 240, 400])
def test_a_forecasts_figures_never_overlap(gm, width):
    chart = FigureChart("Chances")
    chart.show_items(
        [ChartFigure("very unlikely", meaning) for meaning in ("party wins", "someone drops", "someone dies")]
    )
    chart.resize(width, chart.height())
    boxes = [box for _, *pair in chart.places() for box in pair]
    assert all(chart.rect().contains(box) for box in boxes)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_a_narrow_rule_editor_puts_a_list_under_its_sentence(gm):
    trigger(gm, "rules")
    editor = gm.window.tool_windows["rules"]
    for width, under in ((760, True), (1200, False)):
        editor.resize(width, 600)
        gm.qtbot.wait(20)
        assert (editor.switches.controls["crit"].x() < 20) == under


def test_undo_leaves_a_view_only_for_what_it_cannot_show(gm):
    prep = gm.window.view
    prep.editor.members[0].present.click()
    assert gm.press("Ctrl+Z").window.view is prep
    gm.session.perform(SetRules(presets()["scaling"].rules))
    assert gm.press("Ctrl+Z").window.view is prep
    for key in ("F6", "F7"):
        gm.press("F6").click("Run this fight").press(key)
        assert gm.click("Undo").window.view is gm.view


def test_the_challenge_filter_goes_by_the_games_own_measure(gm):
    bestiary = gm.window.view.bestiary
    bestiary.search.clear()
    for preset, chip, measure in (("house", "CR 4", "cr"), ("bx", "HD 4", "hd")):
        gm.session.perform(SetRules(presets()[preset].rules))
        menu = bestiary.filters.chips["strength"].menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == chip).trigger()
        assert {int(getattr(entry, measure)) for entry in bestiary.found.creatures.entries} == {4}
    gm.press("Ctrl+Z")
    assert bestiary.filters.chips["strength"].text() == "Challenge"
    bestiary.filters.order_by("strength")
    rated = [entry.cr is not None for entry in bestiary.found.creatures.entries]
    assert rated == sorted(rated, reverse=True)


def test_an_open_creature_editor_follows_the_rules_and_keeps_the_typing(gm):
    show_creature_editor(gm.window, None)
    gm.qtbot.waitUntil(gm.window.tool_windows["editor"].isActiveWindow)
    gm.type("Newt").session.perform(SetRules(presets()["bx"].rules))
    gm.qtbot.waitUntil(lambda: "hd" in gm.window.tool_windows["editor"].form.inputs)
    assert gm.window.tool_windows["editor"].creature.name == "Newt"


def test_the_forecast_says_that_it_rolls_no_ambush(gm):
    board = gm.click("Ambush").window.view.verdict.board
    gm.qtbot.waitUntil(lambda: "ambush is not rolled" in board.limits.text(), timeout=60_000)


def test_one_enter_adds_a_character_whose_armor_was_completed(gm):
    gm.press("F7", "N").type("Cleric").window.panel.form.go_to("armor")
    gm.type("stud\n")
    assert gm.who("Cleric").creature.armor


def test_estimated_hit_points_are_marked_in_prep(gm):
    gm.session.perform(SetRules(presets()["scaling"].rules))
    assert gm.window.view.editor.members[0].health.text() == "8 / 8?"


def test_bx_lists_its_own_monsters_first_and_offers_no_advantage(gm):
    gm.session.perform(SetRules(presets()["bx"].rules))
    gm.window.view.bestiary.search.clear()
    assert gm.window.view.bestiary.found.entry.source == "bfrpg"
    trigger(gm, "rules")
    assert [flag for flag, chip in gm.window.tool_windows["rules"].example.flags.items() if chip.isVisible()] == [
        "crit"
    ]


def test_bands_say_beside_them_why_they_are_no_percentages(gm):
    board = gm.window.view.verdict.board
    gm.qtbot.waitUntil(lambda: bool(board.found and board.found.uncalled), timeout=60_000)  # the last edit's answer
    assert (board.guessed.isVisible(), board.guessed.text()) == (True, "Guesses for 2")
    assert "Without Reinforcements" in board.limits.text()
