"""One thing that the GM can do. Menus, shortcuts, buttons and the key sheet are all made from these."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Literal, get_args

from msgspec import Struct

if TYPE_CHECKING:
    from flatfoot_ui.app.main_window import Window

Run = Callable[["Window"], object]
Test = Callable[["Window"], object]
MenuName = Literal["Campaign", "Edit", "Fight", "Last attack", "Combatant", "Encounter", "Rules", "View", "Help"]
_InFight = Literal["Initiative and surprise", "Delay or ready", "Rest"]
_InCombatant = Literal["Life and death", "Leaving and sides", "Recover", "Stat block", "Its row", "Color tag"]
InnerMenu = _InFight | _InCombatant
INNER: dict[str, tuple[InnerMenu, ...]] = {"Fight": get_args(_InFight), "Combatant": get_args(_InCombatant)}
_ANYWHERE = re.compile(r"Ctrl|F\d")


class ActionSpec(Struct, frozen=True):
    id: str
    menu: MenuName | InnerMenu | Literal[""]  # empty for a key that is in no menu
    text: str
    run: Run
    keys: tuple[str, ...] = ()  # one without Ctrl, other than F1 to F12, is a shortcut of the grid alone
    enabled: Test | None = None
    shown: Test | None = None
    checked: Test | None = None
    apart: bool = False  # after a separator

    @property
    def on_grid(self) -> bool:
        return bool(self.keys) and not _ANYWHERE.match(self.keys[0])


def late(path: str) -> Run:
    """Calls "module:function" of this package with the window, importing it only then."""
    module, _, name = path.partition(":")
    return lambda window: getattr(import_module(f"flatfoot_ui.{module}"), name)(window)


def has_selection(window: "Window") -> bool:
    return bool(window.selected())


if TYPE_CHECKING:
    from flatfoot_ui.app.main_window import Window


def started(window: "Window") -> bool:
    return bool(window.session.fight.round)


def in_fight(window: "Window") -> bool:
    """The grid is in view, with a selection."""
    return window.view is window.fight and has_selection(window)


def fighting(window: "Window") -> bool:
    """The grid is in view, and not empty."""
    return window.view is window.fight and bool(window.fight.grid.rows.rows)
