"""A forecast's assumptions, as lines that each open a menu."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.commands.requests import AskForecast
from flatfoot.fight.state import Fight
from flatfoot.forecast.result import MAX_FIGHTS, PLAIN_AREA, Assumptions
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.phrases import counted
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering

_FIGHTS = {None: "The usual number of fights"} | {n: f"{n:,} fights" for n in (1000, 100_000, 1_000_000, MAX_FIGHTS)}
_AREAS = {None: "An area catches by its size"} | {n: f"An area catches {n}" for n in (1, 2, 3, 4, 5, 6, 8)}
_STATES = {
    "rested": "The party is rested",
    "present": "The party is as it stands",
    "worn": "They arrive worn by the day",
}
_SURPRISE = {"": "Surprise stays as set", "nobody": "Nobody is surprised", "party": "The party is surprised"}


class AssumptionChip(Button):
    picked = Signal()

    def __init__(self, name: str, choices: Mapping[Any, str], value: Any) -> None:
        super().__init__(look="chip", name=name)
        self._choices = dict(choices)
        self.withheld: set[Any] = set()  # choices that are not offered just now
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        offering(self, self._offers)
        self.show_value(value)

    def show_value(self, value: Any, text: str = "") -> None:
        """Show this choice. `text` is for a value that is not among the choices."""
        self.value = value
        self.setText(self._choices.setdefault(value, text))
        self.setAccessibleDescription(self.text())

    def sizeHint(self) -> QSize:
        return QSize(theme.width(self.text(), 12) + theme.px(20), theme.px(22))

    def paintEvent(self, event: QPaintEvent) -> None:
        box, arrow = self.rect(), theme.px(14)
        with QPainter(self) as painter:
            painter.fillRect(0, box.bottom(), box.width(), 1, theme.color("line"))
            painting.block(
                painter, box, "raised" if self.underMouse() else "", 4, "character" if self.hasFocus() else ""
            )
            painting.text(painter, box.adjusted(theme.px(2), 0, -arrow, 0), self.text(), "text", 12)
            painting.glyph(painter, box.right() - arrow, box.center().y() + 1, "chevron-down", "dim", 12)

    def _offers(self) -> Iterator[Offer]:
        for value, text in self._choices.items():
            if value not in self.withheld:
                yield text, partial(self._pick, value), value == self.value

    def _pick(self, value: Any) -> None:
        self.show_value(value)
        self.picked.emit()


class AssumptionChips(QWidget):
    """`more` is for the owner to put in its heading."""

    changed = Signal()

    def __init__(self, *, rested: bool) -> None:
        super().__init__()
        self._asked = Assumptions()  # what was typed, for the settings that have no menu
        self.state = AssumptionChip("The party's state", _STATES, "rested" if rested else "present")
        self.state.withheld = {"worn"}
        self.thrifty = AssumptionChip(
            "Spells and features", {False: "They cast, heal and use features", True: "They save their spells"}, False
        )
        self.party_focuses = AssumptionChip(
            "The party's targets", {True: "They finish the weakest first", False: "They spread their attacks"}, True
        )
        self.enemies_focus = AssumptionChip(
            "The enemies' targets", {False: "Enemies spread their attacks", True: "Enemies go for the weakest"}, False
        )
        self.area = AssumptionChip("How many an area catches", _AREAS, None)
        self.morale = AssumptionChip("Morale", {False: "Nobody flees", True: "Monsters check morale"}, False)
        self.apart = AssumptionChip(
            "Distance", {False: "Melee starts at once", True: "They start a round apart"}, False
        )
        self.surprised = AssumptionChip("Surprise", _SURPRISE | {"enemies": "The enemies are surprised"}, "")
        self.heal = AssumptionChip("Potions", {False: "Nobody has a potion", True: "Each has a healing potion"}, False)
        self.fights = AssumptionChip("Number of fights", _FIGHTS, None)
        self.stepwise = AssumptionChip("Method", {False: "The quickest way", True: "Step by step, slowly"}, False)
        usual = (self.state, self.thrifty, self.party_focuses, self.enemies_focus, self.area, self.apart, self.morale)
        self._rare = {self.surprised: "", self.heal: False, self.fights: None, self.stepwise: False}  # with defaults
        self.more = Button("", self._show_rare, look="quiet", icon="ellipsis", name="More assumptions", checkable=True)
        self.setLayout(column(*usual, *self._rare, gap=0))
        self.setFocusProxy(self.state)
        for chip in (*usual, *self._rare):
            chip.picked.connect(self.changed)
        self._show_rare()

    def _show_rare(self) -> None:
        """Show all the rarer assumptions if `more` is on, or else only those that have been changed."""
        for chip, default in self._rare.items():
            chip.setVisible(self.more.isChecked() or chip.value != default)

    def offer_worn(self, offered: bool) -> None:
        """Offer to forecast the fight as a part of its day."""
        self.state.withheld = set() if offered else {"worn"}
        if not offered and self.state.value == "worn":
            self.state.show_value("rested")

    def show_asked(self, asked: AskForecast) -> None:
        self._asked = given = asked.assumptions
        for name in ("thrifty", "morale", "apart", "heal", "stepwise"):
            getattr(self, name).show_value(getattr(given, name))
        self.party_focuses.show_value(given.focuses(friendly=True))
        self.enemies_focus.show_value(given.focuses(friendly=False))
        area = given.area or (None if given.targets == "sensible" else PLAIN_AREA)
        self.area.show_value(area, f"An area catches {area}")
        self.fights.show_value(asked.fights, counted(asked.fights or 0, "fight"))
        self._show_rare()

    def play(self, fight: Fight, seed: int) -> ForecastJob:
        names = ("thrifty", "party_focuses", "enemies_focus", "area", "morale", "apart", "heal", "stepwise")
        targets = self._asked.targets if self.area.value else "sensible"
        assumptions = Assumptions(targets, **{name: getattr(self, name).value for name in names})
        rested = self.state.value != "present"
        return ForecastJob(fight, assumptions, self.fights.value, seed, rested, self.surprised.value)
