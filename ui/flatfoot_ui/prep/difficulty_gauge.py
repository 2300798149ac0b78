"""Difficulty by the book: its band, its figures, and a pointer over the bands."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from flatfoot.encounters.difficulty import Difficulty
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, label, row, tip

_SIZE, _GAP = 13, 8
_BUDGET_COLORS = ("healthy", "warning", "danger")
_COLORS = {"2014": ("edge", "healthy", "yellow", "warning", "danger"), "2024": _BUDGET_COLORS, "bx": _BUDGET_COLORS}
_CAPTIONS = {"2014": "By the 2014 book", "2024": "By the 2024 book", "bx": "By hit dice"}
_SOURCES = {
    "2014": "2014's XP thresholds for each character present, against each wave's XP times a multiplier for numbers.",
    "2024": "SRD 5.2's XP budget for each character present, against the enemies of every wave.",
    "bx": "Hit dice against the party's levels: up to half is low, up to as many moderate, up to half more high.",
}


def _position(rated: Difficulty) -> float:
    """Return the pointer's place in bands from the left. The last band is drawn up to twice its start."""
    edges = (0, *rated.limits, 2 * rated.limits[-1])
    start, end = edges[rated.rank], edges[rated.rank + 1]
    return rated.rank + min(1, (rated.rated - start) / (end - start))


class _Scale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rated = Difficulty("2014")
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(40))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        rated, px = self.rated, theme.px
        if not rated.limits:
            return
        colors = _COLORS[rated.method]
        width = self.width() / len(colors)
        with QPainter(self) as painter:
            for n, color in enumerate(colors):
                left = round(n * width)
                painting.block(painter, QRect(left, px(12), round(width) - 2, px(7)), color, 2)
                room = QRect(left + round(width / 2) - px(40), px(23), px(80), px(16))
                painting.text(painter, room, rated.bands[n], "dim", 11, align=painting.CENTER)
            x = min(max(round(width * _position(rated)), px(5)), self.width() - px(6))
            painter.setPen(painting.NO_PEN)
            painter.setBrush(theme.color("text"))
            painter.drawPolygon([QPoint(x - px(5), 0), QPoint(x + px(5), 0), QPoint(x, px(9))])


class DifficultyGauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.line, self._scale, self.remarks = LineLabel(_SIZE, "book"), _Scale(), label("", "dim", wrap=True)
        self.remarks.setMinimumWidth(1)
        self.second_line = LineLabel(13)  # takes the figures when they do not fit beside the band
        self._caption = label("By the book", "side heading")
        head = row(self._caption, self.line, gap=_GAP)
        self.setLayout(column(head, self.second_line, self._scale, self.remarks, gap=1, margins=(0, 3, 0, 0)))
        theme.changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def show_difficulty(self, rated: Difficulty) -> None:
        self._scale.rated = rated
        self._caption.setText(_CAPTIONS[rated.method])
        self._fit()
        self._scale.setAccessibleName(rated.limits_text)
        self._scale.setToolTip(tip(_SOURCES[rated.method], f"For this party: {rated.limits_text}."))
        self._scale.setVisible(bool(rated.limits))
        self._scale.update()
        remarks = rated.remarks if rated.limits else ("The difficulty needs characters with levels.",)
        self.remarks.setText(" ".join(remarks))
        self.remarks.setVisible(bool(remarks))

    def _fit(self) -> None:
        band, figures = self._scale.rated.band.capitalize(), self._scale.rated.text
        wide = theme.width(band, _SIZE, 700, "book") + theme.width(f" · {figures}", _SIZE, 400, "book")
        apart = wide + theme.px(4) > self.width() - self._caption.sizeHint().width() - _GAP
        beside = "" if apart else f" · {figures}" if band else figures
        self.line.show_line((("heading", band), ("", beside)))
        self.second_line.show_line((("", figures),))
        self.second_line.setVisible(apart)
