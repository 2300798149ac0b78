"""What the window looks like after the program was killed. The window that "died" is simply never closed."""

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from flatfoot_ui.app.main_window import AT_REST
from flatfoot_ui.players.player_screen import bring_back
from flatfoot_ui.theme.current import theme


def reopened(open_window, tmp_path):
    window = open_window(path=tmp_path / "Other.flatfoot").window
    assert "players" not in window.tool_windows
    bring_back(window)
    return window.tool_windows.get("players")


def test_the_player_screen_comes_back_where_it_was(open_window, tmp_path):
    screen = open_window().press("F8").window.tool_windows["players"]
    screen.setGeometry(40, 60, 720, 410)
    QTest.qWait(AT_REST + 100)
    again = reopened(open_window, tmp_path)
    assert (again.isVisible(), again.geometry()) == (True, screen.geometry())


def test_a_full_screen_comes_back_full(open_window, tmp_path):
    open_window().press("Ctrl+F8")
    assert reopened(open_window, tmp_path).isFullScreen()


def test_a_full_screen_waits_for_its_display_rather_than_cover_the_fight(open_window, tmp_path):
    open_window().press("Ctrl+F8").window.settings.setValue("players/display", "The projector")
    assert reopened(open_window, tmp_path).isHidden()


def test_one_that_was_closed_stays_closed(open_window, tmp_path):
    open_window().press("Ctrl+F8").window.tool_windows["players"].close()
    assert reopened(open_window, tmp_path) is None
    open_window(path=tmp_path / "Third.flatfoot").press("F8").close()
    assert not QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat).contains("players/open")


def test_colors_and_zoom_are_written_down_at_once(gm, tmp_path):
    mode = theme.mode
    try:
        gm.window.menus.actions["dark"].trigger()
        gm.press("Ctrl+=")
        assert {"theme=dark", "zoom=1.1"} <= set((tmp_path / "window.ini").read_text().splitlines())
    finally:
        theme.apply(mode, 1)
