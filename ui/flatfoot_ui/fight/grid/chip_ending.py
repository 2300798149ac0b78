"""Ending an effect from its chip: one click turns the chip into an End button, and a second one ends it."""

from PySide6.QtCore import QObject, QPoint, QRect, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QTableView

from flatfoot.fight.effects.apply_effects import ClearEffect
from flatfoot_ui.fight.grid.cell_painting import paint_chip
from flatfoot_ui.fight.grid.chip_layout import chip_places, chip_width
from flatfoot_ui.fight.grid.grid_model import STATUS, FightModel
from flatfoot_ui.fight.grid.status_chips import StatusChip
from flatfoot_ui.theme import painting


class ChipEnding(QObject):
    ended = Signal(object)  # a ClearEffect

    def __init__(self, grid: QTableView, rows: FightModel) -> None:
        super().__init__(grid)
        self._grid, self._rows = grid, rows
        rows.chips_end = True
        self._armed: tuple[int, str] | None = None  # a row, and the label that its chip clears

    def places(self, row: int) -> list[tuple[StatusChip, QRect]]:
        """Return a row's chips as they are painted."""
        view, cell = self._rows.row_view(row), self._grid.visualRect(self._rows.index(row, STATUS))
        return [] if view.gone else chip_places(view.chips, cell, view.turn_mark)

    def arm(self, at: QPoint) -> None:
        """Turn the chip at this point into an End button, if it is one that can be ended."""
        row = self._grid.rowAt(at.y())
        for chip, place in self.places(row) if row >= 0 else ():
            if chip.clears and place.contains(at):
                self._armed = row, chip.clears
                self._grid.viewport().update()

    def disarm(self) -> None:
        if self._armed:
            self._armed = None
            self._grid.viewport().update()

    def button(self) -> tuple[StatusChip, QRect] | None:
        """Return the End button and its place. It covers all of its chip, so it is under the pointer."""
        if not self._armed:
            return None
        row, label = self._armed
        for chip, place in self.places(row):
            if chip.clears == label:
                button = StatusChip(f"End {'surprise' if label == 'surprised' else label}", "danger", "x")
                place.setWidth(max(place.width(), chip_width(button)))
                place.moveRight(min(place.right(), self._grid.viewport().width() - 2))
                return button, place
        return None

    def is_armed_at(self, at: QPoint) -> bool:
        button = self.button()
        return button is not None and button[1].contains(at)

    def press(self, at: QPoint) -> bool:
        """End the effect if its button is at this point. Return whether it was."""
        if not self._armed or not self.is_armed_at(at):
            return False
        row, label = self._armed
        self.disarm()
        self.ended.emit(ClearEffect(label, tuple(who.id for who in self._rows.rows[row])))
        return True

    def paint(self, painter: QPainter) -> None:
        if button := self.button():
            chip, place = button
            paint_chip(painter, place, chip)
            painting.block(painter, place, "", 9, "danger")
