"""The table of actions: the window's own, and those of each part."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import SETTINGS
from flatfoot_ui.act import Act, late
from flatfoot_ui.creatures import acts as creatures
from flatfoot_ui.fight import acts as fight
from flatfoot_ui.fight import long_acts
from flatfoot_ui.files import acts as files
from flatfoot_ui.forecast import acts as forecast
from flatfoot_ui.party import acts as party
from flatfoot_ui.players import acts as players
from flatfoot_ui.prep import acts as prep
from flatfoot_ui.rulebook import acts as rulebook
from flatfoot_ui.theme import theme

if TYPE_CHECKING:
    from flatfoot_ui.window import Window


def _view(name: str, key: str) -> Act:
    return Act(f"view-{name.lower()}", "View", name, lambda window: window.show_view(name), (key,))


def _mode(mode: str, text: str) -> Act:
    checked = lambda _: theme.mode == mode  # noqa: E731
    return Act(mode, "View", text, lambda _: theme.apply(mode, theme.zoom), checked=checked, apart=mode == "system")


def _zoom(name: str, text: str, step: float, *keys: str) -> Act:
    return Act(
        name, "View", text, lambda _: theme.apply(theme.mode, theme.zoom + step if step else 1), keys, apart=step > 0
    )


def _roller(side: str) -> Act:
    def by_table(window: "Window") -> bool:
        return bool(getattr(window.desk.library.settings, side) == "table")

    def switch(window: "Window") -> None:
        settings = replace(window.desk.library.settings, **{side: "program" if by_table(window) else "table"})
        window.desk.perform(StoreRecords(f"who rolls for {side}", {(SETTINGS.kind, ""): settings}))

    text = f"The table rolls for {side}"
    return Act(f"roll-{side}", "Rules", text, switch, checked=by_table, apart=side == "characters")


ACTS: tuple[Act, ...] = (
    *files.ACTS,
    *prep.ACTS,
    *creatures.ACTS,
    Act("quit", "Campaign", "Quit", lambda window: window.close(), ("Ctrl+Q",), apart=True),
    Act("undo", "Edit", "Undo", lambda window: window.desk.undo(), ("Ctrl+Z",)),
    Act("redo", "Edit", "Redo", lambda window: window.desk.undo(redo=True), ("Ctrl+Shift+Z", "Ctrl+Y")),
    *fight.ACTS,
    *long_acts.ACTS,
    *party.ACTS,
    *forecast.ACTS,
    *fight.LAST_ACTS,
    prep.PARK,
    *rulebook.ACTS,
    _roller("characters"),
    _roller("monsters"),
    _view("Fight", "F5"),
    _view("Prep", "F6"),
    _view("Party", "F7"),
    *players.ACTS,
    _mode("system", "Follow the system's colors"),
    _mode("light", "Light"),
    _mode("dark", "Dark"),
    _zoom("zoom-in", "Larger text", 0.1, "Ctrl++", "Ctrl+="),
    _zoom("zoom-out", "Smaller text", -0.1, "Ctrl+-"),
    _zoom("zoom-reset", "Normal text", 0, "Ctrl+0"),
    Act("menu", "Help", "Open this menu", lambda window: window.bar.menu_button.showMenu(), ("F10",)),
    Act("help", "Help", "Keys and rules", late("help:show_help"), ("F1",)),
    Act("about", "Help", "About Flatfoot", late("help:show_about")),
)
