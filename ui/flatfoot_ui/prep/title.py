"""The open encounter's name: a heading until it is clicked, and then a field."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from flatfoot.rules.creatures.creature import MAX_NAME
from flatfoot_ui import painting
from flatfoot_ui.controls import ClickSelects, UndoPass, show_text
from flatfoot_ui.prep.bench import UNNAMED, Bench
from flatfoot_ui.theme import theme
from flatfoot_ui.widgets import tip

_SIZES = (18, 16, 14)
_INSET, _PENCIL = 9, 14


class Title(QLineEdit):
    def __init__(self, bench: Bench) -> None:
        super().__init__(maxLength=MAX_NAME)
        self._bench, self._size = bench, _SIZES[0]
        self.setAccessibleName("Name of the encounter")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        UndoPass(self)
        ClickSelects(self, UNNAMED)
        self.editingFinished.connect(self._store)
        bench.settling.connect(self._store)
        bench.changed.connect(self._follow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            super().paintEvent(event)
        elif self.text():
            box = self.rect().adjusted(theme.px(_INSET), 0, 0, 0)
            with QPainter(self) as painter:
                if self.underMouse():
                    painting.block(painter, self.rect(), "field", 6, "edge")
                x = box.x() + painting.text(painter, box, self.text(), "text", self._size, 700) + theme.px(_INSET)
                if x + theme.px(_PENCIL + 2) <= self.width():
                    painting.glyph(painter, x, self.height() // 2, "pencil", "dim", _PENCIL)

    def _follow(self) -> None:
        encounter = self._bench.encounter
        show_text(self, encounter.name if encounter else "")
        self.setEnabled(encounter is not None)
        self.setToolTip(tip(self.text(), "Click to rename it."))
        self._fit()

    def _fit(self) -> None:
        room = self.width() - 2 * theme.px(_INSET)
        self._size = next((size for size in _SIZES if theme.width(self.text(), size, 700) <= room), _SIZES[-1])
        self.setFont(theme.font(self._size, 700))
        self.setFixedHeight(theme.px(30))

    def _store(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._bench.rename(self.text())
            self._follow()
