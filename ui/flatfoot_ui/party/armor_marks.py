"""Armor marks as boxes to click."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from flatfoot.rules.armor.wear import Wear
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

MOST_BOXES = 40


class MarkBox(Button):
    def __init__(self, number: int, clicked: Callable[[], object]) -> None:
        super().__init__("", clicked, name=f"Mark {number}", checkable=True)

    def nextCheckState(self) -> None:
        """Leave the box as it is on a click: it is filled once the campaign has the mark."""

    def sizeHint(self) -> QSize:
        return QSize(theme.px(32), theme.px(32))

    def paintEvent(self, event: QPaintEvent) -> None:
        edge = "text" if self.underMouse() or self.isChecked() else "dim"
        if self.hasFocus():
            edge = "character"
        with QPainter(self) as painter:
            painting.block(painter, self.rect(), "text" if self.isChecked() else "field", 4, edge)
            if self.isChecked():
                painting.glyph(painter, theme.px(7), self.height() // 2, "x", "page", 18)


class ArmorMarks(QWidget):
    """A click fills the boxes up to that one. On the last that is filled, it clears it."""

    moved = Signal(int)  # marks to add, or below 0 to take off

    def __init__(self) -> None:
        super().__init__()
        self._marks = 0
        self.boxes = [MarkBox(n, partial(self._click, n)) for n in range(1, MOST_BOXES + 1)]
        self.setLayout(FlowLayout(*self.boxes))

    def show_wear(self, wear: Wear) -> None:
        self._marks = wear.marks
        for n, box in enumerate(self.boxes):
            box.setVisible(wear.left and n < wear.limit <= MOST_BOXES)
            box.setChecked(n < wear.marks)

    def _click(self, number: int) -> None:
        self.moved.emit(number - self._marks or -1)
