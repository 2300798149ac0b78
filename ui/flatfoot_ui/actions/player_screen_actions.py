"""The actions of the player screen."""

from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec


def _show_players(window: ActionContext) -> None:
    from flatfoot_ui.players.player_screen import show_players

    show_players(window)


def _fill_display(window: ActionContext) -> None:
    from flatfoot_ui.players.player_screen import fill_display

    fill_display(window)


def _is_open(window: ActionContext) -> bool:
    return "players" in window.tool_windows and window.tool_windows["players"].isVisible()


def _is_full(window: ActionContext) -> bool:
    return _is_open(window) and window.tool_windows["players"].isFullScreen()


ACTIONS: tuple[ActionSpec, ...] = (
    ActionSpec("players", "View", "Player screen", _show_players, ("F8",), apart=True),
    ActionSpec(
        "players-full",
        "View",
        "Player screen fills its display",
        _fill_display,
        ("Ctrl+F8",),
        checked=_is_full,
    ),
    ActionSpec(
        "players-close", "View", "Close the player screen", lambda w: w.tool_windows["players"].close(), shown=_is_open
    ),
)
