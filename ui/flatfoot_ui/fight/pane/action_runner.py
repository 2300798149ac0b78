"""Uses a stat block's actions on the selected combatants, with the options that are on."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from flatfoot.fight.combat.attack_commands import MakeAttack, UseAction, build_attack
from flatfoot.fight.combat.selected_targets import selected_targets
from flatfoot.fight.effects.forms import awaiting_forms
from flatfoot.rules.attack import AttackOptions
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.views.statblock.action_numbers import numbered_actions
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.pane.attack_options import AttackOptionChips
from flatfoot_ui.shell.qt_session import QtSession


class ActionRunner(QObject):
    chart = Signal(object)  # a MakeAttack whose spread of damage was asked for
    form_wanted = Signal()  # the user of an action now waits for a form to be chosen

    def __init__(self, session: QtSession, grid: FightGrid) -> None:
        super().__init__()
        self._session, self._grid = session, grid
        self.who: Combatant | None = None  # whose actions the keys use
        self.option_chips = AttackOptionChips()

    def options_for(self, who: Combatant) -> AttackOptions:
        """Return the options that are on, without any extra damage that belongs to someone else."""
        options = self.option_chips.options
        return replace(options, extras=tuple(extra for extra in options.extras if extra in who.creature.extras))

    def use_number(self, n: int) -> None:
        """Use the acting combatant's action n, counted from 0."""
        if self.who and n < len(actions := numbered_actions(self.who)):
            self.use(self.who.id, actions[n])

    def use(self, by: int, action: Action | None, slot: int = 0, choice: str = "") -> bool:
        """Return whether it went ahead. With no action, it is an attack whose numbers the table gives."""
        fight = self._session.fight
        if not (who := fight.combatants.get(by)):
            return False
        targets, options = selected_targets(who, action, self._grid.selected(), fight), self.options_for(who)
        if not targets and (action is None or (action.rolls and action.kind != "spell")):
            self._session.told.emit("Pick a target first: click its row, or use the arrow keys.", True)
            return False
        command: MakeAttack | UseAction
        if action and (slot or choice or not action.attack or action.rays or len(targets) != 1):
            command = UseAction(by, action, targets, options.flags, options.extras, options.cover, options.spend, slot)
            command = replace(command, anyway=self.option_chips.anyway, choice=choice)
        else:
            command = build_attack(who, targets[0], action, fight.rules, options)
        self._grid.setFocus()
        if done := self._session.perform(command, self.option_chips.rolls):
            self.option_chips.clear()
        if done and by in {who.id for who in awaiting_forms(self._session.fight)} - {
            w.id for w in awaiting_forms(fight)
        }:
            self.form_wanted.emit()
        return done

    def first_attack(self) -> MakeAttack | None:
        """Return the acting combatant's first attack against the first target."""
        attacks = [action for action in numbered_actions(self.who) if action and action.attack] if self.who else []
        return self.attack_with(self.who, attacks[0]) if self.who and attacks else None

    def attack_with(self, who: Combatant, action: Action) -> MakeAttack | None:
        """Return this attack against the first target, if there is one."""
        fight = self._session.fight
        targets = selected_targets(who, action, self._grid.selected(), fight)
        return build_attack(who, targets[0], action, fight.rules, self.options_for(who)) if targets else None
