"""The table of actions: the window's own, and those of each part."""

from msgspec.structs import replace

from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import SETTINGS
from flatfoot_ui.actions import campaign_actions as files
from flatfoot_ui.actions import combatant_actions, magic_actions, position_actions
from flatfoot_ui.actions import creature_actions as creatures
from flatfoot_ui.actions import encounter_actions as prep
from flatfoot_ui.actions import fight_actions as fight
from flatfoot_ui.actions import forecast_actions as forecast
from flatfoot_ui.actions import party_actions as party
from flatfoot_ui.actions import player_screen_actions as players
from flatfoot_ui.actions import rule_actions as rulebook
from flatfoot_ui.actions.action_spec import ActionContext, ActionSpec
from flatfoot_ui.theme.current import theme


def _view(name: str, key: str) -> ActionSpec:
    return ActionSpec(f"view-{name.lower()}", "View", name, lambda window: window.show_view(name), (key,))


def _mode(mode: str, text: str) -> ActionSpec:
    checked = lambda _: theme.mode == mode  # noqa: E731
    return ActionSpec(
        mode, "View", text, lambda _: theme.apply(mode, theme.zoom), checked=checked, apart=mode == "system"
    )


def _zoom(name: str, text: str, step: float, *keys: str) -> ActionSpec:
    return ActionSpec(
        name, "View", text, lambda _: theme.apply(theme.mode, theme.zoom + step if step else 1), keys, apart=step > 0
    )


def _roller(side: str) -> ActionSpec:
    def by_table(window: ActionContext) -> bool:
        return bool(getattr(window.session.library.settings, side) == "table")

    def switch(window: ActionContext) -> None:
        settings = replace(window.session.library.settings, **{side: "program" if by_table(window) else "table"})
        window.session.perform(StoreRecords(f"who rolls for {side}", {(SETTINGS.kind, ""): settings}))

    text = f"The table rolls for {side}"
    return ActionSpec(f"roll-{side}", "Rules", text, switch, checked=by_table, apart=side == "characters")


def _show_help(window: ActionContext) -> None:
    from flatfoot_ui.actions.help_panel import HelpPanel

    window.show_panel(HelpPanel(window.session, ACTIONS))


def _show_about(window: ActionContext) -> None:
    from flatfoot_ui.actions.help_panel import show_about

    show_about(window)


ACTIONS: tuple[ActionSpec, ...] = (
    *files.ACTIONS,
    *prep.ACTIONS,
    *creatures.ACTIONS,
    ActionSpec("quit", "Campaign", "Quit", lambda window: window.close(), ("Ctrl+Q",), apart=True),
    ActionSpec("undo", "Edit", "Undo", lambda window: window.session.undo(), ("Ctrl+Z",)),
    ActionSpec("redo", "Edit", "Redo", lambda window: window.session.undo(redo=True), ("Ctrl+Shift+Z", "Ctrl+Y")),
    *fight.ACTIONS,
    *combatant_actions.ACTIONS,
    *position_actions.ACTIONS,
    *magic_actions.ACTIONS,
    *party.ACTIONS,
    *forecast.ACTIONS,
    *fight.LAST_ACTIONS,
    prep.PARK,
    *rulebook.ACTIONS,
    _roller("characters"),
    _roller("monsters"),
    _view("Fight", "F5"),
    _view("Prep", "F6"),
    _view("Party", "F7"),
    *players.ACTIONS,
    _mode("system", "Follow the system's colors"),
    _mode("light", "Light"),
    _mode("dark", "Dark"),
    _zoom("zoom-in", "Larger text", 0.1, "Ctrl++", "Ctrl+="),
    _zoom("zoom-out", "Smaller text", -0.1, "Ctrl+-"),
    _zoom("zoom-reset", "Normal text", 0, "Ctrl+0"),
    ActionSpec("menu", "Help", "Open this menu", lambda window: window.open_main_menu(), ("F10",)),
    ActionSpec("help", "Help", "Keys and rules", _show_help, ("F1",)),
    ActionSpec("about", "Help", "About Flatfoot", _show_about),
)
