"""Who an ambush surprises: proposed from one roll, and ticked by the GM."""

from PySide6.QtCore import QPoint, QRegularExpression, Qt
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from flatfoot.encounters.parking import free_slot
from flatfoot.encounters.run_encounter import (
    RunEncounter,
    ambush_roll,
    passive_perception,
    present,
    roll_ambush,
    surprise_chance,
    surprised_by,
)
from flatfoot.fight.facts.parse_values import is_whole
from flatfoot.library.encounter import Encounter
from flatfoot.rules.combatant import Combatant
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import column, field, label, literal, row, scrolling, tip
from flatfoot_ui.widgets.buttons import Button

_RULES = {
    "5e": "The least stealthy enemy rolls. Whoever's passive Perception is below the total is surprised.",
    "bx": "The party is surprised on 1 to {chance}.",
}


class _Tick(QCheckBox):
    """A character's check box, whose name is cut short to the room that there is."""

    def __init__(self, name: str) -> None:
        super().__init__(literal(name))
        self.setAccessibleName(name)
        self.setToolTip(tip(name))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def hitButton(self, at: QPoint) -> bool:
        return self.rect().contains(at)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - theme.px(30)
        self.setText(literal(self.fontMetrics().elidedText(self.accessibleName(), Qt.TextElideMode.ElideRight, room)))


class AmbushPanel(Panel):
    def __init__(self, window: WindowContext, open_encounter: OpenEncounter, encounter: Encounter) -> None:
        super().__init__(window.session, "Who is surprised?")
        self._window, self.encounter, rules = window, encounter, window.session.rules
        self._open_encounter = open_encounter
        name, dice = ambush_roll(encounter, rules)
        self.total, self._sum = field(name, f"{name}: the total", "large"), label("", "dim")
        self.total.setValidator(QRegularExpressionValidator(QRegularExpression(r"-?[0-9]{0,2}"), self))
        party = present(self.session.fight)
        self.option_chips = {who.id: _Tick(who.name) for who in party}
        rows = [row(self.option_chips[who.id], label(self._senses(who), "dim")) for who in party]
        for line in rows:
            line.setStretch(0, 1)
        self.body.addWidget(
            label(_RULES[rules.game.family].format(chance=surprise_chance(encounter)), "dim", wrap=True)
        )
        self.body.addLayout(row(self.total, Button(f"Roll {dice}", self._roll, icon="dices")))
        self.body.addWidget(self._sum)
        self.body.addWidget(label("Surprised", "caption"))
        self.body.addWidget(scrolling(column(*rows, None, gap=10)), 1)
        self.body.addLayout(row(None, Button("Run the ambush", self.run, look="primary", key="Enter")))
        self.setFocusProxy(self.total)
        chain(self.body)
        self.total.textChanged.connect(self._propose)
        self._propose()
        if self.session.library.settings.monsters == "program":
            self._roll()

    def run(self) -> None:
        caught = tuple(who.id for who in present(self.session.fight) if who.id in self._ticked())
        encounter = self._open_encounter.settled() or self.encounter
        slot = free_slot(self.session.library)
        if self.attempt(RunEncounter(encounter, slot, self._typed(), caught, self._open_encounter.key)):
            self._window.show_view("Fight")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.run()
        else:
            super().keyPressEvent(event)

    def _ticked(self) -> set[int]:
        return {who for who, tick in self.option_chips.items() if tick.isChecked()}

    def _senses(self, who: Combatant) -> str:
        passive = passive_perception(who.creature, self.session.rules)
        if not self.session.rules.game.has_perception:
            return ""
        if passive is None:
            return "Perception not known"
        return f"Perception {passive}" + " (10 + Wis)" * (who.creature.perception is None)

    def _typed(self) -> int | None:
        return int(self.total.text()) if is_whole(self.total.text()) else None

    def _roll(self) -> None:
        def roll() -> None:
            total, arithmetic = roll_ambush(self.encounter, self.session.rules, self.session.campaign.dice)
            self.total.setText(str(total))
            self.total.selectAll()
            self._sum.setText(f"Rolled {arithmetic}{total}")

        self.complain(self.session.guarded(roll))

    def _propose(self) -> None:
        caught = surprised_by(self.encounter, self.session.fight, self._typed())
        self._sum.clear()
        for who, tick in self.option_chips.items():
            tick.setChecked(who in caught)
