"""Prep's first column: the parked fights, and the encounters with what can be done to them."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame

from flatfoot.encounters.parking import parked_fights
from flatfoot.fight.command import StoreRecords
from flatfoot.library.encounter import Parked
from flatfoot.library.shelves import ENCOUNTERS, PARKED
from flatfoot_ui.prep.encounter_list import EncounterList
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.prep.resume_fight import resume
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import fit
from flatfoot_ui.widgets.basics import LineLabel, column, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering
from flatfoot_ui.widgets.search_field import SearchField

_PARKED_IN_VIEW = 2


class _ParkedCard(QFrame):
    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        self._session, self._key = window.session, ""
        self.setProperty("role", "card")
        self._title, self._progress = LineLabel(14, "book"), LineLabel(11)
        self._resume = Button("Resume", lambda: resume(window, self._key), look="quiet", icon="play")
        self._discard = Button("", self._drop, look="quiet", icon="trash", name="Discard this parked fight")
        words = column(self._title, self._progress, gap=0, margins=(7, 0, 4, 0))
        self.setLayout(column(words, row(self._resume, None, self._discard, gap=0), gap=2, margins=(2, 6, 2, 3)))

    def show_parked(self, key: str, parked: Parked) -> None:
        self._key = key
        self._title.show_line((("strong", parked.title),))
        self._progress.show_line((("", parked.progress),))
        self._resume.setAccessibleName(f"Resume {parked.title}")

    def _drop(self) -> None:
        title = self._title.text()
        if self._session.perform(StoreRecords(f"discarding {title}", {(PARKED.kind, self._key): None})):
            self._session.told.emit(f"Discarded {title}. Undo brings it back.", False)


class EncountersColumn(QFrame):
    new_wanted, folder_wanted = Signal(), Signal()

    def __init__(self, window: WindowContext, open_encounter: OpenEncounter) -> None:
        super().__init__()
        self._window, self._open_encounter = window, open_encounter
        self.setProperty("role", "pane")
        self.search, self.list = SearchField("Search the encounters", "Search"), EncounterList(open_encounter)
        self.search.setProperty("role", "")
        self.options = offering(Button(look="quiet", icon="ellipsis", name="Options of the encounter"), self._offers)
        self._nothing, self._caption = (
            label("No encounter mentions that.", "dim", wrap=True),
            label("Parked fights", "caption"),
        )
        self.cards: list[_ParkedCard] = []
        self._stack = column(gap=6)
        self._parked = scrolling(column(self._stack, None, gap=0))
        new = Button("New encounter", self.new_wanted.emit, look="quiet", icon="plus")
        head = row(label("Encounters", "caption"), self.options, gap=2)
        layout = column(head, self.search, new, self._nothing, gap=6, margins=(12, 8, 8, 10))
        layout.addWidget(self.list, 1)
        layout.addWidget(self._caption)
        layout.addWidget(self._parked)
        self.setLayout(layout)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._pop_up)
        self.search.stepped.connect(self.list.step)
        self.search.returnPressed.connect(self._open_first)
        for signal in (open_encounter.changed, self.search.textChanged, self.list.folded):
            signal.connect(self._follow)

    def _follow(self) -> None:
        self.list.show_matches(self.search.text().strip())
        self.options.setEnabled(bool(self._open_encounter.outlines))
        self._nothing.setVisible(bool(self._open_encounter.outlines) and not self.list.encounters.rows)
        parked = parked_fights(self._open_encounter.session.library)
        cards = fit(self._stack, self.cards, len(parked), lambda _: _ParkedCard(self._window))
        for card, fight in zip(cards, parked, strict=True):
            card.show_parked(*fight)
        self._caption.setVisible(bool(parked))
        self._parked.setVisible(bool(parked))
        if cards:
            height = cards[0].sizeHint().height() + 6
            self._parked.setFixedHeight(min(height * len(cards), height * _PARKED_IN_VIEW + theme.px(24)))

    def _open_first(self) -> None:
        if not self.list.current:
            self.list.step(1)

    def _pop_up(self, at: QPoint) -> None:
        if self.list.current and (menu := self.options.menu()):
            menu.popup(self.list.viewport().mapToGlobal(at))

    def _offers(self) -> Iterator[Offer]:
        open_encounter, current = self._open_encounter, self.list.current
        if current and not current[1]:
            yield "Rename the folder", self._rename
            keys = [key for key, one in open_encounter.in_order() if one.folder == current[0]]
            yield "Export the folder…", partial(self._export, keys)
        elif encounter := open_encounter.encounter:
            if current:
                yield "Rename", self._rename
            yield "Duplicate", open_encounter.duplicate
            played = open_encounter.is_played(open_encounter.key)
            yield "Mark as not played" if played else "Mark as played", partial(open_encounter.mark_played, not played)
            yield "Move to a folder…", self.folder_wanted.emit
            yield "Export…", partial(self._export, [open_encounter.key])
            yield f"Delete {encounter.name[:40]}", open_encounter.delete
        yield None
        yield "Export all the encounters…", partial(self._export, [key for key, _ in open_encounter.in_order()])

    def _rename(self) -> None:
        self.list.edit(self.list.currentIndex())

    def _export(self, keys: list[str]) -> None:
        from flatfoot_ui.creatures.export_dialogs import export_encounters

        self._open_encounter.settling.emit()
        export_encounters(
            self._window, [*filter(None, map(self._open_encounter.session.library.all(ENCOUNTERS).get, keys))]
        )
