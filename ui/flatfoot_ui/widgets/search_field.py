"""Fields that leave undo to the campaign, and one whose arrow keys move through the results of a search."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -8, Qt.Key.Key_PageDown: 8}
_OVERRIDE = QEvent.Type.ShortcutOverride
_HISTORY = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


def claims_undo(event: QEvent) -> bool:
    """Return whether this is Qt asking a field if it would keep the keys of undo or redo for itself."""
    return event.type() == _OVERRIDE and isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY))


class BriefField(QLineEdit):
    """A field for text that is used up once entered. While it is empty, undo and redo go to the campaign."""

    def __init__(self, name: str, hint: str = "", role: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setProperty("role", role)

    def event(self, event: QEvent) -> bool:
        if claims_undo(event) and not self.text():
            return False
        return super().event(event)


class SearchField(BriefField):
    stepped = Signal(int)

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(name, hint, "large")
        self.setTextMargins(theme.px(20), 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            side = self.textMargins().left() * 3 // 4
            left = 0 if self.property("role") == "bare" else side * 2 // 3
            painting.glyph(painter, left, self.height() // 2, "search", "dim", round(side / theme.zoom))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self.stepped.emit(_STEPS[event.key()])
        else:
            super().keyPressEvent(event)
