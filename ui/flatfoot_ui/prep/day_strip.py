"""The adventuring day under Prep's columns: the day that the open encounter is part of."""

from collections.abc import Callable, Iterator
from functools import partial
from uuid import uuid4

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from flatfoot.fight.command import StoreRecords
from flatfoot.fight.state import Fight
from flatfoot.forecast.worker.worker_jobs import DayJob, ForecastJob
from flatfoot.library.day import RESTS, Day, Stop, check_length
from flatfoot.library.shelves import DAYS, ENCOUNTERS
from flatfoot_ui.forecast.day_board import DayBoard
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.widgets.basics import column, label, row
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering

_MOST_OFFERED = 30  # encounters in the menu, those of the open one's folder first


class DayStrip(QFrame):
    def __init__(self, open_encounter: OpenEncounter, job: Callable[[Fight], ForecastJob]) -> None:
        """`job` gives the forecast's assumptions."""
        super().__init__()
        self.setProperty("role", "log")
        self._open_encounter, self._session, self._job = open_encounter, open_encounter.session, job
        self._key, self._day = "", Day()
        self.board = DayBoard(self._card_offers)
        self.add = offering(Button("Fight or rest", look="chip", icon="plus"), self._add_offers)
        self.add.setAccessibleName("Add a fight or rest to the day")
        head = row(label("The adventuring day", "side heading"), self.board.summary, self.add, gap=12)
        self.setLayout(column(head, self.board, gap=4, margins=(14, 6, 14, 4)))
        self.board.hide()

    def place_of_open(self) -> tuple[tuple[Stop, ...], int] | None:
        """Return the day's stops and the open encounter's place among them, if it is part of a day."""
        library, opened = self._session.library, self._open_encounter.key
        days = library.all(DAYS)
        self._key = next((key for key in (self._key, *days) if opened in days.get(key, Day()).stops), "")
        self._day = days.get(self._key, Day()).without_deleted(library.all(ENCOUNTERS))
        if opened not in self._day.stops:
            return None
        stops = self._day.with_encounters(library.all(ENCOUNTERS))
        return tuple(stop if isinstance(stop, str) else stop.bare for stop in stops), self._day.stops.index(opened)

    def follow(self) -> None:
        self.add.setEnabled(self._open_encounter.encounter is not None)
        if (found := self.place_of_open()) and self.isVisible():
            self.board.show_day(DayJob(self._job(self._session.fight), found[0]), found[1])
        else:
            self.board.show_day(None)
            self.board.summary.show_line((("", "Line up fights and rests, and see what the party has left."),))

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.board.asker.busy and not event.spontaneous():
            self.board.asker.cancel()

    def _add_offers(self) -> Iterator[Offer]:
        stops, opened = self._day.stops or (self._open_encounter.key,), self._open_encounter.encounter
        for rest in RESTS if self._session.rules.game.has_short_rests else RESTS[1:]:
            yield rest.capitalize(), partial(self._store, "adding to the day", (*stops, rest))
        yield None
        if opened and not self._day.stops:
            yield from self._days_to_join()
        folder = opened.folder if opened else ""
        outlines = sorted(self._open_encounter.in_order(), key=lambda item: item[1].folder != folder)
        for key, outline in outlines[:_MOST_OFFERED]:
            starts_day = not self._day.stops and key == self._open_encounter.key
            yield outline.name[:60], partial(self._store, "adding to the day", stops if starts_day else (*stops, key))

    def _days_to_join(self) -> Iterator[Offer]:
        outlines = self._open_encounter.outlines
        for key, day in self._session.library.all(DAYS).items():
            stops = day.without_deleted(outlines).stops
            if first := next((outlines[stop].name for stop in stops if stop in outlines), None):
                joined = partial(self._store, "adding to the day", (*stops, self._open_encounter.key), key)
                yield f"Put this at the end of the day that starts with {first[:40]}", joined

    def _card_offers(self, place: int) -> Iterator[Offer]:
        stops = self._day.stops
        stop, others = stops[place], (*stops[:place], *stops[place + 1 :])
        if stop not in RESTS:
            yield "Open this encounter", partial(self._open_encounter.open, stop)
        for words, to in (("Move earlier", place - 1), ("Move later", place + 1)):
            if 0 <= to < len(stops):
                yield words, partial(self._store, "reordering the day", (*others[:to], stop, *others[to:]))
        yield "Take it out of the day", partial(self._store, "taking a stop out of the day", others)

    def _store(self, title: str, stops: tuple[str, ...], key: str = "") -> None:
        self._open_encounter.settling.emit()
        if refusal := self._session.guarded(partial(check_length, stops)):
            self._session.told.emit(refusal, True)
            return
        self._key, fights = key or self._key or uuid4().hex, [stop for stop in stops if stop not in RESTS]
        day = Day(stops) if fights else None
        if day and self._open_encounter.key not in fights:
            self._open_encounter.open(fights[0])
        self._session.perform(StoreRecords(title, {(DAYS.kind, self._key): day}))
