"""The squads that are there from an encounter's start, or those of one wave under its name and round."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from flatfoot.fight.facts.set_facts import checked_name
from flatfoot.fight.state import Wave
from flatfoot.library.encounter import Encounter
from flatfoot.rules.creatures.creature import MAX_NAME
from flatfoot_ui.prep.editor.squad_row import SquadRow
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.widgets.arranging import fit
from flatfoot_ui.widgets.basics import column, field, label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import ClickSelects, Stepper, UndoPass, show_text

LAST_ROUND = 99
UNNAMED_WAVE = "Reinforcements"
_UNTIMED, _TIMED = "when called", "in round "


class SquadGroup(QWidget):
    picked = Signal(object)

    def __init__(self, open_encounter: OpenEncounter, group: int) -> None:
        super().__init__()
        self._open_encounter, self._group, self._wave = open_encounter, group, Wave("")
        self.rows: list[SquadRow] = []
        self._stack, self._hint = column(gap=0), label("", "dim", wrap=True)
        self.target = Button("Add here", partial(open_encounter.aim, group), look="chip", checkable=True)
        self.target.setToolTip(tip("The bestiary adds to this group."))
        self.label, self.round = field("Name of the wave"), Stepper(0, LAST_ROUND, _UNTIMED, f"{_TIMED}{LAST_ROUND}")
        self.label.setMaxLength(MAX_NAME)
        self.round.number.setSpecialValueText(_UNTIMED)
        self.round.number.setPrefix(_TIMED)
        UndoPass(self.label)
        ClickSelects(self.label, UNNAMED_WAVE)
        if group:
            open_encounter.settling.connect(self._name)
            open_encounter.settling.connect(self.round.settle)
            remove = Button("", self._drop, look="quiet", icon="x", name="Remove the wave")
            head = column(
                row(self.label, remove, gap=2), row(self.round, None, self.target), gap=4, margins=(0, 8, 0, 0)
            )
        else:
            head = column(row(label("Creatures", "caption"), self.target))
        self.setLayout(column(head, self._stack, self._hint, gap=6))
        self.round.chosen.connect(self._time)
        self.label.editingFinished.connect(self._name)

    def show_group(self, encounter: Encounter) -> None:
        squads, aimed = encounter.groups[self._group], self._open_encounter.group == self._group
        for widget, squad in zip(fit(self._stack, self.rows, len(squads), self._row), squads, strict=True):
            widget.show_squad(squad)
        self.target.setVisible(bool(encounter.waves))
        self.target.setChecked(aimed)
        self._hint.setText("Pick a creature in the bestiary and press Enter." if aimed else "Nobody yet.")
        self._hint.setVisible(not squads)
        if self._group:
            self._wave = wave = encounter.waves[self._group - 1]
            self.round.show_number(f"Round of {wave.label}", wave.round or 0)
            show_text(self.label, wave.label)

    def _row(self, at: int) -> SquadRow:
        made = SquadRow(self._open_encounter, self._group, at)
        made.picked.connect(self.picked)
        return made

    def _time(self, arrival: int) -> None:
        self._open_encounter.settling.emit()
        wave = replace(self._wave, round=arrival or None)
        self._open_encounter.edit(f"timing {wave.label}", lambda encounter: encounter.with_wave(self._group, wave))

    def _name(self) -> None:
        if self.label.isModified():
            self.label.setModified(False)
            typed, wave = self.label.text(), self._wave
            self._open_encounter.edit(
                "renaming the wave", lambda one: one.with_wave(self._group, replace(wave, label=checked_name(typed)))
            )
            show_text(self.label, self._wave.label)

    def _drop(self) -> None:
        self._open_encounter.settling.emit()
        self._open_encounter.edit(f"removing {self._wave.label}", lambda encounter: encounter.with_wave(self._group))
