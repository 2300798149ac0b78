"""The actions of the player screen and the phones."""

from flatfoot.commands.requests import Accept, Decline, PhoneRequest, StopSharing
from flatfoot.session.asks import ACCEPT_KEY, DECLINE_KEY
from flatfoot.session.run_request import Reply
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec


def _show_players(window: ActionContext) -> None:
    from flatfoot_ui.players.player_screen import show_players

    show_players(window)


def _fill_display(window: ActionContext) -> None:
    from flatfoot_ui.players.player_screen import fill_display

    fill_display(window)


def _invite_phones(window: ActionContext) -> None:
    from flatfoot_ui.players.phones_panel import show_phones

    panel = show_phones(window)
    if not _is_sharing(window):
        panel.invite()


def carry_out_for_phones(window: ActionContext, request: PhoneRequest) -> Reply | None:
    from flatfoot_ui.players.phones_panel import carry_out

    return carry_out(window, request)


def _is_sharing(window: ActionContext) -> bool:
    return window.session.core.is_shared


def _has_phones(window: ActionContext) -> bool:
    return _is_sharing(window) or bool(window.session.core.from_phones)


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
    ActionSpec("phones", "View", "Invite phones", _invite_phones, ("F9",)),
    ActionSpec(
        "phones-stop", "View", "Stop sharing with phones", lambda w: w.session.perform(StopSharing()), shown=_is_sharing
    ),
    ActionSpec(
        "phones-accept",
        "Fight",
        "Accept what a player sent",
        lambda w: w.session.perform(Accept()),
        (ACCEPT_KEY,),
        shown=_has_phones,
    ),
    ActionSpec(
        "phones-decline",
        "Fight",
        "Decline what a player sent",
        lambda w: w.session.perform(Decline()),
        (DECLINE_KEY,),
        shown=_has_phones,
    ),
)
