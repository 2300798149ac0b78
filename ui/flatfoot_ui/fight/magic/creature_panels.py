"""Choosing a creature from the bestiary: a form to take, or some to summon."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSpinBox

from flatfoot.bestiary.catalog_entry import CatalogEntry
from flatfoot.fight.command import Command, Together
from flatfoot.fight.effects.forms import TakeForm, kind_borne
from flatfoot.fight.state import MAX_COMBATANTS
from flatfoot.fight.summons import Summon
from flatfoot.library.creature_search import count_and_name, creature_of, search_creatures
from flatfoot.phrases import listed
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.forms import form_kinds
from flatfoot_ui.fight.panels.duration_fields import stepper
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.statblock.creature_list import CreatureList
from flatfoot_ui.statblock.creature_preview import CreaturePreview
from flatfoot_ui.widgets.basics import label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.search_field import SearchField


class _CreaturePanel(Panel):
    """A search of the bestiary. Enter or a double click performs the command for the creature that is current."""

    def __init__(self, session: QtSession, title: str, hint: str) -> None:
        super().__init__(session, title)
        self.search, self.found = SearchField("Creature", hint), CreatureList()
        self.body.addWidget(self.search)
        self.body.addWidget(self.found, 2)
        self.body.addWidget(CreaturePreview(session, self.found), 3)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self.look)
        self.search.stepped.connect(self.found.step)
        self.found.doubleClicked.connect(self.go)

    def look(self) -> None:
        raise NotImplementedError

    def command(self, creature: Creature) -> Command:
        raise NotImplementedError

    def matches(self, words: str) -> list[CatalogEntry]:
        return search_creatures(words, self.session.rules, self.session.library)

    def go(self) -> None:
        if not (entry := self.found.entry):
            self.complain("No creature has that name.")
        elif refusal := self.session.guarded(
            lambda: self.finish(self.command(creature_of(entry, self.session.library)))
        ):
            self.complain(refusal)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.go()
        else:
            super().keyPressEvent(event)


class FormPanel(_CreaturePanel):
    def __init__(self, session: QtSession, bearers: list[Combatant]) -> None:
        super().__init__(session, f"A form for {listed([who.name for who in bearers])}", "brown bear")
        self._bearers, self._kinds = bearers, list(form_kinds(session.rules.game.source).values())
        self.kind = DropDown("Kind of form", [kind.name for kind in self._kinds])
        if borne := kind_borne(bearers[0], session.rules):
            self.kind.setCurrentIndex(self._kinds.index(borne))
        last = row(Button("Take this form", self.go, look="primary", key="Enter"), label("as", "dim"))
        last.addWidget(self.kind, 1)
        self.body.addLayout(last)
        self.kind.activated.connect(self.look)
        self.look()

    def look(self) -> None:
        """The creatures of the types that this kind of form allows come first."""
        types = self._kinds[self.kind.currentIndex()].types
        self.found.show_entries(sorted(self.matches(self.search.text()), key=lambda entry: entry.kind not in types))

    def command(self, creature: Creature) -> Command:
        kind = self._kinds[self.kind.currentIndex()].name
        return Together(tuple(TakeForm(who.id, creature, kind) for who in self._bearers))


class SummonPanel(_CreaturePanel):
    def __init__(self, session: QtSession, owner: Combatant) -> None:
        super().__init__(session, f"{owner.name} summons", "4 wolves")
        self._owner = owner.id
        self.count = QSpinBox(minimum=1, maximum=MAX_COMBATANTS, prefix="× ")
        ends = f"{owner.concentration} or the fight" if owner.concentration else "the fight"
        self.body.addWidget(label(f"They leave when {ends} ends.", "dim", wrap=True))
        self.body.addLayout(
            row(stepper(self.count, "How many"), None, Button("Summon", self.go, look="primary", key="Enter"), gap=5)
        )
        self.look()

    def look(self) -> None:
        count, words = count_and_name(self.search.text())
        self.count.setValue(count or self.count.value())
        self.found.show_entries(self.matches(words))

    def command(self, creature: Creature) -> Command:
        return Summon(self._owner, creature, self.count.value())
