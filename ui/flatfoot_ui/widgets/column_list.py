"""A plain list with columns."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from flatfoot_ui.keyboard.layouts import is_key
from flatfoot_ui.theme.current import theme

_LEAST = 116  # for the column that stretches


class ColumnList(QTableView):
    """A list with columns. `widths` has 0 for the one that stretches, and the `spare` ones give way to it in turn."""

    spaced = Signal(int)  # Space was pressed on this row
    entered = Signal()
    deleted = Signal()

    def __init__(self, name: str, model: QAbstractItemModel, widths: Sequence[int], spare: Sequence[int] = ()) -> None:
        super().__init__()
        self._widths, self._spare = widths, spare
        self.setModel(model)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setMinimumSectionSize(20)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(widths.index(0), QHeaderView.ResizeMode.Stretch)
        theme.changed.connect(self._fit)
        self._fit()

    @property
    def row(self) -> int:
        return self.currentIndex().row()

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self.model().index(min(max(row, 0), self.model().rowCount() - 1), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.spaced.emit(self.row)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
            super().keyPressEvent(event)
        elif is_key(event, "Delete"):
            self.deleted.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.px(26))
        lacking = theme.px(sum(self._widths) + _LEAST) - self.width()
        for n in self._spare:
            self.setColumnHidden(n, lacking > 0)
            lacking -= theme.px(self._widths[n])
        for n, width in enumerate(self._widths):
            if width:
                self.setColumnWidth(n, theme.px(width))
