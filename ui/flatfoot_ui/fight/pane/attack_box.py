"""The part of the pane that attacks: what changes the next attack, and the actions to pick from."""

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QPoint, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from flatfoot.commands.preview import odds_text
from flatfoot.fight.combat.attack_commands import MakeAttack, UseAction, actions_of, build_attack, multiattack_steps
from flatfoot.fight.combat.spell_effects import spell_bearers
from flatfoot.fight.command import Command
from flatfoot.fight.effects.limited_uses import is_ready, uses_left_text
from flatfoot.phrases import listed
from flatfoot.rules.armor.defenses import bonus_text
from flatfoot.rules.combat.listed_damage import listed_damage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.effect import ready_made
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.styled_text import Line
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.pane.action_list import ActionList, Offer
from flatfoot_ui.fight.pane.attack_options import AttackOptionChips
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import column
from flatfoot_ui.widgets.paragraph import Paragraph

ODDS_DELAY = 40  # ms: after the frame, so that odds never hold up a turn


class AttackBox(QFrame):
    chart = Signal(object)  # an Attack whose spread of damage was asked for

    def __init__(self, session: QtSession, grid: FightGrid) -> None:
        super().__init__()
        self._session, self._grid = session, grid
        self.who: Combatant | None = None
        self._listed: tuple[object, ...] = ()
        self.caption, self.option_chips, self.actions_list = Paragraph(11), AttackOptionChips(), ActionList()
        self._later = QTimer(self, singleShot=True, interval=ODDS_DELAY)
        self._later.timeout.connect(self._show_odds)
        self.option_chips.changed.connect(self._later.start)
        self.actions_list.clicked.connect(self._clicked)
        self.actions_list.customContextMenuRequested.connect(self._ask_for_chart)
        self.setProperty("role", "above")
        self.setLayout(column(self.caption, self.option_chips, self.actions_list, gap=5, margins=(16, 6, 12, 3)))

    def targets(self, by: int) -> tuple[int, ...]:
        return tuple(who for who in self._grid.selected() if who != by)

    def follow(self, who: Combatant | None) -> None:
        fight = self._session.fight
        self.who = who
        self.setVisible(who is not None)
        if who is None:
            return
        targets = [fight.combatants[target] for target in self.targets(who.id) if target in fight.combatants]
        names = [target.name for target in targets]
        against = f" against {listed(names)}" if names else ": pick a target"
        self.caption.show_line((*_warning(who, targets), ("dim strong", f"{who.name}{against}".upper())))
        self.caption.grow_for(self.caption.width(), 2)
        self.option_chips.offer(who, fight.rules)
        key = (who.creature, who.spent, fight.rules, names)
        if key != self._listed:
            self._listed = key
            self.actions_list.show_offers(offers_of(who, fight.rules))
        self._later.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.caption.grow_for(self.caption.width(), 2)

    def use_number(self, n: int) -> None:
        offers = self.actions_list.offers.offers
        if self.who and n < len(offers):
            self.use(self.who.id, offers[n].action)

    def use(self, by: int, action: Action | None) -> None:
        targets = self.targets(by)
        if not targets and (action is None or (action.rolls and action.kind != "spell")):
            self._session.told.emit("Pick a target first: click its row, or use the arrow keys.", True)
            return
        self._perform(self.command(by, action, targets))

    def cast(self, by: int, spell: Action) -> None:
        """A spell with a ready-made effect gives it to the selected, among whom the caster may be."""
        if spell_bearers(by, spell, self._grid.selected(), self._session.fight):
            self._perform(UseAction(by, spell, self._grid.selected()))
        else:
            self.use(by, spell)

    def command(self, by: int, action: Action | None, targets: tuple[int, ...]) -> Command:
        if action and (not action.attack or action.rays or len(targets) != 1):
            return self.option_chips.use(by, action, targets)
        return self._attack(by, targets[0], action)

    def first_attack(self, n: int | None = None) -> MakeAttack | None:
        """That action, or else the first attack, against the first target."""
        offers = self.actions_list.offers.offers
        actions = [o.action for o in (offers if n is None else offers[n : n + 1]) if o.action and o.action.attack]
        targets = self.targets(self.who.id)[:1] if self.who else ()
        return self._attack(self.who.id, targets[0], actions[0]) if self.who and targets and actions else None

    def _attack(self, by: int, target: int, action: Action | None) -> MakeAttack:
        return build_attack(
            self._session.fight.combatants.get(by), target, action, self._session.rules, self.option_chips.options
        )

    def _perform(self, command: Command) -> None:
        self._grid.setFocus()
        if self._session.perform(command, self.option_chips.rolls):
            self.option_chips.clear()

    def _clicked(self, index: QModelIndex) -> None:
        self.use_number(index.row())

    def _ask_for_chart(self, at: QPoint) -> None:
        if attack := self.first_attack(max(self.actions_list.indexAt(at).row(), 0)):
            self.chart.emit(attack)

    def _show_odds(self) -> None:
        offers = self.actions_list.offers.offers
        self.actions_list.show_offers([replace(offer, odds=self._odds(offer.action)) for offer in offers])

    def _odds(self, action: Action | None) -> str:
        who = self.who
        targets = self.targets(who.id)[:1] if who else ()
        if not (who and action and targets):
            return ""

        first, *later = (self.command(who.id, step, targets) for step in multiattack_steps(who, action) or [action])
        return odds_text(self._session.fight, [first, *map(_without_extras, later)])


def _without_extras(step: Command) -> Command:
    """The ticked extras go to the first attack of a multiattack only."""
    return replace(step, attack=replace(step.attack, extras=())) if isinstance(step, MakeAttack) else step


def _warning(who: Combatant, targets: list[Combatant]) -> Line:
    """The selection outlasts the turn, so it is often the last attacker's target."""
    dead = sum(target.state == "dead" for target in targets)
    own = sum(target.state != "dead" and target.friendly == who.friendly for target in targets)
    words = ("DEAD TARGET", "OWN SIDE") if len(targets) == 1 else (f"{dead} DEAD", f"{own} ON OWN SIDE")
    return tuple(("accent", f"{text} · ") for text, count in zip(words, (dead, own), strict=True) if count)


def offers_of(who: Combatant, rules: RuleSet) -> list[Offer]:
    actions = [action for action in actions_of(who) if not _idle_spell(action)]
    offers = [Offer(action, action.name, detail_of(who, action, rules), is_ready(who, action)) for action in actions]
    return [*offers, Offer(None, "Other attack" if offers else "Attack", "type what was rolled")]


def _idle_spell(action: Action) -> bool:
    """Its save has no outcome that the program keeps. It can still be cast from the stat block."""
    save = action.save
    if action.kind != "spell" or not save:
        return False
    return not (save.damage or save.conditions or action.name.casefold() in ready_made())


def detail_of(who: Combatant, action: Action, rules: RuleSet) -> str:
    """What is left of it, what is rolled, and what it does."""
    attack, save = action.attack, action.save
    pieces = [uses_left_text(who, action)]
    if attack:
        pieces += [bonus_text(attack.bonus, rules), listed_damage(action, who, rules)]
        if "touch" in attack.forms and rules.touch:
            pieces.append("touch")
    elif save:
        pieces.append(save_text(save))
    else:
        pieces += [action.damage, ", ".join(step.name for step in multiattack_steps(who, action))]
    return " · ".join(filter(None, pieces))


def save_text(save: Save) -> str:
    pieces = [f"{save.ability.capitalize()} {save.dc or 'save'}", save.damage, ", ".join(save.conditions)]
    return " · ".join(filter(None, pieces))
