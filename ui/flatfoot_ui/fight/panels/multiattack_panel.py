"""A multiattack, with a target for each attack."""

from collections import Counter

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from flatfoot.fight.combat.attack_commands import actions_of
from flatfoot.fight.combat.multiattack import routines_of
from flatfoot.fight.command import Command
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.routine import Routine, RoutineStep, has_choices
from flatfoot.rules.refusal import Refusal
from flatfoot.views.statblock.action_numbers import numbers_text
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.panels.selection_panel import AttackPanel, foes_first
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import LineLabel, column, empty, label, scrolling
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.pick_list import CombatantChoice


def multiattacks_of(who: Combatant) -> list[tuple[Action, Routine]]:
    """Return each routine that has several steps or a choice, with its entry."""
    entries = ((action, routines_of(who, action)) for action in actions_of(who) if action.rays or not action.attack)
    return [
        (action, routine)
        for action, routines in entries
        for routine in routines
        if (routine.steps[1:] or has_choices(routines)) and not routine.in_turn
    ]


def _title(action: Action, routine: Routine) -> str:
    if not action.routines[1:]:
        return action.name
    steps = Counter(" or ".join(step.choices[:2]) for step in routine.steps)
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in steps.items())


class MultiattackPanel(AttackPanel):
    def __init__(self, window: FightContext, by: Combatant) -> None:
        super().__init__(window, f"Multiattack by {by.name}")
        self._by, self._routines = by, multiattacks_of(by)
        self._seen: list[int] = []
        self.targets: list[CombatantChoice] = []
        self.choices: dict[int, DropDown] = {}  # by the place of each step that has any
        self.routine = DropDown("Multiattack", [_title(*routine) for routine in self._routines])
        self.text, self._rows = label("", "dim", wrap=True), column(gap=8)
        hint = label(
            "Selected rows take the attacks in order, and the last takes the rest. An area reaches them all.",
            "dim",
            wrap=True,
        )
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
        usual = self._routines[self.routine.currentIndex()][1].steps
        for n, target in enumerate(self.targets):
            target.offer(foes)
            if picked and picked != self._seen:
                target.choose(picked[min(sum(step.usual for step in usual[:n]), len(picked) - 1)])
        self._seen = picked

    def command(self) -> Command:
        action, routine = self._routines[self.routine.currentIndex()]
        made = []
        for n, (step, target) in enumerate(zip(routine.steps, self.targets, strict=True)):
            name = self.choices[n].currentData() if n in self.choices else step.choices[0]
            if name and target.who:
                made.append((name, target.who))
        if not made:
            raise Refusal("There is nobody to attack.")
        steps, targets = zip(*made, strict=True)
        if not action.routines or (routine == action.routines[0] and steps == routine.usual):
            return self.option_chips.use(self._by.id, action, targets)
        others = tuple(who for who in self._seen if who not in targets)
        return replace(self.option_chips.use(self._by.id, action, targets + others), steps=steps)

    def _list(self) -> None:
        action, routine = self._routines[self.routine.currentIndex()]
        self.text.setText(action.text)
        empty(self._rows)
        self.targets, self.choices, self._seen = [], {}, []
        for n, step in enumerate(routine.steps):
            self.targets.append(CombatantChoice(f"Target of attack {n + 1}, {step.choices[0]}"))
            self._rows.addLayout(column(self._heading(n, step, action), self.targets[-1], gap=2))
        self.setFocusProxy(self.targets[next((n for n, step in enumerate(routine.steps) if step.usual), 0)])
        self.follow()
        if self.isVisible():
            chain(self.body)

    def _heading(self, n: int, step: RoutineStep, action: Action) -> QWidget:
        """Return the step's name and numbers, or a list of them if it has a choice."""
        entries = [action] if action.rays else list(filter(None, map(self._by.creature.action, step.choices)))
        numbers = [numbers_text(self._by, entry, self.session.rules) for entry in entries]
        if step.usual and not entries[1:]:
            line = LineLabel(14)
            line.show_line((("strong", entries[0].name), ("", f" {numbers[0]}")))
            return line
        choice = self.choices[n] = DropDown(f"Attack {n + 1}")
        for entry, text in zip(entries, numbers, strict=True):
            choice.addItem(f"{entry.name} {text}".strip(), entry.name)
        if not step.usual:
            choice.insertItem(0, f"No {entries[0].name}" if not entries[1:] else "Nothing more", "")
            choice.setCurrentIndex(0)
        return choice


def show_multiattack(window: FightContext) -> None:
    """Open the panel for whoever acts. Under side initiative, that is the first of the selected whose side acts."""
    fight = window.session.core.acting_fight
    acting = [who for who in (*map(fight.combatants.get, window.selected()), fight.actor) if who and fight.acting(who)]
    if by := next(filter(multiattacks_of, acting), None):
        window.show_panel(MultiattackPanel(window, by))
    else:
        window.session.told.emit(f"{acting[0].name} has no multiattack." if acting else "It is nobody's turn.", True)
