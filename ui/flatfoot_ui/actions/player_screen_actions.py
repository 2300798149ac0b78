"""The actions of the player screen."""

from typing import TYPE_CHECKING

from flatfoot_ui.actions.action_spec import ActionSpec, late

if TYPE_CHECKING:
    from flatfoot_ui.app.main_window import Window

WAS_OPEN = "players/open"  # a setting that closing it removes, so one found at launch means that the program died


def bring_back(window: "Window") -> None:
    if window.settings.contains(WAS_OPEN) and "players" not in window.tool_windows:
        from flatfoot_ui.players.player_screen import screen_of

        screen_of(window).come_back()


def _is_open(window: "Window") -> bool:
    return "players" in window.tool_windows and window.tool_windows["players"].isVisible()


def _is_full(window: "Window") -> bool:
    return _is_open(window) and window.tool_windows["players"].isFullScreen()


ACTIONS = (
    ActionSpec("players", "View", "Player screen", late("players.player_screen:show_players"), ("F8",), apart=True),
    ActionSpec(
        "players-full",
        "View",
        "Player screen fills its display",
        late("players.player_screen:fill_display"),
        ("Ctrl+F8",),
        checked=_is_full,
    ),
    ActionSpec(
        "players-close", "View", "Close the player screen", lambda w: w.tool_windows["players"].close(), shown=_is_open
    ),
)
