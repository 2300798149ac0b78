"""Selecting the grid's rows, by the mouse alone or by keys alone. The selection lasts through every change."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView

from flatfoot.fight.state import Fight
from flatfoot_ui.fight.grid.grid_model import NAME, STATUS, FightModel

_SELECT = QItemSelectionModel.SelectionFlag


class RowSelection(QTableView):
    rows: FightModel
    picked = Signal()  # the selection changed

    def __init__(self, fight: Fight) -> None:
        super().__init__()
        self.rows = FightModel(fight)
        self._picked: tuple[int, ...] = ()
        self._selected_rows: set[int] = set()
        self._cursor = -1  # the row that Ctrl and the arrows have reached

    def selected(self) -> tuple[int, ...]:
        """Return the selected ids, in the order of picking. A row of copies counts as those of them who stand."""
        return self._picked

    def select(self, *ids: int) -> None:
        places = {who.id: n for n, members in enumerate(self.rows.rows) for who in members}
        rows, chosen = [places[who] for who in ids if who in places], QItemSelection()
        for n in dict.fromkeys(rows):
            chosen.select(self.rows.index(n, 0), self.rows.index(n, STATUS))
        if rows:
            self.selectionModel().setCurrentIndex(self.rows.index(rows[0], NAME), _SELECT.NoUpdate)
        self._picked = ids
        self.selectionModel().select(chosen, _SELECT.ClearAndSelect)
        self._note_selection()

    def toggle(self, row: int) -> None:
        """Add the row to the selection, or take it out."""
        index = self.rows.index(row, NAME)
        self.selectionModel().setCurrentIndex(index, _SELECT.NoUpdate)
        self.selectionModel().select(index, _SELECT.Toggle | _SELECT.Rows)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self._note_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key, held = self.currentIndex().row(), event.key(), event.modifiers()
        vertical = key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.rows.rows
        passing_by = vertical and held & Qt.KeyboardModifier.ControlModifier
        if key == Qt.Key.Key_Escape:
            event.ignore()  # an open panel has the first claim
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.rows.rows:
            end = 0 if key == Qt.Key.Key_Home else len(self.rows.rows) - 1
            if held & Qt.KeyboardModifier.ShiftModifier and self._picked:
                step = 1 if end >= row else -1
                self.select(*(self.rows.who(n).id for n in range(row, end + step, step)))
            else:
                self.select(self.rows.who(end).id)
            self.scrollTo(self.rows.index(end, NAME))
        elif vertical and not passing_by and not self._picked:
            self.select(self.rows.who(max(row, 0)).id)
        else:
            super().keyPressEvent(event)
        if key != Qt.Key.Key_Control:
            self._show_cursor(self.currentIndex().row() if passing_by else -1)

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, because letters are shortcuts here."""

    def _show_cursor(self, row: int) -> None:
        """Outline the row that the keyboard has moved to without selecting it. -1 is none."""
        if row != self._cursor:
            self._cursor = row
            self.viewport().update()

    def _note_selection(self) -> None:
        rows = self.rows.rows
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        numbers = [n for span in spans for n in range(span.top(), span.bottom() + 1)]
        self._selected_rows = set(numbers)
        chosen = [rows[n] for n in numbers]
        now = dict.fromkeys(who.id for members in chosen for who in [c for c in members if c.standing] or members)
        self._picked = tuple(dict.fromkeys([*(who for who in self._picked if who in now), *now]))
        self.picked.emit()
