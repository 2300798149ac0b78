"""The program as the system sees it: its name, its keyboard, and the files that Finder hands it."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from flatfoot_ui.keyboard.layouts import LayoutFilter


class OpenRequests:
    """macOS names a double-clicked file in an event, which may come before there is a window."""

    def __init__(self) -> None:
        self._early: Path | None = None
        self._open: Callable[[Path], object] | None = None

    def take(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return False
        if self._open:
            self._open(Path(event.file()))
        else:
            self._early = Path(event.file())
        return True

    def send_to(self, open_file: Callable[[Path], object]) -> None:
        self._open = open_file
        if self._early:
            open_file(self._early)


class Application(QApplication):
    def __init__(self) -> None:
        self.open_requests = OpenRequests()
        super().__init__([*sys.argv[:1], "-style", "Fusion"])
        self.setApplicationName("Flatfoot")
        self.setDesktopFileName("flatfoot")
        self.focusWindowChanged.connect(LayoutFilter(self).watch)

    def event(self, event: QEvent) -> bool:
        return self.open_requests.take(event) or super().event(event)
