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

from flatfoot.views.styled_text import Line
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import Typeface, text_width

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
    "dim em": ("dim", 400, True),
    "heading": ("heading", 700, False),
}
HEADING_FONTS: dict[str, tuple[int, int, Typeface]] = {
    "title": (22, 600, "book"),  # of a page
    "heading": (15, 600, "book"),  # the name of a card or a row
    "caption": (15, 700, "caps"),  # of a section
    "side heading": (15, 700, "caps"),  # of a section that stands beside it
    "column": (13, 600, "caps"),  # of a table's column
}


class Heading(QLabel):
    """A heading in the book's font, which follows the zoom. A section's heading has a rule after its text."""

    def __init__(self, role: str) -> None:
        super().__init__()
        self.ruled, self._font = role == "caption", HEADING_FONTS[role]
        theme.changed.connect(self._set_font)
        self._set_font()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.ruled:
            left = theme.width(self.text(), *self._font) + theme.px(10)
            with QPainter(self) as painter:
                painter.fillRect(left, self.height() // 2 + 1, max(0, self.width() - left), 1, theme.color("line"))

    def _set_font(self) -> None:
        self.setFont(theme.font(*self._font))


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Return a label of plain text. Its role is dim, error, note, or a key of HEADING_FONTS."""
    made = Heading(role) if role in HEADING_FONTS else QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def tip(*paragraphs: str) -> str:
    """Return a tooltip that wraps, and shows the paragraphs as plain text."""
    return "".join(f'<p style="white-space: pre-wrap; margin: 2px">{escape(text)}</p>' for text in paragraphs if text)


def field(name: str, hint: str = "", role: str = "") -> QLineEdit:
    """Return a one-line text field. `name` is for screen readers."""
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(hint)
    made.setProperty("role", role)
    return made


def frame(role: str, layout: QLayout | None = None) -> QFrame:
    """Return a frame in the look of its role: bar, pane, side, base, above, card, popup."""
    made = QFrame()
    made.setProperty("role", role)
    if layout:
        made.setLayout(layout)
    return made


def holder(layout: QLayout) -> QWidget:
    """Wrap a layout in a widget, so that it can be hidden or placed as one."""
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

    def __init__(self, size: int = 13, typeface: Typeface = "interface") -> None:
        super().__init__()
        self.line: Line = ()
        self._shorter: tuple[Line, ...] = ()
        self._size, self._typeface = size, typeface
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        theme.changed.connect(self.updateGeometry)

    def text(self) -> str:
        return "".join(words for _, words in self.line)

    def fitting_line(self) -> Line:
        """Return the first wording that has room, or else the last."""
        lines = (self.line, *self._shorter)
        return next((line for line in lines[:-1] if self._width_of(line) <= self.width()), lines[-1])

    def _width_of(self, line: Line) -> int:
        spans = ((words, *SPANS[style][1:]) for style, words in line)
        pixels = theme.px(self._size)
        return sum(text_width(words, pixels, weight, self._typeface, italic) + 1 for words, weight, italic in spans)

    def show_line(self, line: Line, *shorter: Line) -> None:
        """Show the line, or where it has no room, one of its shorter wordings."""
        if line != self.line:
            self.line, self._shorter = line, shorter
            self.setAccessibleName(self.text())
            self.setToolTip(tip(self.text()))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, theme.metrics(self._size, 400, self._typeface).height() + theme.px(2))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw(painter, self.rect(), self.fitting_line())

    def _draw(self, painter: QPainter, box: QRect, line: Line) -> None:
        for style, words in line:
            color, weight, italic = SPANS[style]
            if box.width() > theme.px(8):
                width = painting.text(
                    painter, box, words, color, self._size, weight, typeface=self._typeface, italic=italic
                )
                box.setLeft(box.left() + width)


def _fill(layout: QBoxLayout, items: Iterable[Item], gap: int, margins: Margins) -> None:
    layout.setSpacing(gap)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            stretches = isinstance(item, LineLabel) or (isinstance(item, Heading) and item.ruled)
            layout.addWidget(item, stretches and isinstance(layout, QHBoxLayout))


def literal(text: str) -> str:
    """Escape the ampersands that a menu or a check box would take for mnemonics."""
    return text.replace("&", "&&")
