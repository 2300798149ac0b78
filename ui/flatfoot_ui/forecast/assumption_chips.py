"""A forecast's assumptions, as chips that open a menu."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from flatfoot.commands.requests import AskForecast
from flatfoot.fight.state import Fight
from flatfoot.forecast.result import MAX_FIGHTS, Assumptions
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.phrases import counted
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering
from flatfoot_ui.widgets.flow_layout import FlowLayout

_FIGHTS = (1000, 10_000, 20_000, 100_000, 1_000_000, MAX_FIGHTS)
_SURPRISE = {"": "Surprise as set", "nobody": "Nobody surprised", "party": "Party surprised"}


class AssumptionChip(Button):
    picked = Signal()

    def __init__(self, name: str, choices: Mapping[Any, str], value: Any) -> None:
        super().__init__(look="chip", name=name)
        self._choices = dict(choices)
        offering(self, self._offers)
        self.show_value(value)

    def show_value(self, value: Any, text: str = "") -> None:
        """`text` is for a value that is not among the choices."""
        self.value = value
        self.setText(self._choices.setdefault(value, text))
        self.setAccessibleDescription(self.text())

    def _offers(self) -> Iterator[Offer]:
        return ((text, partial(self._pick, value), value == self.value) for value, text in self._choices.items())

    def _pick(self, value: Any) -> None:
        self.show_value(value)
        self.picked.emit()


class AssumptionChips(QWidget):
    changed = Signal()

    def __init__(self, *, rested: bool) -> None:
        super().__init__()
        self.rested = AssumptionChip("The party's state", {True: "Rested", False: "As they are"}, rested)
        self.surprised = AssumptionChip("Surprise", _SURPRISE | {"enemies": "Enemies surprised"}, "")
        self.targets = AssumptionChip("Targets", {"random": "Random targets", "weakest": "Weakest first"}, "random")
        self.area = AssumptionChip(
            "How many an area catches", {n: f"Areas catch {n}" for n in (1, 2, 3, 4, 5, 6, 8)}, 2
        )
        self.heal = AssumptionChip("Healing", {False: "No healing", True: "Heal the dying"}, False)
        self.morale = AssumptionChip("Morale", {False: "Nobody flees", True: "Morale checks"}, False)
        self.fights = AssumptionChip("Number of fights", {n: f"{n:,} fights" for n in _FIGHTS}, 20_000)
        chips = (self.rested, self.surprised, self.targets, self.area, self.heal, self.morale, self.fights)
        self.setLayout(FlowLayout(*chips))
        self.setFocusProxy(self.rested)
        for chip in chips:
            chip.picked.connect(self.changed)

    def show_asked(self, asked: AskForecast) -> None:
        self.targets.show_value(asked.targets)
        self.area.show_value(asked.area, f"Areas catch {asked.area}")
        self.heal.show_value(asked.heal)
        self.morale.show_value(asked.morale)
        self.fights.show_value(asked.fights, counted(asked.fights, "fight"))

    def play(self, fight: Fight, seed: int) -> ForecastJob:
        assumptions = Assumptions(self.targets.value, self.area.value, self.heal.value, self.morale.value)
        return ForecastJob(fight, assumptions, self.fights.value, seed, self.rested.value, self.surprised.value)
