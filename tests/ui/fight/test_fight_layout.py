"""Nothing in the Fight tab is cut off, in a narrow font or a wide one, at the usual zoom or a large one."""

from contextlib import closing, contextmanager

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fight_tab_states import CROWD, states
from flatfoot_ui.fight.grid.chip_layout import chip_width
from flatfoot_ui.fight.grid.grid_model import STATUS
from flatfoot_ui.theme.current import theme
from layout_checks import flaws, font
from window_driver import Driver


@pytest.fixture
def look(qtbot, tmp_path):
    @contextmanager
    def open_it(script, family, zoom):
        with font(family), closing(Driver(qtbot, tmp_path / "Test.flatfoot", script, tested=False)) as gm:
            theme.apply(theme.mode, zoom)
            gm.window.resize(1362, 728)
            yield gm

    return open_it


def cut_statuses(gm):
    """The first rows' chips that are left out, or whose words do not fit them."""
    for row in range(min(len(gm.grid.rows.rows), 7)):
        cell = gm.grid.visualRect(gm.grid.rows.index(row, STATUS))
        places = gm.grid.chips.places(row)
        yield from (chip.text for chip, _ in places if chip.text.startswith("+"))
        yield from (chip.text for chip, box in places if not cell.contains(box))
        yield from (c.text for c, box in places if c.tone == "flag" and box.width() < chip_width(c))


@pytest.mark.parametrize(
    ("rules", "family", "zoom"), [("house", "Inter", 1), ("evasion", "DejaVu Sans", 1), ("scaling", "DejaVu Sans", 1.4)]
)
def test_every_state_is_whole(look, rules, family, zoom):
    with look(f"rules {rules}; {CROWD}", family, zoom) as gm:
        for state in states(gm):
            QTest.qWait(1)
            assert (state, flaws(gm.window), list(cut_statuses(gm))) == (state, [], [])
            assert gm.window.size().toTuple() == (1362, 728)
            assert abs(gm.grid.horizontalHeader().length() - gm.grid.viewport().width()) <= 1


@pytest.mark.parametrize("zoom", [1, 1.4])
def test_the_empty_tab_and_the_player_screen_are_whole(look, zoom):
    with look("", "DejaVu Sans", zoom) as gm:
        QTest.qWait(1)
        assert flaws(gm.window) == []
        assert flaws(gm.press("F8").window.tool_windows["players"]) == []


def test_tab_goes_down_the_left_and_then_down_the_pane(open_window):
    gm = open_window("new Cleric pc hp=30; add ogre; init Ogre 9 Cleric 1; start; concentrate Cleric Bless")
    gm.pick("Cleric").type("9\n").press("Esc")
    view, met = gm.view, []
    parts = (view.selection_line, view.log, view.shortcuts, view.prompt, view.bar, view.pane, gm.window.bar, gm.grid)
    while not met or met[-1] is not gm.grid:
        stop = gm.press("Tab") and QApplication.focusWidget()
        met.append(next(part for part in parts if part is stop or part.isAncestorOf(stop)))
    assert met == sorted(met, key=parts.index)
