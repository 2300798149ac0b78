"""The forecast of one fight, with its assumptions. Prep shows it for an encounter, and a panel for the open fight."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QProgressBar, QWidget

from flatfoot.fight.state import Fight
from flatfoot.forecast.result import Forecast
from flatfoot.forecast.worker.worker_jobs import CompareJob
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.rule_options import name_of, presets
from flatfoot_ui.forecast import chart_data
from flatfoot_ui.forecast.assumption_chips import AssumptionChips
from flatfoot_ui.forecast.charts import BarChart, FigureChart, RowChart
from flatfoot_ui.forecast.guessed_routines import GuessedRoutines
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, frame, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button

_PATIENCE = 400  # ms before a run shows its progress, so that ordinary edits do not flash a bar
_SIDE_BY_SIDE = 380  # with this width, the assumptions stand beside who drops
_WITH_COUNT = 330  # with less, the heading has no room for the number of fights
_NOTHING = "Add creatures and a party, and the encounter is played out here."


class ForecastBoard(QWidget):
    def __init__(self, window: WindowContext, *, rested: bool = True, below: QWidget | None = None) -> None:
        """`below` is put under the figures, and scrolls with them."""
        super().__init__()
        self._session = window.session
        self._fight: Fight | None = None
        self._caveat = ""
        self._names: list[str] = []  # of the rule sets being compared
        self.found: Forecast | None = None
        self.asker, self._slow = WorkerClient(self), QTimer(self, singleShot=True, interval=_PATIENCE)

        self.caption, self.message = label("", "dim"), label(_NOTHING, "dim", wrap=True)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Fights played")
        self._running = frame("", row(self.progress, Button("Cancel", self.asker.cancel, look="quiet")))
        self.headline, self.rounds = FigureChart("Chances"), BarChart("Rounds", 64)
        self.risks, self.comparison = RowChart("Each character's chance to drop"), RowChart("Chance to win by rule set")
        self._length, self._at_risk = label("", "dim"), label("Who drops", "caption")
        self.doom, self.limits = label("", "dim", wrap=True), label("", "note", wrap=True)
        self._chances = frame("", column(self.headline, self.doom, gap=2))
        self._one = frame("", column(self._length, self.rounds, gap=5))
        self._drops = frame("", column(self._at_risk, self.risks, None, gap=3))
        self._several = frame("", column(label("Chance that the party wins", "caption"), self.comparison, gap=5))
        self.chips, self.compare = (
            AssumptionChips(rested=rested),
            Button("Compare rule sets", self._ask, checkable=True),
        )
        self.guesses = GuessedRoutines(window, self.compare)
        self.notes, self.left_out = label("", "dim", wrap=True), label("", "note", wrap=True)
        for wrapped in (self.message, self.limits, self.notes, self.left_out):
            wrapped.setMinimumWidth(1)  # a long name must not widen the board
        self._assumed = frame("", column(label("This assumes", "caption"), self.chips, None, gap=1))
        self._pair = row(gap=16)
        for part in (self._drops, self._assumed):
            self._pair.addWidget(part, 1)
        head = row(label("Forecast", "caption"), self.caption)
        top = (head, self._running, self.message, self._chances, self.limits, self._several, self._pair, self._one)
        rest = (*filter(None, [below]), self.compare, self.guesses, self.left_out, self.notes)
        self.setLayout(column(scrolling(column(*top, *rest, None, gap=10, margins=(0, 0, 8, 0)))))
        self.setAccessibleName("Forecast")
        self.setFocusProxy(self.chips)
        self._running.hide()
        self._say(_NOTHING)

        self.chips.changed.connect(self._ask)
        self.asker.answered.connect(self._show)
        self.asker.refused.connect(self._say)
        self.asker.ended.connect(self._end)
        self._slow.timeout.connect(self._running.show)
        self._session.changed.connect(self._follow_rule_sets)

    def show_fight(self, fight: Fight | None, caveat: str = "") -> None:
        self._fight, self._caveat = fight, caveat
        for control in (self._assumed, self.compare):
            control.setVisible(fight is not None)
        self._ask()

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= theme.px(_SIDE_BY_SIDE)
        self._pair.setDirection(QBoxLayout.Direction.RightToLeft if wide else QBoxLayout.Direction.TopToBottom)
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
        play = self.chips.play(self._fight, self._session.campaign.dice.seed or 0)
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

    def _show(self, answer: Forecast | tuple[Forecast | str, ...]) -> None:
        results = (answer,) if isinstance(answer, Forecast) else answer
        found, each = results[0], self.chips.fights.value
        if isinstance(found, str):
            self._say(found)
            return
        if self.found:  # laying out the first figures fills a frame, so the rest waits for the next answer or the end
            self._show_assumed(found)
        self.found, comparing = found, not isinstance(answer, Forecast)
        played = sum(result.fights if isinstance(result, Forecast) else each for result in results)
        self.progress.setValue(1000 * played // (each * (len(self._names) if comparing else 1)))
        times = "once" if found.fights == 1 else f"{found.fights:,} times"
        self.caption.setText(f"Played {times} under {'each' if comparing else 'your rules'}")
        if comparing:
            self.comparison.show_items(chart_data.compared(self._names, results, self._names[0]))
        else:
            self.headline.show_items(chart_data.headline(found))
            self.doom.setText(chart_data.doom(found))
            self.doom.setVisible(found.leaves_dying)
            self._length.setText(f"Rounds that it lasts: {found.rounds_text} on average")
            self.rounds.show_items(chart_data.rounds(found, self._fight.round if self._fight else 0))
            self.risks.show_items(chart_data.risks(found))
            self._at_risk.setVisible(bool(found.risks))
        self.limits.setText(f"{chart_data.limits(found)} {self._caveat}".strip())
        self.limits.setVisible(bool(self.limits.text()))
        self.message.hide()
        self._chances.setVisible(not comparing)
        self._one.setVisible(not comparing)
        self._drops.setVisible(not comparing)
        self._several.setVisible(comparing)

    def _show_assumed(self, found: Forecast) -> None:
        self.guesses.show_guesses(found.guesses)
        assumed, left_out = chart_data.notes(found)
        self.notes.setText(assumed)
        self.left_out.setText(left_out)
        self.left_out.setVisible(bool(left_out))

    def _say(self, sentence: str) -> None:
        self.found = None
        self.caption.clear()
        self.message.setText(sentence)
        self.message.show()
        for part in (self._chances, self.limits, self._one, self._drops, self._several, self.left_out):
            part.hide()
        self.guesses.show_guesses(())
        self.notes.clear()

    def _end(self) -> None:
        if self.found:
            self._show_assumed(self.found)
        self._slow.stop()
        self._running.hide()
