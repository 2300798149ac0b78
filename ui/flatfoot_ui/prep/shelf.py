"""Prep's first column: the parked fights, and the encounters with what can be done to them."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame

from flatfoot.encounters.parking import parked_fights
from flatfoot.fight.command import StoreRecords
from flatfoot.library.encounter import Parked
from flatfoot.library.shelves import ENCOUNTERS, PARKED
from flatfoot_ui.arranging import fit
from flatfoot_ui.buttons import Button
from flatfoot_ui.controls import Offer, offering
from flatfoot_ui.prep.acts import resume
from flatfoot_ui.prep.bench import Bench
from flatfoot_ui.prep.encounter_list import EncounterList
from flatfoot_ui.search import SearchField
from flatfoot_ui.theme import theme
from flatfoot_ui.widgets import LineLabel, column, label, row, scrolling

if TYPE_CHECKING:
    from flatfoot_ui.window import Window

_PARKED_IN_VIEW = 2


class _ParkedCard(QFrame):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._desk, self._key = window.desk, ""
        self.setProperty("role", "card")
        self._title, self._progress = LineLabel(14), LineLabel(11)
        self._resume = Button("Resume", lambda: resume(window, self._key), look="quiet", icon="play")
        self._discard = Button("", self._drop, look="quiet", icon="trash-2", name="Discard this parked fight")
        words = column(self._title, self._progress, gap=0, margins=(7, 0, 4, 0))
        self.setLayout(column(words, row(self._resume, None, self._discard, gap=0), gap=2, margins=(2, 6, 2, 3)))

    def show_parked(self, key: str, parked: Parked) -> None:
        self._key = key
        self._title.show_line((("strong", parked.title),))
        self._progress.show_line((("", parked.progress),))
        self._resume.setAccessibleName(f"Resume {parked.title}")

    def _drop(self) -> None:
        title = self._title.text()
        if self._desk.perform(StoreRecords(f"discarding {title}", {(PARKED.kind, self._key): None})):
            self._desk.told.emit(f"Discarded {title}. Undo brings it back.", False)


class Shelf(QFrame):
    new_wanted, folder_wanted = Signal(), Signal()

    def __init__(self, window: "Window", bench: Bench) -> None:
        super().__init__()
        self._window, self._bench = window, bench
        self.setProperty("role", "pane")
        self.search, self.list = SearchField("Search the encounters", "Search"), EncounterList(bench)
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
        head = row(label("Encounters", "caption"), None, self.options)
        layout = column(head, self.search, new, self._nothing, gap=6, margins=(12, 8, 8, 10))
        layout.addWidget(self.list, 1)
        layout.addWidget(self._caption)
        layout.addWidget(self._parked)
        self.setLayout(layout)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._pop_up)
        self.search.stepped.connect(self.list.step)
        self.search.returnPressed.connect(self._open_first)
        for signal in (bench.changed, self.search.textChanged, self.list.folded):
            signal.connect(self._follow)

    def _follow(self) -> None:
        self.list.show_matches(self.search.text().strip())
        self.options.setEnabled(bool(self._bench.outlines))
        self._nothing.setVisible(bool(self._bench.outlines) and not self.list.encounters.rows)
        parked = parked_fights(self._bench.desk.library)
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
        bench, current = self._bench, self.list.current
        if current and not current[1]:
            yield "Rename the folder", self._rename
            keys = [key for key, one in bench.in_order() if one.folder == current[0]]
            yield "Export the folder…", partial(self._export, keys)
        elif encounter := bench.encounter:
            yield from [("Rename", self._rename)] * bool(current)
            yield "Duplicate", bench.duplicate
            yield "Move to a folder…", self.folder_wanted.emit
            yield "Export…", partial(self._export, [bench.key])
            yield f"Delete {encounter.name[:40]}", bench.delete
        yield None
        yield "Export all the encounters…", partial(self._export, [key for key, _ in bench.in_order()])

    def _rename(self) -> None:
        self.list.edit(self.list.currentIndex())

    def _export(self, keys: list[str]) -> None:
        from flatfoot_ui.creatures.exporting import export_encounters

        self._bench.settling.emit()
        export_encounters(self._window, [*filter(None, map(self._bench.desk.library.all(ENCOUNTERS).get, keys))])
