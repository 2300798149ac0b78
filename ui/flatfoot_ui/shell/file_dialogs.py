"""The system's file choosers, for campaigns."""

import os
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QIcon
from PySide6.QtWidgets import QApplication, QFileDialog, QToolButton, QWidget

from flatfoot.storage.paths import SUFFIX, unused
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.icons import pixmap

_FILTER = f"Flatfoot campaigns (*{SUFFIX});;All files (*)"
_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def chooser() -> type[QFileDialog]:
    """Return the file chooser, to be opened at once. Where the system has none, Qt's own gets the theme's look."""
    QTimer.singleShot(0, _style_dialog)
    return QFileDialog


def _style_dialog() -> None:
    if dialog := QApplication.activeModalWidget():
        theme.style(dialog)
        for name, icon in _ARROWS.items():
            if button := dialog.findChild(QToolButton, name):
                button.setIcon(QIcon(pixmap(icon, theme.colors.text, 16, dialog.devicePixelRatio())))


def to_open(parent: QWidget, folder: Path) -> Path | None:
    name, _ = chooser().getOpenFileName(parent, "Open a campaign", str(folder), _FILTER)
    return Path(name) if name else None


def to_write(parent: QWidget, title: str, suggested: Path) -> Path | None:
    name, _ = chooser().getSaveFileName(parent, title, str(suggested), _FILTER)
    if not name:
        return None
    # The chooser asked about replacing the name as typed, not the one with the suffix.
    return Path(name) if name.endswith(SUFFIX) else unused(Path(name).parent, Path(name).name)


def folder(parent: QWidget, start: Path) -> Path | None:
    name = chooser().getExistingDirectory(parent, "Keep the campaign in", str(start))
    return Path(name) if name else None


def writable(*folders: Path) -> Path:
    """Return the first of these folders that takes new files, or else the user's own."""
    return next((path for path in folders if os.access(path, os.W_OK)), Path.home())


def reveal(path: Path) -> bool:
    return QDesktopServices.openUrl(QUrl.fromLocalFile(path))
