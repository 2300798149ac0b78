"""Casting any spell: the caster's own first, and then the rest of the SRD's."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from flatfoot.bestiary.spell_use import search_spells
from flatfoot.bestiary.spells import Spell
from flatfoot.phrases import ordinal
from flatfoot.views.statblock.reference_text import spell_page
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.pane.cast_controls import CastControls
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.widgets.pick_list import PickList
from flatfoot_ui.widgets.search_field import SearchField


class CastPanel(Panel):
    def __init__(self, window: FightContext) -> None:
        super().__init__(window.session, "Cast a spell")
        self._spells: list[Spell] = []
        caster = self.session.core.acting_fight.turn or next(iter(window.selected()), None)
        self.search, self.found = SearchField("Spell", "cure wounds, fireball…"), PickList("Spells")
        self.search.setMaxLength(200)
        self.text = StatBlockView(self.session, preview=True)
        self.controls = CastControls(self.session, window.fight.pane.attacking, window.fight.grid, caster)
        self.body.addWidget(self.search)
        self.body.addWidget(self.found, 2)
        self.body.addWidget(self.text, 3)
        self.body.addWidget(self.controls)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._look)
        self.search.stepped.connect(self.found.step)
        self.found.currentRowChanged.connect(self._show_spell)
        self.found.doubleClicked.connect(self.controls.go)
        self.controls.by.activated.connect(self._show_spell)
        self.controls.cast.connect(self.closed)
        self._look()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.controls.go()
        else:
            super().keyPressEvent(event)

    def _look(self) -> None:
        caster, game = self.controls.caster, self.session.rules.game
        self._spells = search_spells(self.search.text(), caster.creature, game) if caster else []
        picks = ((one.name, f"{ordinal(one.level)} level" if one.level else "cantrip", "") for one in self._spells)
        self.found.show_picks(picks, 0)
        self.found.fit(tight=bool(self._spells))
        self.complain("" if self._spells else "The SRD has no such spell. For another, use Area effect or Condition.")
        self._show_spell()

    def _show_spell(self) -> None:
        caster, row = self.controls.caster, self.found.currentRow()
        name = self._spells[row].name if row >= 0 else ""
        self.text.setVisible(bool(name))
        if caster and name:
            self.text.show_document(*spell_page(name, caster.creature.source, self.session.rules.game))
        self.controls.show_spell(name)


def show_cast(window: FightContext) -> None:
    window.show_panel(CastPanel(window))
