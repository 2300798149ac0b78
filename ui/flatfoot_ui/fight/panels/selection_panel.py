"""The panels that work on whoever is selected."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QLayout

from flatfoot.fight.command import Command
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.refusal import Refusal
from flatfoot.session.session import Roller
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.pane.attack_options import AttackOptionChips
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout


class SelectionPanel(Panel):
    """Builds one command while the grid stays in use. Enter performs it, and Shift+Enter has the program roll."""

    def __init__(self, window: FightContext, title: str) -> None:
        super().__init__(window.session, title)
        self._window = window
        self._going = False
        self.session.changed.connect(self._follow)
        window.fight.grid.picked.connect(self._follow)

    @property
    def picked(self) -> list[Combatant]:
        everyone = self.session.fight.combatants
        return [everyone[who] for who in self._window.selected() if who in everyone]

    def follow(self) -> None:
        """The fight or the selection has changed."""

    def command(self) -> Command:
        raise NotImplementedError

    def go(self, rolls: Roller = "") -> None:
        try:
            command = self.command()
        except Refusal as refusal:
            self.complain(str(refusal))
            return
        self._going = True  # it closes next, so it need not follow what it does
        self.finish(command, rolls)
        self._going = False
        if self._window.fight.prompt.is_awake and self.isHidden():
            self._window.fight.prompt.focus_answer()

    def go_buttons(self, words: str) -> QLayout:
        roll = Button(
            "Roll it all",
            lambda: self.go("program"),
            key="Shift+Enter",
            name="The program rolls whatever is not typed, for characters too",
        )
        return FlowLayout(Button(words, self.go, look="primary", key="Enter"), roll)

    def showEvent(self, event: QShowEvent) -> None:
        chain(self.body)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.go("program" if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else "")
        else:
            super().keyPressEvent(event)

    def _follow(self) -> None:
        if self.isHidden() or self._going:
            return
        self.follow()
        # A click on a row is part of filling the panel in, so typing goes on there.
        if QApplication.mouseButtons() == Qt.MouseButton.LeftButton and self._window.fight.grid.hasFocus():
            self.setFocus()


class AttackPanel(SelectionPanel):
    """For several attacks, which share their ticks."""

    def __init__(self, window: FightContext, title: str) -> None:
        super().__init__(window, title)
        self.option_chips = AttackOptionChips()

    def go(self, rolls: Roller = "") -> None:
        super().go(rolls or self.option_chips.rolls)


def foes_first(by: Combatant, fight: Fight) -> list[Combatant]:
    others = (who for who in fight.combatants.values() if who.id != by.id and who.state != "dead" and not who.away)
    return sorted(others, key=lambda who: (who.friendly == by.friendly, not who.up))
