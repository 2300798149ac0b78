"""The table of actions as QActions and menus."""

from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidgetAction

from flatfoot.encounters.parking import parked_fights
from flatfoot.fight.change_rules import SetRules
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.editions import EDITIONS
from flatfoot.rules.rule_options import presets
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.actions.action_spec import INNER, ActionContext, ActionSpec, InnerMenu, MenuName
from flatfoot_ui.actions.all_actions import ACTIONS
from flatfoot_ui.prep.resume_fight import resume
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import holder, label, literal, row, tip


class Menus:
    def __init__(self, window: ActionContext) -> None:
        self.window = window
        self._states: dict[str, tuple[bool, bool]] = {}  # whether each action is shown and enabled
        self._inner: dict[str, QMenu] = {}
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

    def menu(self, name: MenuName | InnerMenu | None = None) -> QMenu:
        """Return one menu, or the one that holds them all. It is filled each time that it opens."""
        menu = QMenu(name or "", self.window)
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(partial(self._fill, menu, name))
        return menu

    def combatant_menu(self) -> QMenu:
        return self.menu("Combatant")

    def _action(self, act: ActionSpec) -> QAction:
        action = QAction(literal(act.text), self.window)
        action.setShortcuts([QKeySequence(key) for key in act.keys])
        action.setAutoRepeat(act.id in ("undo", "redo"))
        action.setCheckable(bool(act.checked))
        action.setShortcutVisibleInContextMenu(True)
        if act.on_grid:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act.run(self.window))
        return action

    def _fill(self, menu: QMenu, name: MenuName | InnerMenu | None) -> None:
        if not menu.styleSheet():
            theme.style(menu)
        if name is None:
            for inner in () if menu.actions() else get_args(MenuName):
                menu.addMenu(self.menu(inner))
            return
        menu.clear()
        self.refresh()
        self._name_steps()
        if name == "Rules":
            self._rule_sets(menu)
        for act in (act for act in ACTIONS if act.menu == name):
            if act.apart:
                menu.addSeparator()
            if act.checked:
                self.actions[act.id].setChecked(bool(act.checked(self.window)))
            menu.addAction(self.actions[act.id])
        if name in INNER:
            menu.addSeparator()
            for title in INNER[name]:
                if any(act.menu == title and self.actions[act.id].isVisible() for act in ACTIONS):
                    self._inner[title] = self._inner.get(title) or self.menu(title)
                    menu.addAction(self._inner[title].menuAction())
        if name == "Fight":
            self._parked_fights(menu)

    def _parked_fights(self, menu: QMenu) -> None:
        for key, parked in parked_fights(self.window.session.library):
            action = menu.addAction(literal(f"Resume {parked.title[:40]} ({parked.progress})"))
            action.triggered.connect(lambda _=False, key=key: resume(self.window, key))

    def _name_steps(self) -> None:
        for name in ("undo", "redo"):
            title = self.window.session.campaign.store.title(redo=name == "redo")
            self.actions[name].setText(literal(f"{name.capitalize()} {title or ''}".strip()))

    def _rule_sets(self, menu: QMenu) -> None:
        """List the presets under their games, and then the saved rule sets."""
        groups: dict[str, list[tuple[str, RuleSet, str]]] = {f"For {game.title}": [] for game in EDITIONS.values()}
        for preset in presets().values():
            rules = preset.rules.with_own_of(self.window.session.rules)
            groups[f"For {rules.game.title}"].append((preset.title, rules, preset.sentence))
        if saved := self.window.session.library.all(RULE_SETS):
            groups["Saved"] = [(name, rules, "") for name, rules in saved.items()]
        for heading, rule_sets in groups.items():
            caption = QWidgetAction(menu)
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
