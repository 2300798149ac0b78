"""Sizes and places top-level windows so that they fit their screen."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QWidget

_TITLE_BAR = QSize(4, 40)  # and the frame; Qt knows their size only once a window is shown


def on_screen(widget: QWidget, width: int, height: int) -> QSize:
    """Return that size for a window, or as much of it as fits the screen that `widget` is on."""
    return QSize(width, height).boundedTo(widget.screen().availableSize() - _TITLE_BAR)


def centered(widget: QWidget, over: QWidget) -> QPoint:
    """Return the position that centers a window on another, and keeps it on that one's screen."""
    box, screen = QRect(QPoint(), widget.size() + _TITLE_BAR), over.screen().availableGeometry()
    box.moveCenter(over.frameGeometry().center())
    box.moveRight(min(box.right(), screen.right()))
    box.moveBottom(min(box.bottom(), screen.bottom()))
    return QPoint(max(box.left(), screen.left()), max(box.top(), screen.top()))
