"""Adding to the fight: from the bestiary as you type, or by a name alone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox

from flatfoot.fight.command import Together
from flatfoot.fight.facts.set_facts import Facts
from flatfoot.fight.roster.add_combatants import AddCreatures, NewCombatant
from flatfoot.fight.state import MAX_COMBATANTS, Squad
from flatfoot.library.creature_search import count_and_name, creature_of, search_creatures
from flatfoot.rules.combatant import Side
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.fight.panels.duration_fields import stepper
from flatfoot_ui.forms.combatant_panels import NewCombatantPanel
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.shared_initiative import can_share_initiative, switch_shared_initiative
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.statblock.creature_list import CreatureList
from flatfoot_ui.statblock.creature_preview import CreaturePreview
from flatfoot_ui.widgets.basics import field, label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout
from flatfoot_ui.widgets.search_field import SearchField


class AddPanel(Panel):
    """Stays open after each, so that a whole encounter is added in one go."""

    def __init__(self, window: WindowContext) -> None:
        super().__init__(window.session, "Add to the fight")
        self._window, rules = window, window.session.rules
        self.search, self.found = SearchField("Creature or name", "3 goblins, or any name"), CreatureList()
        self.count = QSpinBox(minimum=1, maximum=MAX_COMBATANTS, prefix="× ")
        self.ally, self.concealed = QCheckBox("Ally"), QCheckBox("Concealed")
        self.rolled, self.initiative = QCheckBox("Roll hit points"), QCheckBox("Roll initiative")
        self.rolled.setChecked(rules.game.rolls_hit_points)
        self.initiative.setChecked(
            self.session.library.settings.monsters == "program" and not initiative_of(rules).by_side
        )
        self.one_roll = QCheckBox("One initiative for copies")
        self.one_roll.setToolTip(tip("This is the Initiative rule, so it holds for every fight."))
        self.one_roll.clicked.connect(self._share_initiative)
        self.alias = field("Alias", "What the players see it as (optional)")
        self.add = Button("Add", self._add, look="primary", key="Enter")
        self.as_enemy = Button("Monster", lambda: self._add_named(None), name="Add a monster that has only this name")
        self.as_character = Button(
            "Character", lambda: self._add_named("character"), name="Add a character of this name"
        )
        self.body.addWidget(self.search)
        self.body.addWidget(self.found, 2)
        self.block = CreaturePreview(self.session, self.found)
        self.body.addWidget(self.block, 3)
        self.body.addLayout(FlowLayout(self.ally, self.concealed, self.rolled, self.initiative, self.one_roll, gap=8))
        self.body.addWidget(self.alias)
        self.body.addLayout(row(stepper(self.count, "How many"), None, self.add, gap=5))
        self.body.addWidget(label("Or by that name alone", "caption"))
        self.body.addLayout(FlowLayout(self.as_enemy, self.as_character, Button("Full form…", self._form)))
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._look)
        self.search.stepped.connect(self.found.step)
        self.found.doubleClicked.connect(self._add)
        self.session.changed.connect(self._follow_rules)
        self._follow_rules()
        self._look()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter adds from whichever field was filled in last."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._add()
        else:
            super().keyPressEvent(event)

    def _follow_rules(self) -> None:
        self.one_roll.setChecked(initiative_of(self.session.rules).groups_copies)
        self.one_roll.setVisible(can_share_initiative(self.session.rules))

    def _share_initiative(self) -> None:
        self.attempt(switch_shared_initiative(self.session))
        self._follow_rules()

    def _typed(self) -> tuple[int, str]:
        count, words = count_and_name(self.search.text())
        return self.count.value() if count is None else count, words

    def _look(self) -> None:
        count, words = self._typed()
        self.count.setValue(count)
        self.found.show_entries(search_creatures(words, self.session.rules, self.session.library))
        if not words:
            self.found.setCurrentIndex(self.found.creatures.index(-1, 0))
        self.as_enemy.setEnabled(bool(words))
        self.as_character.setEnabled(bool(words))
        self.complain("")

    def _add(self) -> None:
        count, words = self._typed()
        if entry := self.found.entry:
            creature = creature_of(entry, self.session.library)
            side: Side = "character" if creature.character else "ally" if self.ally.isChecked() else "enemy"
            squad = Squad(
                creature, count, side, self.concealed.isChecked(), self.alias.text().strip(), self.rolled.isChecked()
            )
            self._go_on(self.attempt(AddCreatures(squad, self.initiative.isChecked() and not creature.character)))
        elif words:
            self._add_named(None)
        else:
            self.closed.emit()

    def _add_named(self, side: Side | None) -> None:
        count, name = self._typed()
        facts: Facts = (("side", side or ("ally" if self.ally.isChecked() else "enemy")),)
        facts += (("concealed", "on" if self.concealed.isChecked() else "off"), ("alias", self.alias.text()))
        self._go_on(self.attempt(Together((NewCombatant(name, facts),) * min(max(count, 1), MAX_COMBATANTS + 1))))

    def _go_on(self, added: bool) -> None:
        if added:
            self.search.clear()
            self.alias.clear()
            self.count.setValue(1)
            if not self.session.waiting:
                self.search.setFocus()

    def _form(self) -> None:
        side: Side = "ally" if self.ally.isChecked() else "enemy"
        concealed, alias = self.concealed.isChecked(), self.alias.text().strip()
        self._window.show_panel(
            NewCombatantPanel(self.session, side, self._typed()[1], concealed=concealed, alias=alias)
        )


def show_add(window: WindowContext) -> None:
    window.show_view("Fight")
    window.show_panel(AddPanel(window))
