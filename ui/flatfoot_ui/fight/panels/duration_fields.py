"""Choosing how long an effect lasts, and a saving throw."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.state import Fight
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.creatures.action import Edge, Save
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.editions import Edition
from flatfoot.rules.refusal import Refusal
from flatfoot_ui.fight.keypad import offer_digits
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import field, holder, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.pick_list import CombatantChoice

WAYS = ("Until it is removed", "Rounds", "Minutes", "To the start of a turn", "To the end of a turn")
OPEN, ROUNDS, MINUTES, START, END = range(len(WAYS))
_EDGES: dict[int, Edge] = {START: "start", END: "end"}


def stepper(box: QSpinBox, name: str) -> QWidget:
    box.setAccessibleName(name)
    fewer = Button("", box.stepDown, icon="minus", name=f"{name}: one fewer")
    more = Button("", box.stepUp, icon="plus", name=f"{name}: one more")
    return holder(row(fewer, box, more, gap=3))


class DurationFields(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.way, self.anchor = DropDown("How long it lasts", WAYS), CombatantChoice("Whose next turn", "Its own")
        self.count = QSpinBox(minimum=1, maximum=99_999)
        self._count = stepper(self.count, "How many")
        layout = row(gap=5)
        for widget, stretch in ((self.way, 3), (self._count, 0), (self.anchor, 2)):
            layout.addWidget(widget, stretch)
        self.setLayout(layout)
        self.way.currentIndexChanged.connect(self._fit)
        self.way.activated.connect(self.chosen)
        self._fit()

    @property
    def duration(self) -> Duration:
        way = self.way.currentIndex()
        if way in _EDGES:
            return Duration(0, _EDGES[way], self.anchor.who)
        return Duration(self.count.value() * {ROUNDS: 1, MINUTES: 10}.get(way, 0))

    def follow(self, fight: Fight) -> None:
        self.anchor.offer(fight.combatants.values())

    def show_duration(self, duration: Duration) -> None:
        self.way.setCurrentIndex(
            ROUNDS if duration.rounds else {"start": START, "end": END}.get(duration.edge or "", OPEN)
        )
        self.count.setValue(duration.rounds)

    def _fit(self) -> None:
        self._count.setVisible(self.way.currentIndex() in (ROUNDS, MINUTES))
        self.anchor.setVisible(self.way.currentIndex() in _EDGES)


class SaveFields(QWidget):
    def __init__(self, game: Edition, none: str = "") -> None:
        super().__init__()
        self._keys = ["", *game.saves] if none else list(game.saves)
        self.ability = DropDown("Saving throw", [SAVE_NAMES.get(key, none) for key in self._keys])
        self.dc = field("DC", "DC")
        self.dc.setFixedWidth(theme.width("DC", 14) + theme.px(24))
        offer_digits(self.dc)
        self.setLayout(row(self.ability, self.dc, gap=5))
        self.ability.currentIndexChanged.connect(self._fit)
        self._fit()

    @property
    def key(self) -> str:
        return self._keys[self.ability.currentIndex()]

    def save(self) -> Save | None:
        """A B/X category has its own target number."""
        if not self.key or self.key in BX_SAVES:
            return Save(self.key) if self.key else None
        if not self.dc.text().strip():
            self.dc.setFocus()
            raise Refusal("Give the save's DC.")
        return Save(self.key, whole("The DC", self.dc.text().strip(), 0, 100))

    def show_save(self, save: Save | None) -> None:
        if save and save.ability not in self._keys:  # a creature from the other game
            self._keys.append(save.ability)
            self.ability.addItem(SAVE_NAMES[save.ability])
        self.ability.setCurrentIndex(self._keys.index(save.ability) if save else 0)
        self.dc.setText("" if not save or save.dc is None else str(save.dc))

    def _fit(self) -> None:
        self.dc.setVisible(bool(self.key) and self.key not in BX_SAVES)
