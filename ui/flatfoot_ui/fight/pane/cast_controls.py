"""The controls under a spell's text: who casts it, with which slot, and the button that casts it on the selected."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spell_use import choices_of, spell_named
from flatfoot.fight.combat.selected_targets import selected_targets, takes_targets
from flatfoot.fight.effects.limited_uses import uses_left_text
from flatfoot.fight.spells.casting import likely_caster, slot_choices, source_of
from flatfoot.phrases import counted, listed, ordinal
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.refusal import Refusal
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.pane.action_runner import ActionRunner
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import column, holder, label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.flow_layout import FlowLayout
from flatfoot_ui.widgets.pick_list import CombatantChoice

_MOST_NAMED = 4


class CastControls(QWidget):
    cast = Signal()  # the spell was cast, or waits for a roll

    def __init__(self, session: QtSession, runner: ActionRunner, grid: FightGrid, caster: int | None) -> None:
        super().__init__()
        self._session, self._runner, self._grid = session, runner, grid
        self._name, self._slot = "", 0
        self._clicked = caster if caster in grid.selected() else None  # it may be meant as the target
        self.by = CombatantChoice("Cast by")
        self.slots = {
            level: Button(clicked=partial(self._choose_slot, level), look="chip", checkable=True)
            for level in range(1, 10)
        }
        slot_row = row(label("Slot", "dim"))
        slot_row.addWidget(holder(FlowLayout(*self.slots.values(), gap=4)), 1)
        self._slot_row, self.choice = holder(slot_row), DropDown("Cast as")
        choice_row = row(label("As", "dim"))
        choice_row.addWidget(self.choice, 1)
        self._choice_row = holder(choice_row)
        self.button, self.note = Button("Cast", self.go, look="primary", key="Enter"), label("", "dim", wrap=True)
        last = row(self.button, label("by", "dim"))
        last.addWidget(self.by, 1)
        self.setLayout(column(self._slot_row, self._choice_row, self.note, last, gap=6))
        self.setFocusProxy(self.button)
        self._offer_casters()
        self.by.choose(caster)
        self.by.activated.connect(self._keep_caster)
        session.changed.connect(self._follow)
        grid.picked.connect(self._follow)

    @property
    def caster(self) -> Combatant | None:
        return self._session.fight.combatants.get(self.by.who or 0)

    def show_spell(self, name: str) -> None:
        """With no name, or one that is no spell of the caster's or the SRD's, there is nothing to cast."""
        self._name, fight = name, self._session.fight
        clicked = fight.combatants.get(self._clicked or 0)
        if clicked and (spell := catalog.spell(name, source_of(clicked, fight.rules))):
            self.by.choose(likely_caster(fight, clicked, spell).id)
        self._start_over()

    def go(self) -> None:
        who, action = self.caster, self._action()
        if who and action and self._runner.use(who.id, action, self._slot, self.choice.currentText()):
            self.cast.emit()

    def _action(self) -> Action | None:
        if not (self._name and (who := self.caster)):
            return None
        try:
            return spell_named(self._name, who.creature, self._session.rules.game)
        except Refusal:
            return None

    def _offer_casters(self) -> None:
        self.by.offer(who for who in self._session.fight.combatants.values() if who.state != "dead")

    def _keep_caster(self) -> None:
        self._clicked = None
        self._start_over()

    def _start_over(self) -> None:
        who, action = self.caster, self._action()
        choices = choices_of(action, who.creature, self._session.rules.game) if who and action else []
        self.choice.clear()
        self.choice.addItems(choices)
        self._choice_row.setVisible(bool(choices))
        self._choose_slot(0)

    def _choose_slot(self, level: int) -> None:
        self._slot = level
        self._follow()

    def _follow(self) -> None:
        self._offer_casters()
        who, action, fight = self.caster, self._action(), self._session.fight
        self.setHidden(action is None)
        if not (who and action):
            return
        choices = slot_choices(who, action, fight.rules) if fight.rules.game.has_srd_spells else {}
        usual = next((level for level, left in choices.items() if left != 0), 0)
        self._slot_row.setVisible(bool(choices))
        for level, chip in self.slots.items():
            left = choices.get(level)
            chip.setText(ordinal(level) if left is None else f"{ordinal(level)} · {left} left")
            chip.setEnabled(left != 0)
            chip.setChecked(level == (self._slot or usual))
            chip.setVisible(level in choices)
        self.button.setText(f"Cast {self._name}")
        self.button.updateGeometry()
        names = [fight.combatants[one].name for one in selected_targets(who, action, self._grid.selected(), fight)]
        on = listed(names) if len(names) <= _MOST_NAMED else counted(len(names), "target")
        uses = "" if choices else uses_left_text(who, action)
        targets = f"On {on}." if names else "Select its targets in the grid, if it has any."
        notes = [targets if takes_targets(action, source_of(who, fight.rules)) else "", uses and f"Left: {uses}."]
        self.note.setText(" ".join(filter(None, notes)))
