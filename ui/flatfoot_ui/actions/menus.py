"""The table of actions as QActions and menus."""

from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidgetAction

from flatfoot.encounters.parking import parked_fights
from flatfoot.fight.change_rules import SetRules
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.editions import EDITIONS
from flatfoot.rules.rule_options import presets
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.actions.action_spec import INNER, ActionContext, ActionSpec, InnerMenu, MenuName
from flatfoot_ui.actions.all_actions import ACTIONS
from flatfoot_ui.keyboard.mac_keys import key_name, keys_here
from flatfoot_ui.prep.resume_fight import resume
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import holder, label, literal, row, tip

# macOS moves these into the program's own menu. It would move any other by its words, unless that has no role.
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class Menus:
    def __init__(self, window: ActionContext) -> None:
        self.window = window
        self._states: dict[str, tuple[bool, bool]] = {}  # whether each action is shown and enabled
        self._inner: dict[tuple[str, bool], QMenu] = {}
        self.actions = {act.id: self._action(act) for act in ACTIONS}
        self._tested = [(act, self.actions[act.id]) for act in ACTIONS if act.enabled or act.shown or act.rule]
        self.on_grid = [self.actions[act.id] for act in ACTIONS if act.on_grid]
        window.addActions([self.actions[act.id] for act in ACTIONS if not act.on_grid])

    def refresh(self) -> None:
        window = self.window
        for act, action in self._tested:
            shown = act.applies(window.session.rules) and (not act.shown or bool(act.shown(window)))
            enabled = shown and (not act.enabled or bool(act.enabled(window)))
            if self._states.get(act.id) != (shown, enabled):  # this runs on every step, and calls into Qt are slow
                self._states[act.id] = shown, enabled
                action.setVisible(shown)
                action.setEnabled(enabled)

    def menu(self, name: MenuName | InnerMenu | None = None, *, native: bool = False) -> QMenu:
        """Return one menu, or the one that holds them all. It is filled each time that it opens."""
        menu = QMenu(name or "", self.window)
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(partial(self._fill, menu, name, native))
        if native:
            self._fill(menu, name, native)  # macOS hides an empty menu
        return menu

    def menu_bar(self) -> QMenuBar:
        """Return the menus as the bar that a Mac has at the top of its screen."""
        bar = QMenuBar(self.window)
        for name in get_args(MenuName):
            bar.addMenu(self.menu(name, native=True))
        return bar

    def combatant_menu(self) -> QMenu:
        return self.menu("Combatant")

    def _action(self, act: ActionSpec) -> QAction:
        action = QAction(literal(act.text), self.window)
        action.setShortcuts([QKeySequence(key) for key in keys_here(act.keys)])
        action.setAutoRepeat(act.id in ("undo", "redo"))
        action.setCheckable(bool(act.checked))
        action.setShortcutVisibleInContextMenu(True)
        action.setMenuRole(_ROLES.get(act.id, QAction.MenuRole.NoRole))
        if act.on_grid:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act.run(self.window))
        return action

    def _fill(self, menu: QMenu, name: MenuName | InnerMenu | None, native: bool) -> None:
        if not native and not menu.styleSheet():
            theme.style(menu)
        if name is None:
            for inner in () if menu.actions() else get_args(MenuName):
                menu.addMenu(self.menu(inner))
            return
        menu.clear()
        self.refresh()
        self._name_steps()
        if name == "Rules":
            self._rule_sets(menu, native)
        for act in (act for act in ACTIONS if act.menu == name):
            if act.apart:
                menu.addSeparator()
            if act.checked:
                self.actions[act.id].setChecked(bool(act.checked(self.window)))
            menu.addAction(self._without_key(act, menu) if native and act.on_grid else self.actions[act.id])
        if name in INNER:
            menu.addSeparator()
            for title in INNER[name]:
                if any(act.menu == title and self.actions[act.id].isVisible() for act in ACTIONS):
                    inner_menu = self._inner.get((title, native)) or self.menu(title, native=native)
                    self._inner[title, native] = inner_menu
                    menu.addAction(inner_menu.menuAction())
        if name == "Fight":
            self._parked_fights(menu)
        for action in menu.actions() if native else ():
            if action.menuRole() == QAction.MenuRole.TextHeuristicRole:
                action.setMenuRole(QAction.MenuRole.NoRole)

    def _without_key(self, act: ActionSpec, menu: QMenu) -> QAction:
        """Return a stand-in that only names its key. In a Mac's menu bar the key would work outside the grid too."""
        real = self.actions[act.id]
        action = QAction(f"{real.text()} ({key_name(act.keys[0])})", menu)
        action.setVisible(real.isVisible())
        action.setEnabled(real.isEnabled())
        action.setCheckable(real.isCheckable())
        action.setChecked(real.isChecked())
        action.triggered.connect(real.trigger)
        return action

    def _parked_fights(self, menu: QMenu) -> None:
        for key, parked in parked_fights(self.window.session.library):
            action = menu.addAction(literal(f"Resume {parked.title[:40]} ({parked.progress})"))
            action.triggered.connect(lambda _=False, key=key: resume(self.window, key))

    def _name_steps(self) -> None:
        for name in ("undo", "redo"):
            title = self.window.session.campaign.store.title(redo=name == "redo")
            self.actions[name].setText(literal(f"{name.capitalize()} {title or ''}".strip()))

    def _rule_sets(self, menu: QMenu, native: bool) -> None:
        """List the presets under their games, and then the saved rule sets."""
        groups: dict[str, list[tuple[str, RuleSet, str]]] = {f"For {game.title}": [] for game in EDITIONS.values()}
        for preset in presets().values():
            rules = preset.rules.with_own_of(self.window.session.rules)
            groups[f"For {rules.game.title}"].append((preset.title, rules, preset.sentence))
        if saved := self.window.session.library.all(RULE_SETS):
            groups["Saved"] = [(name, rules, "") for name, rules in saved.items()]
        for heading, rule_sets in groups.items():
            caption = QAction(heading, menu) if native else QWidgetAction(menu)
            if isinstance(caption, QWidgetAction):
                caption.setDefaultWidget(holder(row(label(heading, "column"), margins=(8, 4, 8, 2))))
            caption.setEnabled(False)
            menu.addAction(caption)
            for title, rules, sentence in rule_sets:
                action = menu.addAction(literal(title))
                action.setCheckable(True)
                action.setChecked(rules == self.window.session.rules)
                action.setToolTip(tip(sentence or title))
                action.triggered.connect(
                    lambda _=False, named=(rules, title): self.window.session.perform(SetRules(*named))
                )
        menu.addSeparator()
