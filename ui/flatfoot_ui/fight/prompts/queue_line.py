"""The line of the prompt that names what else waits. A click on one goes to it."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from flatfoot.views.text_direction import isolated
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import tip

SIZE = 12
NARROWEST = 190  # of an entry, before the rest are only counted
MOST_IN_TOOLTIP = 20


class QueueLine(QWidget):
    chosen = Signal(int)  # a place in the queue, from 1

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[int, str]] = []  # each with its place in the queue
        self.boxes: list[QRect] = []  # of those that fit
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_entries(self, entries: list[tuple[int, str]]) -> None:
        self.entries = entries
        lines = [f"{place}. {isolated(words)}" for place, words in entries[:MOST_IN_TOOLTIP]]
        self.setAccessibleName(" ".join(["Then", *lines]))
        self.setToolTip(tip(*lines))
        self.setVisible(bool(entries))

    def fit(self, width: int) -> None:
        """Share the width out. A short entry leaves its room to the others."""
        self.setFixedHeight(theme.px(19))
        left = theme.width("Then", SIZE) + theme.px(22)
        shown = self.entries[: max((width - left) // theme.px(NARROWEST), 1)]
        room = width - left - theme.width(self._more(len(shown)), SIZE)
        widths = [theme.width(f"{place}  {words}", SIZE) + theme.px(20) for place, words in shown]
        for done, n in enumerate(sorted(range(len(shown)), key=widths.__getitem__)):
            widths[n] = min(widths[n], room // (len(shown) - done))
            room -= widths[n]
        self.boxes = [QRect(left + sum(widths[:n]), 1, one, self.height()) for n, one in enumerate(widths)]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painting.text(painter, self.rect().adjusted(theme.px(8), 1, 0, 1), "Then", "dim", SIZE)
            for (place, words), box in zip(self.entries, self.boxes, strict=False):
                taken = painting.text(painter, box, str(place), "effect", SIZE, 700) + theme.px(6)
                painting.text(painter, box.adjusted(taken, 0, -theme.px(10), 0), isolated(words), "dim", SIZE)
            if self.boxes:
                rest = self.rect().adjusted(self.boxes[-1].right(), 1, 0, 1)
                painting.text(painter, rest, self._more(len(self.boxes)), "dim", SIZE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click past the last that fits goes to the first of the rest."""
        n = sum(box.right() < event.position().x() for box in self.boxes)
        if n < len(self.entries):
            self.chosen.emit(self.entries[n][0])

    def _more(self, shown: int) -> str:
        return f"and {len(self.entries) - shown} more " if shown < len(self.entries) else ""
