"""A window of its own, for jobs that need more room than a panel has."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import ErrorLabel
from flatfoot_ui.widgets.window_placement import centered, on_screen


class ToolWindow(QFrame):
    """A second window that blocks nothing, and replaces the one before it under `key`. Esc closes it."""

    lasting = False  # closing only hides it

    def __init__(self, window: WindowContext, key: str, width: int, height: int) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.main, self.session, self._key = window, window.session, key
        self.error = ErrorLabel()
        self.setProperty("role", "pane")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, not self.lasting)
        self.addActions([window.menus.actions[name] for name in ("undo", "redo", "zoom-in", "zoom-out", "zoom-reset")])
        theme.style(self)
        self.resize(on_screen(window, theme.px(width), theme.px(height)))
        self.move(centered(self, window))
        if key in window.tool_windows:
            window.tool_windows[key].close()
        window.tool_windows[key] = self

    def bring_up(self, focus: QWidget) -> None:
        self.showNormal() if self.isMinimized() else self.show()
        self.raise_()
        self.activateWindow()
        focus.setFocus()

    def complain(self, refusal: str) -> None:
        self.error.say(refusal)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.main.tool_windows.get(self._key) is self and not self.lasting:
            del self.main.tool_windows[self._key]
        if self.isActiveWindow():
            self.main.activateWindow()
