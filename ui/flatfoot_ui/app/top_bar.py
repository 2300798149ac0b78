"""The bar across the top: the tabs, what the open view lends it, undo, the rules and the menu."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import name_of
from flatfoot_ui.actions.menus import Menus
from flatfoot_ui.players.wear_banner import WearBanner
from flatfoot_ui.shell.panel import View
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import row, tip
from flatfoot_ui.widgets.buttons import Button, action_button

HEADING_ROOM = 300  # key hints and then labels give way to keep this much for the heading
LEAST_HEADING = 130
MARGINS = 70  # all the room between the bar's parts


class TopBar(QFrame):
    menu_button: Button

    def __init__(self, session: QtSession, menus: Menus, views: Iterable[str]) -> None:
        super().__init__()
        self._session, actions = session, menus.actions
        self.setProperty("role", "top")
        self.tabs = {name: action_button(actions[f"view-{name.lower()}"], look="tab") for name in views}
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.key = ""
        self.undo = action_button(actions["undo"], look="flat", icon="undo-2")
        self.redo = action_button(actions["redo"], "", look="flat", icon="redo-2")
        self.rules, self.menu_button = (
            Button(look="flat", name="Rules"),
            Button(look="flat", icon="menu", name="Menu (F10)"),
        )
        self.rules.setMenu(menus.menu("Rules"))
        self.menu_button.setMenu(menus.menu())
        self._heading, self._tools, self._main = row(margins=(14, 0, 0, 0)), row(gap=2), row(margins=(6, 0, 0, 0))
        self._lent: list[QWidget] = []
        self._hints: dict[Button, str] = {}
        self._rules_name = ""
        layout = row(row(*self.tabs.values(), gap=6), margins=(12, 0, 14, 3))
        layout.addLayout(self._heading, 1)
        layout.addLayout(row(self._tools, self.undo, self.redo, self.rules, self.menu_button, self._main, gap=2))
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.wear = WearBanner(session, self)
        self.wear.recent.changed.connect(self._place_banner)
        theme.style(self)
        session.changed.connect(self._follow)
        theme.changed.connect(self._fit)
        self._follow()

    def borrow(self, name: str, view: View) -> None:
        """Mark the view's tab, and show its heading, tools and main button in the bar's own look."""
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
        for tool in view.tools:
            if isinstance(tool, Button):
                tool.look = "flat"
        if isinstance(view.main, Button):
            view.main.look = "gold"
        self._hints = {tool: tool.key for tool in view.tools if isinstance(tool, Button)} | self._hints
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Drop the key hints if the heading needs their room. The rules' name is cut only if nothing else can give."""
        self.rules.setText(self._rules_name)
        self._show_hints(True)
        if self._heading_room() < theme.px(HEADING_ROOM):
            self._show_hints(False)
        if (lack := theme.px(LEAST_HEADING) - self._heading_room()) > 0:
            room = max(theme.width(self._rules_name, 13, 500) - lack, theme.px(120))
            self.rules.setText(theme.metrics(13, 500).elidedText(self._rules_name, Qt.TextElideMode.ElideRight, room))
        self._place_banner()

    def _show_hints(self, shown: bool) -> None:
        self.undo.setText("Undo" if shown else "")
        for tool, key in self._hints.items():
            tool.key = key if shown else ""
            tool.updateGeometry()

    def _heading_room(self) -> int:
        own = (*self.tabs.values(), self.undo, self.redo, self.rules, self.menu_button)
        return self.width() - MARGINS - sum(widget.sizeHint().width() + 2 for widget in (*own, *self._lent[1:]))

    def _place_banner(self) -> None:
        layout = self.layout()
        if self.wear.lines and layout:
            layout.activate()
            heading, inset = self._heading.geometry(), theme.px(4)
            self.wear.setGeometry(heading.x(), inset, heading.width(), self.height() - 2 * inset - 1)
            self.wear.raise_()

    def _follow(self) -> None:
        name = name_of(self._session.rules, self._session.library.all(RULE_SETS))
        if name != self._rules_name:
            self._rules_name = name
            self.rules.setToolTip(tip(f"The rules in force, for {self._session.rules.game.title}"))
            self._fit()
        for button, verb in ((self.undo, "Undo"), (self.redo, "Redo")):
            title = self._session.campaign.store.title(redo=button is self.redo)
            button.setEnabled(title is not None)
            button.setToolTip(tip(f"{verb} {title}" if title else f"Nothing to {verb.lower()}"))
