"""A multiattack, with a target for each attack."""

from flatfoot.fight.combat.attack_commands import actions_of, multiattack_steps
from flatfoot.fight.command import Command
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.refusal import Refusal
from flatfoot.views.statblock.action_numbers import numbers_text
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.panels.selection_panel import AttackPanel, foes_first
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import LineLabel, column, empty, label, scrolling
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.pick_list import CombatantChoice


def routines_of(who: Combatant) -> list[Action]:
    return [
        action
        for action in actions_of(who)
        if (action.rays or not action.attack) and multiattack_steps(who, action)[1:]
    ]


class MultiattackPanel(AttackPanel):
    def __init__(self, window: FightContext, by: Combatant) -> None:
        super().__init__(window, f"Multiattack by {by.name}")
        self._by, self._routines = by, routines_of(by)
        self._seen: list[int] = []
        self.targets: list[CombatantChoice] = []
        self.routine = DropDown("Multiattack", [action.name for action in self._routines])
        self.text, self._rows = label("", "dim", wrap=True), column(gap=8)
        hint = label("Selected rows take the attacks in order, and the last takes the rest.", "dim", wrap=True)
        self.body.addWidget(self.routine)
        self.body.addWidget(scrolling(column(self.text, self._rows, hint, None, gap=12, margins=(0, 0, 4, 0))), 1)
        self.body.addWidget(self.option_chips)
        self.body.addLayout(self.go_buttons("Attack"))
        self.routine.setVisible(len(self._routines) > 1)
        self.option_chips.offer(by, self.session.rules)
        self.routine.activated.connect(self._list)
        self._list()

    def follow(self) -> None:
        fight = self.session.fight
        if self._by.id not in fight.combatants:
            self.closed.emit()
            return
        picked, foes = [who.id for who in self.picked if who.id != self._by.id], foes_first(self._by, fight)
        for n, target in enumerate(self.targets):
            target.offer(foes)
            if picked and picked != self._seen:
                target.choose(picked[min(n, len(picked) - 1)])
        self._seen = picked

    def command(self) -> Command:
        targets = tuple(filter(None, (target.who for target in self.targets)))
        if not targets:
            raise Refusal("There is nobody to attack.")
        return self.option_chips.use(self._by.id, self._routines[self.routine.currentIndex()], targets)

    def _list(self) -> None:
        action = self._routines[self.routine.currentIndex()]
        self.text.setText(action.text)
        empty(self._rows)
        self.targets, self._seen = [], []
        for n, step in enumerate(multiattack_steps(self._by, action), 1):
            name = LineLabel(14)
            name.show_line((("strong", step.name), ("", f" {numbers_text(self._by, step, self.session.rules)}")))
            self.targets.append(CombatantChoice(f"Target of attack {n}, {step.name}"))
            self._rows.addLayout(column(name, self.targets[-1], gap=2))
        self.setFocusProxy(self.targets[0])
        self.follow()
        if self.isVisible():
            chain(self.body)


def show_multiattack(window: FightContext) -> None:
    """Open the panel for whoever acts. Under side initiative, that is the first of the selected whose side acts."""
    fight = window.session.core.acting_fight
    acting = [who for who in (*map(fight.combatants.get, window.selected()), fight.actor) if who and fight.acting(who)]
    if by := next(filter(routines_of, acting), None):
        window.show_panel(MultiattackPanel(window, by))
    else:
        window.session.told.emit(f"{acting[0].name} has no multiattack." if acting else "It is nobody's turn.", True)
