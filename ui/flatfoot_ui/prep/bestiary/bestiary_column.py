"""Prep's second column: the search of the bestiary, and the stat block of what it found."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from flatfoot.bestiary.catalog_entry import CatalogEntry
from flatfoot.fight.state import Squad
from flatfoot.library.creature_search import count_and_name, creature_of, own_entries, search_creatures
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.statblock.block_parts import Link
from flatfoot_ui.keyboard.layouts import is_key
from flatfoot_ui.prep.bestiary.creature_buttons import CreatureButtons
from flatfoot_ui.prep.bestiary.filter_chips import COLUMN_ORDERS, FilterChips
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.statblock.creature_list import CreatureList
from flatfoot_ui.statblock.lookup_panel import LookupPanel, match_of
from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import Ruled, shorten
from flatfoot_ui.widgets.basics import column, frame, label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import ClickSelects, UndoPass
from flatfoot_ui.widgets.search_field import SearchField

_PAUSE = 70  # ms after a keystroke before the stat block is laid out, so that the results never wait for it
_LIST_SHARE, _LEAST_ROWS = 0.22, 3
_MARGIN = 13


class BestiaryColumn(QFrame):
    def __init__(self, window: WindowContext, open_encounter: OpenEncounter) -> None:
        super().__init__()
        self._window, self._session, self._open_encounter = window, window.session, open_encounter
        self._own: Mapping[str, CatalogEntry] | None = None
        self._rules: RuleSet | None = None
        self.creature: Creature | None = None  # whose stat block is shown
        self.setProperty("role", "pane")
        self.search = SearchField("Search the bestiary", "Search, such as “3 goblins”")
        UndoPass(self.search)
        ClickSelects(self.search)
        self.filters, self.found = FilterChips(self._session), CreatureList()
        self.block = StatBlockView(self._session)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self.tools = CreatureButtons(window, self._settled)
        self._new = Button("", self.tools.open_editor, look="quiet", icon="plus", name="New creature")
        advice = label("Nothing fits. Try fewer words, or make the creature yourself.", "dim", wrap=True)
        self._clear = Button("Clear the filters", self.filters.clear)
        self._nothing = frame("", column(advice, self._clear))
        self._nothing.hide()
        self._head = [label("Bestiary", "caption"), self.filters.sort, self._new]
        page = Ruled()
        page.setLayout(column(self.block, margins=(0, 8, 0, 0)))
        layout = column(row(*self._head, gap=2), gap=6, margins=(_MARGIN, 8, _MARGIN, 10))
        for part in (self.search, self.filters, self._nothing, self.found, page, self.tools):
            layout.addWidget(part, part is page)
        self.setLayout(layout)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._look)
        self.filters.changed.connect(self._look)
        self.search.stepped.connect(self.found.step)
        self.tools.add.clicked.connect(self._add)
        self.search.returnPressed.connect(self._add)
        self.found.activated.connect(self._add)
        self.found.clicked.connect(self._show_current)
        self.found.selectionModel().currentChanged.connect(self._show_soon)
        self.found.horizontalHeader().sectionClicked.connect(self._sort)
        self._pause.timeout.connect(self._show_current)
        self.block.looked_up.connect(self._look_up)
        open_encounter.changed.connect(self._follow)
        theme.changed.connect(self._fit)
        self.show_creature(None)

    def start_search(self) -> None:
        """Focus the search and select its text, so that the next key replaces it."""
        self.search.setFocus()
        self.search.selectAll()

    def show_creature(self, creature: Creature | None) -> None:
        self._pause.stop()
        self.creature = creature
        self.block.show_block(Combatant(0, creature) if creature else None)
        self._word()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_key(event, "F2"):
            self.tools.edit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Size the list to hold whole rows."""
        line = self.found.verticalHeader().defaultSectionSize()
        rows = max(_LEAST_ROWS, round(self.height() * _LIST_SHARE / line))
        self.found.setFixedHeight(self.found.horizontalHeader().sizeHint().height() + rows * line)
        self._word()

    def _word(self) -> None:
        shorten(self._head, 0, self.width() - 2 * _MARGIN, {self._new: ("New creature", "")})
        self.tools.offer(self.creature, to_wave=bool(self._open_encounter.group))

    def _follow(self) -> None:
        """Search again when the creatures or rules change. If just one creature is new or changed, select it."""
        self._word()
        if not self._open_encounter.stocked:
            return
        old, own = self._own, own_entries(self._session.library)
        if own is old and self._rules == self._session.rules:
            return
        self._own, self._rules, picked = own, self._session.rules, self.found.entry
        fresh = [] if old is None else [entry for key, entry in own.items() if old.get(key) is not entry]
        self.filters.follow_rules()
        self._look()
        if len(fresh) == 1 and not self.found.pick(picked := fresh[0]):
            self.filters.clear()
            self.search.clear()
        if picked:
            self.found.pick(picked)
        self._show_current()

    def _look(self) -> None:
        entries = search_creatures(count_and_name(self.search.text())[1], self._session.rules, self._session.library)
        sifted = self.filters.filter.sift(entries)
        self.found.show_entries(sifted)
        self.found.setVisible(bool(sifted))
        self._nothing.setVisible(not sifted)
        self._clear.setVisible(len(sifted) < len(entries))
        self._word()
        self._show_soon()

    def _sort(self, section: int) -> None:
        self.filters.order_by(COLUMN_ORDERS[section])

    def _show_soon(self) -> None:
        self._pause.start()

    def _show_current(self) -> None:
        creature, entry = None, self.found.entry
        with suppress(Refusal):  # the campaign reports a record that it cannot read
            creature = creature_of(entry, self._session.library) if entry else None
        self.show_creature(creature)

    def _settled(self) -> Creature | None:
        self._open_encounter.stock()
        if self._pause.isActive():
            self._show_current()
        return self.creature

    def _add(self) -> None:
        if creature := self._settled():
            count = count_and_name(self.search.text())[0] or 1
            rolled = self._session.rules.game.rolls_hit_points and bool(
                creature.source
            )  # a module's hit points are meant
            self._open_encounter.add(Squad(creature, count, rolled=rolled))
            self.search.selectAll()
            self.search.setModified(False)  # so that undo takes the creature back, not the typing

    def _look_up(self, link: Link) -> None:
        self._window.show_panel(
            LookupPanel(self._session, [match_of(link)], self.creature.source if self.creature else "")
        )
