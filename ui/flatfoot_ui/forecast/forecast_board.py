"""The forecast of one fight, with its assumptions. Prep shows it for an encounter, and a panel for the open fight."""

from html import escape

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QProgressBar, QWidget

from flatfoot.fight.state import Fight
from flatfoot.forecast.result import Forecast
from flatfoot.forecast.worker.worker_jobs import CompareJob, ForecastJob
from flatfoot.library.day import Stop
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import name_of, presets
from flatfoot_ui.forecast import chart_data
from flatfoot_ui.forecast.assumption_chips import AssumptionChips
from flatfoot_ui.forecast.charts import BarChart, FigureChart, RowChart
from flatfoot_ui.forecast.guessed_routines import GuessedRoutines
from flatfoot_ui.forecast.story_window import show_story
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, frame, label, row, scrolling, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

_PATIENCE = 400  # ms before a run shows its progress, so that ordinary edits do not flash a bar
_SIDE_BY_SIDE = 380  # with this width, the assumptions stand beside who drops
_WITH_COUNT = 330  # with less, the heading has no room for the number of fights
_LAID_OUT = 50  # ms
_FINDABLE = 0.005  # a rarer defeat is not offered for reading
_STEPWISE = "These fights are played step by step, as at the table, which is slower."
_NOTHING = "Add creatures and a party, and the encounter is played out here."
_VERDICT_COLORS = {"easy": "healthy", "fair": "healthy", "hard": "heading", "deadly": "danger"}


def verdict_color(found: Forecast) -> str:
    return "text" if found.in_doubt else _VERDICT_COLORS[found.verdict]


class VerdictLabel(QLabel):
    """The verdict, and the sentence that says what to expect."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._found: Forecast | None = None
        self.setMinimumWidth(1)
        theme.changed.connect(self._restyle)

    def show_forecast(self, found: Forecast) -> None:
        self._found = found
        self._restyle()

    def _restyle(self) -> None:
        if found := self._found:
            word, color = f"{found.verdict_text.capitalize()}.", theme.color(verdict_color(found)).name()
            self.setFont(theme.font(21, 400, "book"))
            self.setText(f'<b style="color: {color}">{word}</b> {escape(found.outlook)}')
            self.setAccessibleName(f"{word} {found.outlook}")


class ForecastBoard(QWidget):
    assumed = Signal()  # the GM has changed an assumption

    def __init__(
        self,
        window: WindowContext,
        *,
        title: str = "Forecast",
        rested: bool = True,
        below: QWidget | None = None,
        foot: QWidget | None = None,
    ) -> None:
        """`below` is put under the figures, and scrolls with them. `foot` is under those, and stays in view."""
        super().__init__()
        self._window, self._session = window, window.session
        self._fight: Fight | None = None
        self._day: tuple[tuple[Stop, ...], int] | None = None  # the day that the fight is part of, and its place
        self._caveat = ""
        self._names: list[str] = []  # of the rule sets being compared
        self.found: Forecast | None = None
        self.asker, self._slow = WorkerClient(self), QTimer(self, singleShot=True, interval=_PATIENCE)

        self.caption, self.message = label("", "dim"), label(_NOTHING, "dim", wrap=True)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Fights played")
        keeping_room = self.progress.sizePolicy()
        keeping_room.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(keeping_room)
        self.cancel = Button("Cancel", self.asker.cancel, look="quiet")
        self.verdict, self.headline = VerdictLabel(), FigureChart("Chances")
        self._chances = frame("", column(self.verdict, self.headline, gap=4))
        self.comparison = RowChart("Chance to win by rule set")
        self._several = frame("", column(label("Chance that the party wins", "caption"), self.comparison, gap=5))
        self.chips, self.drops = AssumptionChips(rested=rested), RowChart("Each character's chance to drop")
        self._assumed = frame(
            "", column(row(label("This assumes", "caption"), self.chips.more, gap=2), self.chips, None, gap=1)
        )
        self.guessed = Button("", lambda: self._go_to(self.guesses), look="chip", name="Show the guesses")
        self._drops = frame("", column(label("Who drops", "caption"), self.drops, self.guessed, None, gap=3))
        self._pair = row(gap=16)
        self._pair.addWidget(self._assumed, 6)
        self._pair.addWidget(self._drops, 5)
        self.limits = label("", "note", wrap=True)

        self.read = Button("Read a fight", self._read)
        self.compare = Button("Compare rule sets", self._ask, checkable=True)
        self.more = Button("All the figures", self._switch_details, checkable=True)
        self._buttons = frame("", FlowLayout(self.read, self.compare, self.more))
        self.guesses = GuessedRoutines(window, self.guessed)
        self.risks, self.rounds = RowChart("Each character's risks"), BarChart("Rounds", 64)
        self.doom, self._length, self.notes = (label("", "dim", wrap=True) for _ in range(3))
        details = (label("All the figures", "caption"), self.doom, self.risks, self._length, self.rounds, self.notes)
        self._details = frame("", column(*details, gap=6))
        for wrapped in (self.message, self.limits, self.notes):
            wrapped.setMinimumWidth(1)  # a long name must not widen the board

        self._head = frame("", row(label(title, "caption"), self.caption, self.cancel, margins=(0, 0, 8, 0)))
        self._head.setMinimumHeight(self.cancel.sizeHint().height())
        top = (self.message, self._chances, self._several, self._pair, self.limits)
        rest = (*filter(None, [below]), self._details, self.guesses)
        self._area = scrolling(column(*top, *rest, None, gap=5, margins=(0, 0, 8, 0)))
        layout = column(self._head, row(self.progress, margins=(0, 0, 8, 0)), gap=1)
        layout.addWidget(self._area, 1)
        if foot:
            layout.addLayout(column(foot, margins=(0, 0, 8, 0)))
        layout.addLayout(column(self._buttons, margins=(0, 5, 0, 0)))
        self.setLayout(layout)
        self.setAccessibleName("Forecast")
        self.setFocusProxy(self.chips)
        self._show_running(False)
        self._say(_NOTHING)

        self.chips.changed.connect(self._ask)
        self.chips.changed.connect(self.assumed)
        self.asker.answered.connect(self._show)
        self.asker.refused.connect(self._say)
        self.asker.ended.connect(self._end)
        self._slow.timeout.connect(lambda: self._show_running(True))
        self._session.changed.connect(self._follow_rule_sets)

    def show_fight(
        self, fight: Fight | None, caveat: str = "", day: tuple[tuple[Stop, ...], int] | None = None
    ) -> None:
        self._fight, self._caveat, self._day = fight, caveat, day
        self.chips.offer_worn(bool(day and day[1]))
        for control in (self._assumed, self._buttons):
            control.setVisible(fight is not None)
        self._ask()

    def job(self, fight: Fight) -> ForecastJob:
        """Return the job that forecasts a fight under the chosen assumptions."""
        return self.chips.play(fight, self._session.campaign.dice.seed or 0)

    def _own_job(self, fight: Fight) -> ForecastJob:
        """Return the job for the board's own fight, which may be played as a part of its day."""
        if self._day and self.chips.state.value == "worn":
            return replace(self.job(self._session.fight), day=self._day[0], place=self._day[1])
        return self.job(fight)

    def _may_lose(self) -> bool:
        return self.found is not None and self.found.win <= 1 - _FINDABLE

    def _go_to(self, part: QWidget) -> None:
        """Scroll a part to the top, once it is laid out."""
        QTimer.singleShot(_LAID_OUT, self, lambda: self._area.verticalScrollBar().setValue(part.y()))

    def _switch_details(self) -> None:
        self._show_details()
        self._go_to(self._details if self.more.isChecked() else self._chances)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= theme.px(_SIDE_BY_SIDE)
        self._pair.setDirection(QBoxLayout.Direction.LeftToRight if wide else QBoxLayout.Direction.BottomToTop)
        self.caption.setVisible(self.width() >= theme.px(_WITH_COUNT))

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.asker.busy and not event.spontaneous():
            self.asker.cancel()

    def _follow_rule_sets(self) -> None:
        if self.compare.isChecked():
            self._ask()

    def _ask(self) -> None:
        if self._fight is None:
            self.asker.cancel()
            self._say(_NOTHING)
            return
        if not self.isVisible():
            return
        play = self._own_job(self._fight)
        if self.compare.isChecked():
            saved = self._session.library.all(RULE_SETS)
            named = {preset.title: preset.rules for preset in presets().values()} | dict(saved)
            named = {name_of(self._fight.rules, saved): self._fight.rules} | named
            if list(named) != self._names:
                self._names = list(named)
                self.asker.cancel()
            self.asker.ask(CompareJob(play, tuple(named.values())))
        else:
            self.asker.ask(play)
        if self.asker.busy:
            self._slow.start()
            if not self.found:
                self.message.setText("Playing it out…")

    def _read(self) -> None:
        if self._fight:
            show_story(self._window, self._own_job(self._fight), defeat=self._may_lose())

    def _show(self, answer: Forecast | tuple[Forecast | str, ...]) -> None:
        results = (answer,) if isinstance(answer, Forecast) else answer
        found = results[0]
        if isinstance(found, str):
            self._say(found)
            return
        if self.found:  # laying out the first figures fills a frame, so the rest waits for the next answer or the end
            self.guesses.show_guesses(found.guesses)
        self.found, comparing = found, not isinstance(answer, Forecast)
        done = sum(one.fights / one.planned if isinstance(one, Forecast) else 1 for one in results)
        self.progress.setValue(round(1000 * done / (len(self._names) if comparing else 1)))
        self._show_caption()
        if comparing:
            self.comparison.show_items(chart_data.compared(self._names, results, self._names[0]))
        else:
            self.verdict.show_forecast(found)
            self.headline.show_items(chart_data.headline(found))
            self.drops.show_items(chart_data.who_drops(found))
        self.read.setEnabled(True)
        self.read.setText("Read a defeat" if self._may_lose() else "Read a fight")
        self.guessed.setText(f"Guesses for {len(found.guesses)}")
        self.guessed.setVisible(bool(found.guesses))
        self.limits.setText(f"{chart_data.limits(found)} {self._caveat}".strip())
        self.limits.setToolTip(tip(*(f"{one.title}: {one.text}" for one in found.notable)))
        self.limits.setVisible(bool(self.limits.text()))
        self.message.hide()
        self._chances.setVisible(not comparing)
        self._drops.setVisible(not comparing and bool(found.risks))
        self._several.setVisible(comparing)
        self._show_details()

    def _show_details(self) -> None:
        found = self.found if self.more.isChecked() else None
        self._details.setVisible(found is not None)
        if found:
            self.doom.setText(chart_data.doom(found))
            self.doom.setVisible(found.leaves_dying)
            self.risks.show_items(chart_data.risks(found))
            self._length.setText(f"Rounds that it lasts: {found.rounds_text} on average")
            self.rounds.show_items(chart_data.rounds(found, self._fight.round if self._fight else 0))
            self.notes.setText("\n".join([*(one.sentence for one in found.omissions), " ".join(found.assumed)]))

    def _say(self, sentence: str) -> None:
        self.found = None
        self.read.setEnabled(False)
        self.caption.clear()
        self.message.setText(sentence)
        self.message.show()
        for part in (self._chances, self.limits, self._details, self._drops, self._several):
            part.hide()
        self.guesses.show_guesses(())

    def _end(self) -> None:
        if self.found:
            self.guesses.show_guesses(self.found.guesses)
        self._slow.stop()
        self._show_running(False)

    def _show_running(self, running: bool) -> None:
        self.progress.setVisible(running)
        self.cancel.setVisible(running)
        self._show_caption()

    def _show_caption(self) -> None:
        found, is_running = self.found, not self.cancel.isHidden()
        if not found:
            self.caption.clear()
        elif is_running and not self.compare.isChecked():
            self.caption.setText(f"Played {found.fights:,} of {found.planned:,}")
        else:
            times = "once" if found.fights == 1 else f"{found.fights:,} times"
            rules = "" if is_running else " under each" if self.compare.isChecked() else " under your rules"
            self.caption.setText(f"Played {times}{rules}")
        self.caption.setToolTip(tip(_STEPWISE if found and found.stepwise else ""))
