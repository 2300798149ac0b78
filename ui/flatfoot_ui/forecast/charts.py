"""Painted figures. Each also holds its content as text, for screen readers and tooltips."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QEvent, QPoint, QRect
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.painting import CENTER, RIGHT
from flatfoot_ui.widgets.basics import tip


class ChartFigure(NamedTuple):
    text: str
    meaning: str
    color: str = "text"

    def __str__(self) -> str:
        return f"{self.meaning}: {self.text}"


class ChartBar(NamedTuple):
    label: str
    shares: tuple[float, ...]  # with two, the first is what the second is compared against
    said: str
    color: str = "character"

    def __str__(self) -> str:
        return self.said


class ChartRow(NamedTuple):
    name: str
    share: float | None
    text: str
    cells: tuple[str, ...]
    color: str = "heading"
    strong: bool = False

    def __str__(self) -> str:
        return f"{self.name}: {', '.join(filter(None, (self.text, *self.cells)))}"


T = TypeVar("T", ChartFigure, ChartBar, ChartRow)


class Chart(QWidget, Generic[T]):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.items: tuple[T, ...] = ()
        self.setAccessibleName(name)
        theme.changed.connect(self._fit)
        self._fit()

    def show_items(self, items: Sequence[T]) -> None:
        self.items = tuple(items)
        self.setAccessibleDescription(". ".join(map(str, items)))
        self._fit()
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self.items:
            n = min(int(self._along(event.pos()) * len(self.items)), len(self.items) - 1)
            QToolTip.showText(event.globalPos(), tip(str(self.items[n])), self)
            return True
        return super().event(event)

    def _along(self, point: QPoint) -> float:
        return point.x() / self.width()

    def _tall(self) -> int:
        return 50

    def _fit(self) -> None:
        self.setFixedHeight(theme.px(self._tall()))


class FigureChart(Chart[ChartFigure]):
    """A few large numbers, each over its meaning. Where they cannot stand side by side, each has a line."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for item, (size, number, meaning) in zip(self.items, self.places(), strict=True):
                painting.text(painter, number, item.text, item.color, size, 600, typeface="book")
                painting.text(painter, meaning, item.meaning, "dim", 12)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def places(self) -> list[tuple[int, QRect, QRect]]:
        """Return each figure's font size, its box and its meaning's box."""
        if beside := self._side_by_side():
            return beside
        left = max((theme.width(item.meaning, 12) for item in self.items), default=0) + theme.px(10)
        line = self.height() // max(1, len(self.items))
        tops = (n * line for n in range(len(self.items)))
        return [(14, QRect(left, y, self.width() - left, line), QRect(0, y, left, line)) for y in tops]

    def _tall(self) -> int:
        return 50 if self._side_by_side() or not self.items else 19 * len(self.items)

    def _side_by_side(self) -> list[tuple[int, QRect, QRect]]:
        """Return the places in one row, in the largest font that fits. If none does, there are none."""
        items, small, high = self.items, theme.metrics(12).horizontalAdvance, theme.px(33)
        for size in (25, 22, 19, 16, 14):
            large = theme.metrics(size, 600, "book").horizontalAdvance
            widths = [max(large(item.text), small(item.meaning)) + 1 for item in items]
            if (gap := (self.width() - sum(widths)) // max(1, len(widths) - 1)) >= theme.px(12):
                gap = min(gap, theme.px(56))
                lefts = accumulate((width + gap for width in widths), initial=0)
                boxes = zip(lefts, widths, strict=False)
                top = max(0, high - theme.metrics(size).height())
                return [
                    (size, QRect(x, top, wide, high - top), QRect(x, high, wide, theme.px(15))) for x, wide in boxes
                ]
        return []


class BarChart(Chart[ChartBar]):
    def __init__(self, name: str, height: int = 92) -> None:
        self._height = height
        super().__init__(name)

    def _tall(self) -> int:
        return self._height

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.items:
            return
        slot, floor = self.width() / len(self.items), self.height() - theme.px(17)
        most = max(share for bar in self.items for share in bar.shares) or 1
        widest = max(theme.width(bar.label, 11) for bar in self.items)
        every = ceil((widest + theme.px(6)) / slot)
        with QPainter(self) as painter:
            painter.fillRect(0, floor, self.width(), 1, theme.color("line"))
            for n, bar in enumerate(self.items):
                left, width = round(n * slot), max(1, int((slot - min(4, slot / 4)) / len(bar.shares)))
                for k, share in enumerate(bar.shares):
                    high = max(round(floor * share / most), 2 * (share > 0))
                    color = bar.color if k == len(bar.shares) - 1 else "edge"
                    painting.block(painter, QRect(left + k * width, floor - high, width, high), color, 2)
                if n % every == 0:
                    x = min(max(left + (width * len(bar.shares) - widest) // 2, 0), self.width() - widest - 1)
                    box = QRect(x, floor + 2, widest + 1, theme.px(15))
                    painting.text(painter, box, bar.label, "dim", 11, align=CENTER)


class RowChart(Chart[ChartRow]):
    """A name, a bar and a figure, over a line of lesser figures that keep to columns."""

    def _along(self, point: QPoint) -> float:
        return point.y() / self.height()

    def _tall(self) -> int:
        return (39 if any(row.cells for row in self.items) else 24) * len(self.items)

    def paintEvent(self, event: QPaintEvent) -> None:
        rows, gap, line = self.items, theme.px(10), theme.px(19)
        if not rows:
            return
        wide, small = theme.metrics(13, 700).horizontalAdvance, theme.metrics(11).horizontalAdvance
        figure = max(wide(row.text) for row in rows) + 1
        name = min(max(wide(row.name) for row in rows), (self.width() - figure) * 3 // 5)
        tabled = [row.cells for row in rows if len(row.cells) > 1]
        edges = [0, *accumulate(max(map(small, cells)) + gap for cells in zip(*tabled, strict=False))]
        whole = sum(edge - gap <= self.width() for edge in edges[1:])  # the tooltip has the columns that do not fit
        with QPainter(self) as painter:
            for n, row in enumerate(rows):
                top, ink = n * self.height() // len(rows), "heading" if row.strong else "text"
                painting.text(painter, QRect(0, top, name + 1, line), row.name, ink, 13, 700 if row.strong else 400)
                painting.text(painter, QRect(0, top, self.width(), line), row.text, "text", 13, 600, RIGHT)
                if row.share is not None:
                    box = QRect(name + gap, top + theme.px(7), self.width() - name - figure - 2 * gap, theme.px(6))
                    painting.bar(painter, box, row.share * (row.share >= 0.005), row.color)
                for cell, x in zip(row.cells[: max(1, whole)], edges, strict=False):
                    painting.text(painter, QRect(x, top + line, self.width() - x, theme.px(14)), cell, "dim", 11)


def binned(spreads: Sequence[Mapping[int, float]], first: int, most: int) -> list[tuple[range, tuple[float, ...]]]:
    """Return at most `most` bins of one width, from `first` up. The last takes the long thin tail too."""
    last = first
    for spread in spreads:
        tail = accumulate(spread[n] for n in sorted(spread, reverse=True))
        reached = (n for n, beyond in zip(sorted(spread, reverse=True), tail, strict=True) if beyond > 0.004)
        last = max(last, next(reached, first))
    width, end = ceil((last - first + 1) / most), max(last, *(max(spread, default=first) for spread in spreads))
    starts = range(first, last + 1, width)
    sums = [[0.0] * len(spreads) for _ in starts]
    for k, spread in enumerate(spreads):
        for n, share in spread.items():
            if n >= first:
                sums[min((n - first) // width, len(starts) - 1)][k] += share
    stops = [*starts[1:], end + 1]
    return [(range(start, stop), tuple(shares)) for start, stop, shares in zip(starts, stops, sums, strict=True)]


def span_text(span: range) -> str:
    return f"{span[0]}" + f" to {span[-1]}" * (len(span) > 1)
