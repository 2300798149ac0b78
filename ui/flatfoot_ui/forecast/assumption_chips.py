"""A forecast's assumptions, as lines that each open a menu."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.commands.requests import AskForecast
from flatfoot.fight.state import Fight
from flatfoot.forecast.result import MAX_FIGHTS, Assumptions
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.phrases import counted
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering

_FIGHTS = (1000, 10_000, 20_000, 100_000, 1_000_000, MAX_FIGHTS)
_SURPRISE = {"": "Surprise stays as set", "nobody": "Nobody is surprised", "party": "The party is surprised"}


class AssumptionChip(Button):
    picked = Signal()

    def __init__(self, name: str, choices: Mapping[Any, str], value: Any) -> None:
        super().__init__(look="chip", name=name)
        self._choices = dict(choices)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        offering(self, self._offers)
        self.show_value(value)

    def show_value(self, value: Any, text: str = "") -> None:
        """Show this choice. `text` is for a value that is not among the choices."""
        self.value = value
        self.setText(self._choices.setdefault(value, text))
        self.setAccessibleDescription(self.text())

    def paintEvent(self, event: QPaintEvent) -> None:
        box, arrow = self.rect(), theme.px(14)
        with QPainter(self) as painter:
            painter.fillRect(0, box.bottom(), box.width(), 1, theme.color("line"))
            painting.block(
                painter, box, "raised" if self.underMouse() else "", 4, "character" if self.hasFocus() else ""
            )
            painting.text(painter, box.adjusted(theme.px(2), 0, -arrow, 0), self.text(), "text", 13)
            painting.glyph(painter, box.right() - arrow, box.center().y() + 1, "chevron-down", "dim", 12)

    def _offers(self) -> Iterator[Offer]:
        return ((text, partial(self._pick, value), value == self.value) for value, text in self._choices.items())

    def _pick(self, value: Any) -> None:
        self.show_value(value)
        self.picked.emit()


class AssumptionChips(QWidget):
    changed = Signal()

    def __init__(self, *, rested: bool) -> None:
        super().__init__()
        self.rested = AssumptionChip(
            "The party's state", {True: "The party is rested", False: "The party is as it stands"}, rested
        )
        self.surprised = AssumptionChip("Surprise", _SURPRISE | {"enemies": "The enemies are surprised"}, "")
        self.targets = AssumptionChip(
            "Targets", {"random": "Targets are random", "weakest": "The weakest are hit first"}, "random"
        )
        self.area = AssumptionChip(
            "How many an area catches", {n: f"An area catches {n}" for n in (1, 2, 3, 4, 5, 6, 8)}, 2
        )
        self.heal = AssumptionChip("Healing", {False: "Nobody heals", True: "The dying are healed"}, False)
        self.morale = AssumptionChip("Morale", {False: "Nobody flees", True: "Monsters check morale"}, False)
        self.fights = AssumptionChip("Number of fights", {n: f"{n:,} fights" for n in _FIGHTS}, 20_000)
        chips = (self.rested, self.surprised, self.targets, self.area, self.heal, self.morale, self.fights)
        self.setLayout(column(*chips, gap=0))
        self.setFocusProxy(self.rested)
        for chip in chips:
            chip.picked.connect(self.changed)

    def show_asked(self, asked: AskForecast) -> None:
        self.targets.show_value(asked.targets)
        self.area.show_value(asked.area, f"An area catches {asked.area}")
        self.heal.show_value(asked.heal)
        self.morale.show_value(asked.morale)
        self.fights.show_value(asked.fights, counted(asked.fights, "fight"))

    def play(self, fight: Fight, seed: int) -> ForecastJob:
        assumptions = Assumptions(self.targets.value, self.area.value, self.heal.value, self.morale.value)
        return ForecastJob(fight, assumptions, self.fights.value, seed, self.rested.value, self.surprised.value)
