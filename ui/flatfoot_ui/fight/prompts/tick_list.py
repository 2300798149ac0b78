"""The prompt's list of who is caught, as by an aura: a chip for each, and a menu for those that do not fit."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from flatfoot_ui.widgets.basics import empty
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering
from flatfoot_ui.widgets.flow_layout import FlowLayout

MOST_CHIPS = 12
LONGEST_NAME = 24


class TickList(QWidget):
    changed = Signal(object)  # the ids of all who are now ticked

    def __init__(self) -> None:
        super().__init__()
        self._flow = FlowLayout()
        self._ticks: tuple[tuple[int, str, bool], ...] = ()
        self.chips: list[Button] = []
        self.buttons: list[Button] = []  # the chips, and the menu's button
        self.setLayout(self._flow)
        self.hide()

    def offer(self, ticks: tuple[tuple[int, str, bool], ...]) -> None:
        earlier, self._ticks = self._ticks, ticks
        if [one[:2] for one in ticks] != [one[:2] for one in earlier]:
            empty(self._flow)
            self.chips = [
                Button(name[:LONGEST_NAME], partial(self._flip, who), look="chip", checkable=True)
                for who, name, _ in ticks[:MOST_CHIPS]
            ]
            self.buttons = list(self.chips)
            if len(ticks) > MOST_CHIPS:
                self.buttons.append(offering(Button(f"{len(ticks) - MOST_CHIPS} more", look="chip"), self._rest))
            for button in self.buttons:
                self._flow.addWidget(button)
                button.show()
        for chip, (_, _, ticked) in zip(self.chips, ticks, strict=False):
            chip.glyph = "square-check" if ticked else "square"
            chip.setChecked(ticked)
        self.setVisible(bool(ticks))

    def _rest(self) -> Iterator[Offer]:
        for who, name, ticked in self._ticks[MOST_CHIPS:]:
            yield name, partial(self._flip, who), ticked

    def _flip(self, flipped: int) -> None:
        self.changed.emit(tuple(who for who, _, ticked in self._ticks if ticked != (who == flipped)))
