"""The table of weapons that are good against a category of armor."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from flatfoot.rules.creatures.gear import CATEGORIES, Category, weapons
from flatfoot_ui.widgets.basics import column, empty, label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown


class WeaponTable(QWidget):
    edited = Signal(str)  # the whole table, as the option is typed
    rebuilt = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, tuple[DropDown, Button]] = {}
        self._shown: dict[str, Category] = {}
        self._rows = column(gap=4)
        self.adder = DropDown("Add a weapon")
        self.adder.setPlaceholderText("Add a weapon…")
        self.adder.activated.connect(self._add)
        self.setLayout(column(self._rows, self.adder, gap=4))

    @property
    def controls(self) -> list[QWidget]:
        return [*(control for line in self.lines.values() for control in line), self.adder]

    def show_table(self, table: dict[str, Category], own_weapons: Iterable[str]) -> None:
        self.adder.clear()
        self.adder.addItems([name.capitalize() for name in sorted((*weapons(), *own_weapons))])
        self._shown = table
        if list(table) != list(self.lines):
            empty(self._rows)
            self.lines = {weapon: self._line(weapon) for weapon in table}
            self.rebuilt.emit()
        for weapon, (choice, _) in self.lines.items():
            choice.setCurrentText(table[weapon])

    def _line(self, weapon: str) -> tuple[DropDown, Button]:
        choice = DropDown(f"What the {weapon} is good against", CATEGORIES[1:])
        choice.setMinimumContentsLength(7)
        choice.textActivated.connect(partial(self._set, weapon))
        remove = Button("", partial(self._remove, weapon), look="quiet", icon="x", name=f"Remove the {weapon}")
        self._rows.addLayout(row(label(weapon.capitalize()), None, choice, remove, gap=4))
        return choice, remove

    def _add(self) -> None:
        weapon = self.adder.currentText().lower()
        self.adder.setCurrentIndex(-1)
        if weapon:
            self._set(weapon, self._shown.get(weapon, "heavy"))

    def _remove(self, weapon: str) -> None:
        self.adder.setFocus()
        self._set(weapon, "")

    def _set(self, weapon: str, category: str) -> None:
        table = {**self._shown, weapon: category}
        self.edited.emit(",".join(f"{name}:{against}" for name, against in table.items() if against))
