"""Laying out columns: rows that are reused, words that give way, and the order of Tab."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QScrollArea, QSizePolicy, QWidget

from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import Typeface
from flatfoot_ui.widgets.buttons import Button

Shown = TypeVar("Shown", bound=QWidget)


class Ruled(QWidget):
    """A row with a line above it. It fits itself to the width that it is given."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, theme.color("line"))


def breadth(widgets: Iterable[QWidget], gap: int) -> int:
    """Return the width that the widgets that are not hidden need, side by side."""
    return sum(widget.sizeHint().width() + gap for widget in widgets if not widget.isHidden()) - gap


def shorten(line: Sequence[QWidget], gap: int, room: int, wordings: dict[Button, tuple[str, str]]) -> None:
    """Gives each button its long wording, and then one after another the short one, until the line fits."""
    for button, (long, _) in wordings.items():
        button.setText(long)
    for button, (_, short) in wordings.items():
        if breadth(line, gap) > room:
            button.setText(short)


def wrapped(text: str, room: int, size: int, weight: int = 400, typeface: Typeface = "interface") -> list[str]:
    """Return the text as one line, or as two of which the first fits."""
    first = text
    while " " in first and theme.width(first, size, weight, typeface) > room:
        first = first.rpartition(" ")[0]
    return [text] if first == text else [first, text[len(first) + 1 :]]


def fit(layout: QBoxLayout, rows: list[Shown], count: int, make: Callable[[int], Shown]) -> list[Shown]:
    """Show and return the first `count` rows. The rest are only hidden, so no edit deletes the control that made it."""
    while len(rows) < count:
        rows.append(make(len(rows)))
        layout.addWidget(rows[-1])
    for n, widget in enumerate(rows):
        widget.setVisible(n < count)
    return rows[:count]


def chain(layout: QLayout, first: QWidget | None = None, last: QWidget | None = None) -> None:
    """Makes Tab follow the layout, whenever its widgets were made."""
    stops = sorted(_focusable(layout), key=lambda widget: widget is last)
    for one, following in pairwise([first, *stops] if first else stops):
        QWidget.setTabOrder(one, following)


def _focusable(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        widget = item.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        elif isinstance(widget, QScrollArea) and (page := widget.widget()) and (held := page.layout()):
            yield from _focusable(held)
        elif (inner := widget.layout() if widget else item.layout()) is not None:
            yield from _focusable(inner)
