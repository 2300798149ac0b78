"""The forecast of an adventuring day: its cards, and the line that sums it up."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.forecast.planning.day_result import DayForecast, StopForecast
from flatfoot.forecast.result import Forecast
from flatfoot.forecast.worker.worker_jobs import DayJob
from flatfoot.library.day import title_of
from flatfoot.phrases import counted
from flatfoot_ui.forecast.day_chart import RowNames, StopCard, rows_for
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import fit
from flatfoot_ui.widgets.basics import LineLabel, row, scrolling, tip
from flatfoot_ui.widgets.controls import Offer, offering

_SCROLL_BAR = 10
_MOST_LEFT_OUT = 6
_MEANING = "Cards show what is left, on average."


def _progress(whole: Forecast) -> tuple[str, str]:
    if whole.fights < whole.planned:
        return f"Played {whole.fights:,}", f"of {counted(whole.planned, 'day')}"
    return "Played", counted(whole.fights, "day")


class DayBoard(QWidget):
    def __init__(self, offers: Callable[[int], Iterable[Offer]] | None = None) -> None:
        """`offers` gives the menu of the card at a place. `summary` is for the owner to put in its heading."""
        super().__init__()
        self._offers, self._open = offers, -1
        self._job: DayJob | None = None
        self.found: DayForecast | None = None
        self.asker, self.summary = WorkerClient(self), LineLabel(12)
        self.cards: list[StopCard] = []
        self._names, self._cards = RowNames(), row(gap=6)
        self._area = scrolling(row(self._cards, None, gap=0), "base")
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._cards.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = row(self._names, gap=6)
        layout.addWidget(self._area, 1)
        layout.setAlignment(self._names, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.asker.answered.connect(self._show)
        self.asker.refused.connect(lambda refusal: self.summary.show_line((("error", refusal),)))
        theme.changed.connect(self._show_cards)

    def show_day(self, job: DayJob | None, open_place: int = -1) -> None:
        """Forecast a day, or none. The card at `open_place` is marked."""
        self.setVisible(job is not None)
        if job != self._job:
            self.found = None
            self.summary.show_line((("", "Playing it out…"),) if job else ())
        if job and (open_place != self._open or not self._job):
            QTimer.singleShot(0, self, self._scroll_to_open)  # once the cards have their places
        self._job, self._open = job, open_place
        self.asker.ask(job) if job else self.asker.cancel()
        self._show_cards()

    def _scroll_to_open(self) -> None:
        if 0 <= self._open < len(self.cards):
            self._area.ensureWidgetVisible(self.cards[self._open], 0, 0)

    def _show(self, found: DayForecast) -> None:
        self.found, whole = found, found.whole
        left_out = [f"Left out: {one.title}." for one in whole.notable[:_MOST_LEFT_OUT]]
        style = "plain" if found.turns_deadly is None else "error"
        shorter = (((style, words),) for words in (found.outlook, *found.brief_outlooks))
        self.summary.show_line(((style, found.outlook), ("", f" {_MEANING}")), *shorter)
        self.summary.setToolTip(tip(found.outlook, _MEANING, *whole.assumed, *left_out))
        self._show_cards()

    def _show_cards(self) -> None:
        if not (job := self._job):
            return
        self._names.rows = rows = rows_for(job.play.fight)
        self._names.progress = _progress(self.found.whole) if self.found else ()
        self._names.setAccessibleName(" ".join(self._names.progress))
        self._names.updateGeometry()
        self._names.update()
        self._area.setFixedHeight(self._names.sizeHint().height() + theme.px(_SCROLL_BAR))
        fights = 0
        for place, card in enumerate(fit(self._cards, self.cards, len(job.stops), self._card)):
            stop = job.stops[place]
            is_rest = isinstance(stop, str)
            fights += not is_rest
            shown = self.found.stops[place] if self.found else StopForecast(title_of(stop))
            card.is_open = place == self._open
            card.turns_deadly = self.found is not None and place == self.found.turns_deadly
            card.show_stop(shown, 0 if is_rest else fights, rows, known=bool(self.found))

    def _card(self, place: int) -> StopCard:
        card = StopCard()
        if self._offers:
            offering(card, partial(self._offers, place))
        return card
