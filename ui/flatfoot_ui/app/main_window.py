"""The main window: the top bar, one view at a time, and a panel beside it."""

from functools import partial

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QMoveEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from flatfoot.fight.state import Fight
from flatfoot.library.shelves import CREATURES, ENCOUNTERS
from flatfoot.storage.campaign import Update
from flatfoot_ui.actions.action_spec import ActionContext
from flatfoot_ui.actions.menus import Menus
from flatfoot_ui.actions.player_screen_actions import carry_out_for_phones
from flatfoot_ui.app.toast import Toast
from flatfoot_ui.app.top_bar import TopBar
from flatfoot_ui.fight.fight_view import FightView
from flatfoot_ui.shell.panel import Panel, View
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.shell.window_context import AT_REST
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, row
from flatfoot_ui.widgets.window_placement import on_screen

VIEWS = ("Fight", "Prep", "Party")
PANEL_WIDTH = 372


class Window(ActionContext):
    menus: Menus
    bar: TopBar

    def __init__(self, session: QtSession, settings: QSettings) -> None:
        # First, or the window's parts would inherit the system's font from it.
        theme.apply(str(settings.value("theme", "system")), float(str(settings.value("zoom", 1.0, float))))
        super().__init__()
        self.session, self.settings = session, settings
        self.panel = None
        self.tool_windows = {}
        self._at_rest = QTimer(self, singleShot=True, interval=AT_REST)
        self._at_rest.timeout.connect(self._remember)
        self.menus = Menus(self)
        with theme.styling_last():
            self.bar, self._stack = TopBar(session, self.menus, VIEWS), QStackedWidget()
            self.fight = FightView(self)
            self.views = {"Fight": self.fight}
            self.view = self.fight
            self._stack.addWidget(self.fight)
            self._body = row(gap=1)
            self._body.addWidget(self._stack, 1)
            self.setLayout(column(self.bar, self._body, gap=0))
        self.toast = Toast(self, self.fight.selection_line)
        session.core.phones = partial(carry_out_for_phones, self)
        session.told.connect(self.toast.tell)
        session.waits.connect(self.toast.hide)  # or it would be read as said of the next step
        session.changed.connect(self.toast.hide)
        session.changed.connect(self._follow)
        session.rewound.connect(self._show_what_changed)
        session.waits.connect(self._show_the_roll)
        theme.changed.connect(self._remember)
        self.setAcceptDrops(True)
        self.resize(1366, 768)
        # The offscreen platform's make-believe screen is smaller than any real one.
        if not self.restoreGeometry(self.remembered("geometry")) and QGuiApplication.platformName() != "offscreen":
            self.resize(on_screen(self, 1366, 768))
        self.show_view("Fight")
        self._follow()

    def remember_soon(self) -> None:
        self._at_rest.start()

    def show_view(self, name: str) -> View:
        if name not in self.views:
            view = self._build_view(name)
            self.views[name] = view
            self._stack.addWidget(view)
        if self.views[name] is not self.view:
            self.close_panel()
        self.view = self.views[name]
        self._stack.setCurrentWidget(self.view)
        self.bar.borrow(name, self.view)
        self.toast.settle()
        self.menus.refresh()
        self.view.setFocus()
        return self.view

    def show_panel(self, panel: Panel) -> None:
        replaced = self.panel.width() if self.panel else 0  # the pane comes back too briefly to regain its width
        self.close_panel()
        self.panel = panel
        panel.setFixedWidth(max(self.view.make_room(True), replaced, theme.px(PANEL_WIDTH)))
        panel.closed.connect(self.close_panel)
        self._body.addWidget(panel)
        theme.style(panel)  # after it has its parent, or every child is styled twice
        panel.show()
        self.toast.raise_()
        panel.setFocus()

    def close_panel(self) -> None:
        panel, self.panel = self.panel, None
        if panel:
            panel.closed.disconnect(self.close_panel)  # until it is deleted it could still close its successor
            self.view.setFocus()  # first, or Qt would look through every widget for one to give the focus to
            panel.hide()
            panel.deleteLater()
            self.view.make_room(False)

    def hide_toast(self) -> None:
        self.toast.hide()

    def open_main_menu(self) -> None:
        self.bar.menu_button.showMenu()

    def offer_hit_dice(self) -> None:
        from flatfoot_ui.party.party_view import PartyView

        party = self.show_view("Party")
        assert isinstance(party, PartyView)
        party.offer_hit_dice()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Move the focus, skipping focus proxies, at which Qt would miss the controls that come before them."""
        start = at = self.focusWidget() or self
        while (at := (at.nextInFocusChain() if forward else at.previousInFocusChain()) or start) is not start:
            stops = at.focusPolicy() & Qt.FocusPolicy.TabFocus and not at.focusProxy()
            if stops and at.isVisible() and at.isEnabled() and at.window() is self:
                self.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
                at.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
                return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle an Esc that nothing nearer to the focus had a use for."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.panel:
            self.panel.keyPressEvent(event)
        else:
            self.view.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the other program delete it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        from flatfoot_ui.creatures.import_window import show_import

        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        show_import(self).take(event.mimeData())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.refresh()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.remember_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.remember_soon()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_panel()
        self.session.keep_newcomer()
        self._remember()
        for widget in (*self.views.values(), *self.tool_windows.values()):
            widget.close()

    def _build_view(self, name: str) -> View:
        """Build Prep or Party, when it is first shown."""
        from flatfoot_ui.party.party_view import PartyView

        if name == "Party":
            return PartyView(self)
        from flatfoot_ui.prep.prep_view import PrepView

        return PrepView(self)

    def _remember(self) -> None:
        """Store the window's look and layout now, since a program that is killed cannot do so at exit."""
        looks = {"theme": theme.mode, "zoom": str(theme.zoom), "geometry": self.saveGeometry()}
        for key, value in {**looks, **self.fight.arrangement()}.items():
            if self.settings.value(key) != value and not (self.panel and key == "fight/pane-width"):
                self.settings.setValue(key, value)

    def _follow(self) -> None:
        self._stood = self.session.fight
        self.retitle()
        self.menus.refresh()

    def _show_the_roll(self) -> None:
        if self.session.waiting and self.view is not self.fight and not self.view.asks:
            self.show_view("Fight")

    def _show_what_changed(self, update: Update) -> None:
        if not update.title:
            self.close_panel()
        elif update.kinds & {CREATURES.kind, ENCOUNTERS.kind}:
            self.show_view("Prep")
        elif self.view is not self.fight and _only_the_fight_shows(self._stood, self.session.fight):
            self.show_view("Fight")


def _only_the_fight_shows(before: Fight, after: Fight) -> bool:
    """Return whether the change can be seen only in the Fight tab. Prep and Party show the characters and rules."""

    def battle(fight: Fight) -> object:
        enemies = {who.id: who for who in fight.combatants.values() if not who.friendly}
        return fight.round, fight.turn, fight.title, fight.waves, enemies

    return before.rules == after.rules and battle(before) != battle(after)
