"""The bar across the top: the tabs, what the open view lends it, undo, the rules and the menu."""

from collections.abc import Iterable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import name_of
from flatfoot_ui.actions.menus import Menus
from flatfoot_ui.players.wear_banner import WearBanner
from flatfoot_ui.shell.panel import NARROW, View
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import row, tip
from flatfoot_ui.widgets.buttons import Button, action_button

LONGEST_NAME = 22


class TopBar(QFrame):
    menu_button: Button

    def __init__(self, session: QtSession, menus: Menus, views: Iterable[str]) -> None:
        super().__init__()
        self._session, actions = session, menus.actions
        self.setProperty("role", "bar")
        self.tabs = {name: action_button(actions[f"view-{name.lower()}"], look="tab") for name in views}
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.key = ""
        self.undo = action_button(actions["undo"], icon="undo-2")
        self.redo = action_button(actions["redo"], "", icon="redo-2")
        self.rules, self.menu_button = Button(name="Rules"), Button(icon="menu", name="Menu (F10)")
        self.rules.setMenu(menus.menu("Rules"))
        self.menu_button.setMenu(menus.menu())
        self._heading, self._tools, self._main = row(margins=(12, 0, 0, 0)), row(), row()
        self._lent: list[QWidget] = []
        self._hints: dict[Button, str] = {}
        layout = row(row(*self.tabs.values(), gap=2), margins=(12, 9, 12, 10))
        layout.addLayout(self._heading, 1)
        layout.addLayout(row(self._tools, self.undo, self.redo, self.rules, self.menu_button, self._main))
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.wear = WearBanner(session, self)
        self.wear.recent.changed.connect(self._place_banner)
        theme.style(self)
        session.changed.connect(self._follow)
        theme.changed.connect(self._fit)
        self._follow()

    def borrow(self, name: str, view: View) -> None:
        for key, tab in self.tabs.items():
            tab.setChecked(key == name)
        for widget in self._lent:
            widget.hide()
        slots = [(self._heading, view.heading), *((self._tools, tool) for tool in view.tools)]
        slots += [(self._main, view.main)] if view.main else []
        self._lent = [widget for _, widget in slots]
        for slot, widget in slots:
            slot.addWidget(widget)
            widget.show()
        self._hints = {tool: tool.key for tool in view.tools if isinstance(tool, Button)} | self._hints
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        roomy = self.window().width() >= theme.px(NARROW)
        self.undo.setText("Undo" if roomy else "")
        for tool, key in self._hints.items():
            if tool.key != key * roomy:
                tool.key = key * roomy
                tool.updateGeometry()
        self._place_banner()

    def _place_banner(self) -> None:
        layout = self.layout()
        if self.wear.lines and layout:
            layout.activate()
            heading, inset = self._heading.geometry(), theme.px(4)
            self.wear.setGeometry(heading.x(), inset, heading.width(), self.height() - 2 * inset - 1)
            self.wear.raise_()

    def _follow(self) -> None:
        name = name_of(self._session.rules, self._session.library.all(RULE_SETS))
        self.rules.setText(name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…")
        for button, verb in ((self.undo, "Undo"), (self.redo, "Redo")):
            title = self._session.campaign.store.title(redo=button is self.redo)
            button.setEnabled(title is not None)
            button.setToolTip(tip(f"{verb} {title}" if title else f"Nothing to {verb.lower()}"))
