"""The chips that narrow and order the bestiary."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from flatfoot.library.creature_search import CreatureFilter, all_entries
from flatfoot.rules.creatures.creature import SIZES
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.creature_list import SOURCE_NAMES
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering
from flatfoot_ui.widgets.flow_layout import FlowLayout

COLUMN_ORDERS = ("name", "strength", "ac", "hp", "source")
_NAMES = {"strength": "Challenge", "kind": "Type", "size": "Size", "source": "Source"}
_STRENGTHS = {
    "under 1": (0, 0.99),
    "1": (1, 1.99),
    "2": (2, 2.99),
    "3": (3, 3.99),
    "4": (4, 4.99),
    "0–5": (0, 5.99),
    "5–7": (5, 7.99),
    "8–10": (8, 10.99),
    "11–16": (11, 16.99),
    "17+": (17, 1000),
}
_ORDERS = {
    "": "Best match",
    "name": "Name",
    "strength": "Challenge",
    "ac": "AC",
    "hp": "Hit points",
    "source": "Source",
}
_MOST_KINDS = 24


class FilterChips(QWidget):
    changed = Signal()

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session, self.filter = session, CreatureFilter()
        self.chips = {
            key: offering(Button(name, look="chip", name=f"Filter by {name.lower()}"), partial(self._offers, key))
            for key, name in _NAMES.items()
        }
        self.sort = offering(Button("Best match", look="quiet", name="Sort the creatures"), self._orders)
        self.setLayout(FlowLayout(*self.chips.values(), gap=4))

    def order_by(self, order: str) -> None:
        """Sort by this column. Choosing the same one again reverses the order."""
        again = bool(order) and order == self.filter.order and not self.filter.descending
        self.filter = replace(self.filter, order=order, descending=again)
        arrow = " ↓" if again else " ↑" if order else ""
        self.sort.setText(_ORDERS[order] + arrow)
        self.changed.emit()

    def follow_rules(self) -> None:
        measure = self._session.rules.game.strength
        if measure != self.filter.measure:
            self.filter = replace(self.filter, measure=measure)
            self._choose("strength", "", None)

    def clear(self) -> None:
        for key in self.chips:
            self._choose(key, "", None)

    def _orders(self) -> Iterator[Offer]:
        return ((text, partial(self.order_by, key), key == self.filter.order) for key, text in _ORDERS.items())

    def _offers(self, key: str) -> Iterator[Offer]:
        for text, value in {f"Any {_NAMES[key].lower()}": None, **self._choices(key)}.items():
            yield text, partial(self._choose, key, text, value), getattr(self.filter, key) == value

    def _choices(self, key: str) -> dict[str, Any]:
        if key == "strength":
            return {f"{self.filter.measure.upper()} {text}": span for text, span in _STRENGTHS.items()}
        if key == "kind":
            kinds = Counter(entry.kind for entry in all_entries(self._session.library) if entry.kind)
            return {kind.capitalize()[:30]: kind for kind in sorted(dict(kinds.most_common(_MOST_KINDS)))}
        if key == "size":
            return {size.capitalize(): size for size in SIZES}
        return {name: source for source, name in SOURCE_NAMES.items()}

    def _choose(self, key: str, text: str, value: Any) -> None:
        self.filter = replace(self.filter, **{key: value})
        chip = self.chips[key]
        chip.setText(_NAMES[key] if value is None else text)
        chip.setCheckable(value is not None)
        chip.setChecked(value is not None)
        self.changed.emit()
