"""One thing that the GM can do. Menus, shortcuts, buttons and the key sheet are all made from these."""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import Literal, get_args

from msgspec import Struct

from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.fight_view import FightView
from flatfoot_ui.shell.panel import View


class ActionContext(FightContext):
    """What an action may ask of the main window."""

    fight: FightView
    views: dict[str, View]  # the tabs that have been built

    @abstractmethod
    def open_main_menu(self) -> None:
        """Open the menu that holds all the others."""


Run = Callable[[ActionContext], object]
Test = Callable[[ActionContext], object]
MenuName = Literal["Campaign", "Edit", "Fight", "Last attack", "Combatant", "Encounter", "Rules", "View", "Help"]
_InFight = Literal["Initiative and surprise", "Delay or ready", "Rest"]
_InCombatant = Literal[
    "Life and death", "Leaving and sides", "Recover", "Stat block", "Its row", "Color tag", "Picture"
]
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
    rule: Callable[[RuleSet], bool] | None = None  # while this rule is off, it is in no menu and not on the key sheet

    def applies(self, rules: RuleSet) -> bool:
        return not self.rule or self.rule(rules)

    @property
    def on_grid(self) -> bool:
        return bool(self.keys) and not _ANYWHERE.match(self.keys[0])


def has_selection(window: ActionContext) -> bool:
    return bool(window.selected())


def started(window: ActionContext) -> bool:
    return bool(window.session.fight.round)


def in_fight(window: ActionContext) -> bool:
    """Return whether the grid is in view, with a selection."""
    return window.view is window.fight and has_selection(window)


def fighting(window: ActionContext) -> bool:
    """Return whether the grid is in view, and not empty."""
    return window.view is window.fight and bool(window.fight.grid.rows.rows)
