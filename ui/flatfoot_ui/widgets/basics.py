"""Labels, fields and layouts. Users' text goes through these as text, never as markup."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from flatfoot.fight.rolls import Line
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme

Item = QWidget | QLayout | None  # None stretches
Margins = int | tuple[int, int, int, int]

# The color, weight and slant of each style of a log line.
SPANS = {
    "": ("dim", 400, False),
    "plain": ("text", 400, False),
    "strong": ("text", 700, False),
    "em": ("text", 400, True),
    "dim strong": ("dim", 700, False),
    "accent": ("turn", 700, False),
    "danger": ("danger", 700, False),
    "error": ("danger", 400, False),
}


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles: caption, title, heading, dim, error."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text.upper() if role == "caption" else text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def tip(*paragraphs: str) -> str:
    """A tooltip that wraps, and shows these as plain text."""
    return "".join(f'<p style="white-space: pre-wrap; margin: 2px">{escape(text)}</p>' for text in paragraphs if text)


def field(name: str, hint: str = "", role: str = "") -> QLineEdit:
    """`name` is for screen readers."""
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(hint)
    made.setProperty("role", role)
    return made


def frame(role: str, layout: QLayout | None = None) -> QFrame:
    """Roles: bar, pane, side, base, above, card, popup, question, ask."""
    made = QFrame()
    made.setProperty("role", role)
    if layout:
        made.setLayout(layout)
    return made


def holder(layout: QLayout) -> QWidget:
    """So that a layout can be hidden or placed as one widget."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def row(*items: Item, gap: int = 8, margins: Margins = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, gap, margins)
    return layout


def column(*items: Item, gap: int = 8, margins: Margins = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, gap, margins)
    return layout


def scrolling(layout: QLayout, role: str = "pane") -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(role, layout))
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


class ErrorLabel(QLabel):
    """A refusal, shown where it was caused. With none it takes no room."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.hide()
        self.setProperty("role", "error")

    def say(self, refusal: str) -> None:
        self.setText(refusal)
        self.setVisible(bool(refusal))


class LineLabel(QWidget):
    """One styled line that is cut short instead of asking for room, so changing it moves nothing else."""

    def __init__(self, size: int = 13) -> None:
        super().__init__()
        self.line: Line = ()
        self._size = size
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        theme.changed.connect(self.updateGeometry)

    def text(self) -> str:
        return "".join(words for _, words in self.line)

    def show_line(self, line: Line) -> None:
        if line != self.line:
            self.line = line
            self.setAccessibleName(self.text())
            self.setToolTip(tip(self.text()))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, theme.metrics(self._size).height() + theme.px(2))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw(painter, self.rect(), self.line)

    def _draw(self, painter: QPainter, box: QRect, line: Line) -> None:
        for style, words in line:
            color, weight, italic = SPANS[style]
            if box.width() > theme.px(8):
                box.setLeft(box.left() + painting.text(painter, box, words, color, self._size, weight, italic=italic))


def _fill(layout: QBoxLayout, items: Iterable[Item], gap: int, margins: Margins) -> None:
    layout.setSpacing(gap)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, isinstance(item, LineLabel) and isinstance(layout, QHBoxLayout))


def literal(text: str) -> str:
    """For a menu or a check box, where an ampersand would mark a mnemonic."""
    return text.replace("&", "&&")
