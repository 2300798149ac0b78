"""The second window, for a TV or a projector."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QMoveEvent,
    QResizeEvent,
    QScreen,
    QShowEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from flatfoot.rules.refusal import Refusal
from flatfoot.views.player_view import player_view
from flatfoot_ui.keyboard.layouts import is_key
from flatfoot_ui.players.backdrop import BACKDROP_PIXELS
from flatfoot_ui.players.phone_host import HEALTH, phone_host
from flatfoot_ui.players.player_board import PlayerBoard
from flatfoot_ui.players.recent_hit import RecentHit
from flatfoot_ui.players.wear_banner import RecentWear
from flatfoot_ui.shell import file_dialogs
from flatfoot_ui.shell.window_context import AT_REST, WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.tokens.picture_file import SUFFIXES, image_from_file, image_in, offers_picture
from flatfoot_ui.widgets.basics import column, frame, label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.window_placement import centered, on_screen

DELAY = 30  # ms: after the GM's frame
_GONE = "The players' display is gone. Their screen comes back when it does."
WAS_OPEN = "players/open"  # a setting that closing it removes, so one found at launch means that the program died


class PlayerScreen(QWidget):
    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        session, settings = window.session, window.settings
        self._window, self._session, self._settings = window, session, settings
        self._displays: list[QScreen] = []
        self._filling: QScreen | None = None
        self._unplugged = ""  # the display to go back to when it returns
        self.setWindowTitle("Players – Flatfoot")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.board, self.display, self.health = (
            PlayerBoard(),
            DropDown("Display"),
            DropDown("Monsters' health", HEALTH.values()),
        )
        self._phones = phone_host(window)
        self.health.setCurrentText(HEALTH[self._phones.health])
        self.look = Button("", look="flat", icon="image", name="Backdrop and movement")
        self.look.setMenu(self._look_menu())
        self.phones = Button(
            "", window.menus.actions["phones"].trigger, look="flat", icon="qr-code", name="Invite phones"
        )
        self.setAcceptDrops(True)
        self.full = Button("Full screen", self.flip, look="primary", key="F11")
        self.display.setMinimumContentsLength(14)
        self.health.setMinimumContentsLength(9)
        tools = row(
            label("Monsters' health", "dim"),
            self.health,
            self.look,
            self.phones,
            None,
            label("Display", "dim"),
            margins=(14, 8, 14, 8),
        )
        tools.addWidget(self.display)
        tools.addWidget(self.full)
        self.tools = frame("bar", tools)
        theme.style(self.tools)
        layout = column(self.tools, gap=0)
        layout.addWidget(self.board, 1)
        self.setLayout(layout)
        # Only Tab gives the lists the focus. A key meant for the fight must not show the players more.
        for choice in (self.health, self.display):
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.board.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.resize(on_screen(window, max(960, self.minimumSizeHint().width()), 600))
        self.move(centered(self, window))
        self._later = QTimer(self, singleShot=True, interval=DELAY)
        self._later.timeout.connect(self.catch_up)
        self._at_rest = QTimer(self, singleShot=True, interval=AT_REST)
        self._at_rest.timeout.connect(self._remember)
        self.health.activated.connect(self._choose_health)
        self.display.activated.connect(self._move_over)
        session.changed.connect(self._follow)
        self._phones.changed.connect(self._follow)
        self.wear, self.last = RecentWear(session, self), RecentHit(session, self)
        self.wear.changed.connect(self._follow)
        self.last.changed.connect(self._follow)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenAdded.connect(self.plugged)
        app.screenRemoved.connect(self.unplugged)
        self._list_displays()

    def catch_up(self) -> None:
        session, health = self._session, self._phones.health
        self.health.setCurrentText(HEALTH[health])
        self.board.show_link(self._phones.join_link)
        self.board.show_view(player_view(session.fight, health, self.wear.lost, session.library, self.last.hit))

    def flip(self) -> None:
        """Go to full screen on the chosen display, or back to a window."""
        self._unplugged = ""
        if self.isFullScreen():
            self._filling = None
            self.showNormal()
        else:
            self._move_over()
            self._filling = self._displays[self.display.currentIndex()]
            self.showFullScreen()
            self.hand_back()

    def come_back(self) -> None:
        """Reopen as it was when the program died. A display that is not there is waited for."""
        full = self._settings.value(WAS_OPEN) == "full"
        self.restoreGeometry(self._window.remembered("players/geometry"))
        if not full:
            self.show()
            return
        self._unplugged = str(self._settings.value("players/display"))
        for display in self._displays:
            self.plugged(display)
        if self.isHidden():
            self._session.told.emit(_GONE, False)

    def hand_back(self) -> None:
        """Give the keys to the GM's window, unless this one covers it and Esc has to lead out."""
        covers = self.isFullScreen() and self.screen() is self._window.screen()
        (self if covers else self._window).activateWindow()

    def plugged(self, display: QScreen) -> None:
        self._list_displays()
        if display.name() == self._unplugged and self.isHidden():
            self.display.setCurrentIndex(self._displays.index(display))
            self.flip()

    def unplugged(self, display: QScreen) -> None:
        """Hide if this is the display that it fills. The system would move it onto the GM's, and cover the fight."""
        if display is self._filling:
            self._filling, self._unplugged = None, display.name()
            self.hide()
            self.setWindowState(Qt.WindowState.WindowNoState)
            self._session.told.emit(_GONE, False)
        self._list_displays()

    def showEvent(self, event: QShowEvent) -> None:
        self.board.setFocus()
        self.catch_up()
        self._remember()

    def moveEvent(self, event: QMoveEvent) -> None:
        self._at_rest.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._at_rest.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._filling, self._unplugged = None, ""
        self.setWindowState(Qt.WindowState.WindowNoState)
        self._settings.remove(WAS_OPEN)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self.tools.setVisible(not self.isFullScreen())
            self.board.setCursor(Qt.CursorShape.BlankCursor if self.isFullScreen() else Qt.CursorShape.ArrowCursor)
            self._remember()
        elif event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.board.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_key(event, "F11") or (event.key() == Qt.Key.Key_Escape and self.isFullScreen()):
            self.flip()
        elif is_key(event, "F8"):
            self.close()
        elif event.key() == Qt.Key.Key_Space:
            self._window.menus.actions["next"].trigger()
            self.hand_back()
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.flip()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if offers_picture(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the other program delete it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._set_backdrop(lambda: image_in(event.mimeData(), BACKDROP_PIXELS))

    def _look_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Choose a backdrop…", self._choose_backdrop)
        remove = menu.addAction("Remove the backdrop", lambda: self._set_backdrop(None))
        menu.aboutToShow.connect(lambda: remove.setEnabled(bool(self.board.backdrop)))
        self.movement = menu.addAction("Movement")
        self.movement.setCheckable(True)
        self.board.moves = self._phones.moves
        self.movement.setChecked(self.board.moves)
        self.movement.toggled.connect(self._allow_movement)
        theme.style(menu)
        return menu

    def _allow_movement(self, on: bool) -> None:
        self.board.moves = on
        self._phones.allow_movement(on)

    def _choose_backdrop(self) -> None:
        """The chooser opens on the GM's window, so that the players do not see the GM's files."""
        kinds = f"Pictures ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
        name, _ = file_dialogs.chooser().getOpenFileName(self._window, "Choose a backdrop", str(Path.home()), kinds)
        if name:
            self._set_backdrop(lambda: image_from_file(Path(name), BACKDROP_PIXELS))

    def _set_backdrop(self, read: Callable[[], QImage] | None) -> None:
        try:
            if read:
                self.board.backdrop.keep(read())
            else:
                self.board.backdrop.remove()
        except Refusal as refusal:
            self._session.told.emit(str(refusal), True)
        self.board.update()
        self._phones.share_look()

    def _remember(self) -> None:
        if self.isVisible():
            self._settings.setValue(WAS_OPEN, "full" if self.isFullScreen() else "window")
            if not self.isFullScreen():
                self._settings.setValue("players/geometry", self.saveGeometry())

    def _follow(self) -> None:
        if self.isVisible():
            self._later.start()

    def _choose_health(self, n: int) -> None:
        self._phones.show_health(list(HEALTH)[n])
        self.catch_up()

    def _list_displays(self) -> None:
        """List the displays, and choose the one that was last used, or else one that is not the main one."""
        self._displays, main = QGuiApplication.screens(), QGuiApplication.primaryScreen()
        self.display.clear()
        for n, display in enumerate(self._displays, 1):
            self.display.addItem(f"{display.name() or n}, {display.size().width()} × {display.size().height()}")
        last = self._settings.value("players/display")
        ranks = [(display.name() == last and display is not main, display is not main) for display in self._displays]
        self.display.setCurrentIndex(ranks.index(max(ranks)) if ranks else -1)

    def _move_over(self) -> None:
        display = self._displays[self.display.currentIndex()]
        self._settings.setValue("players/display", display.name())
        if display is not self.screen():
            self.setScreen(display)
            self.move(display.availableGeometry().center() - self.rect().center())


def screen_of(window: WindowContext) -> PlayerScreen:
    screen = window.tool_windows.get("players")
    if not isinstance(screen, PlayerScreen):
        screen = window.tool_windows["players"] = PlayerScreen(window)
    return screen


def show_players(window: WindowContext) -> PlayerScreen:
    screen = screen_of(window)
    screen.setWindowState(screen.windowState() & ~Qt.WindowState.WindowMinimized)
    screen.show()
    screen.raise_()
    return screen


def fill_display(window: WindowContext) -> None:
    screen = show_players(window)
    screen.flip()
    screen.hand_back()


def bring_back(window: WindowContext) -> None:
    if window.settings.contains(WAS_OPEN) and "players" not in window.tool_windows:
        screen_of(window).come_back()
