"""The controls that ask for an encounter of a chosen risk."""

import re
from collections.abc import Callable
from functools import partial
from random import Random

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from flatfoot.forecast.planning.suggestion import Suggestion, Wish, own_creatures
from flatfoot.forecast.result import VERDICTS, Verdict
from flatfoot.forecast.worker.worker_jobs import SuggestJob
from flatfoot.rules.creatures.creature import MAX_NAME
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import breadth
from flatfoot_ui.widgets.basics import column, field, label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import UndoPass

_REMEMBERED = 10  # suggestions, whose creatures the next one avoids
_LEAST_FIELD = 90  # with less room than this, the words go under the four risks
_MEANINGS = {
    "easy": "Someone drops in under 1 fight in 10.",
    "fair": "Someone drops in under 4 fights in 10.",
    "hard": "Someone drops more often, and the party wins at least 85%.",
    "deadly": "The party wins less than 85%, but more often than not.",
}


class SuggestBar(QWidget):
    found = Signal(object)  # the squads to add

    def __init__(self, session: QtSession, job: Callable[[Wish], SuggestJob]) -> None:
        """`job` says what fight the enemies are for, and under what assumptions."""
        super().__init__()
        self._session, self._job = session, job
        self._wanted: Verdict = "fair"
        self._seen: list[tuple[str, ...]] = []
        self._latest: Suggestion | None = None
        self._random = Random(session.campaign.dice.seed)
        self.asker = WorkerClient(self)
        self.choices = {
            name: Button(name.capitalize(), partial(self.ask, name), look="chip", checkable=True) for name in VERDICTS
        }
        for name, button in self.choices.items():
            button.setToolTip(tip(_MEANINGS[name]))
        self.words = field("What to suggest", "undead, wolves")
        self.words.setToolTip(tip("Names, types or sizes of creature, and perhaps boss, pair, horde or solo."))
        self.words.setMaxLength(MAX_NAME)
        self.words.setMinimumWidth(1)
        UndoPass(self.words)
        self.again = Button("", self.ask, icon="refresh-cw", name="Suggest another")
        self.working = label("Trying encounters…", "dim")
        self.message, self.take = label("", "dim", wrap=True), Button("Use the nearest", self._take, look="chip")
        self.message.setMinimumWidth(1)
        self._controls = row(row(*self.choices.values(), None, gap=2), gap=6)
        self._controls.addLayout(row(self.words, self.again, gap=6), 1)
        head = row(label("Suggest", "caption"), self.working)
        self.setLayout(column(head, self._controls, self.message, self.take, gap=5))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setFocusProxy(self.words)
        self._say("")
        self.words.returnPressed.connect(self._ask_typed)
        self.asker.answered.connect(self._show)
        self.asker.refused.connect(self._say)

    def resizeEvent(self, event: QResizeEvent) -> None:
        fits = self.width() >= breadth((*self.choices.values(), self.again), 4) + theme.px(_LEAST_FIELD)
        self._controls.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    def ask(self, wanted: Verdict | None = None) -> None:
        """Ask for a suggestion, which is another each time."""
        self._wanted = wanted or self._wanted
        self.words.setModified(False)  # so that undo takes the suggestion back, and not the typing
        self._mark_wanted(True)
        self._say(self._session.guarded(self._send))
        self.working.setVisible(self.asker.busy)

    def withdraw(self) -> None:
        """Forget the question, since what it was for has gone."""
        self.asker.cancel()
        self._say("")

    def _mark_wanted(self, marked: bool) -> None:
        for name, button in self.choices.items():
            button.setChecked(marked and name == self._wanted)

    def _ask_typed(self) -> None:
        """Ask for what is in the field, where a first word may give the risk: "hard, undead"."""
        first, rest = (*re.split(r"[\s,]+", self.words.text().strip(), maxsplit=1), "")[:2]
        wanted = next((name for name in VERDICTS if name == first.casefold()), None)
        if wanted:
            self.words.setText(rest)
        self.ask(wanted)

    def _send(self) -> None:
        own = own_creatures(self._session.library)
        job = self._job(Wish(self._wanted, self.words.text(), own, tuple(self._seen[-_REMEMBERED:])))
        self.asker.ask(replace(job, play=replace(job.play, seed=self._random.getrandbits(32))))

    def _show(self, suggestion: Suggestion) -> None:
        self._latest = suggestion
        self._seen.append(suggestion.names)
        if suggestion.fits:
            self._take()
        else:
            self._say(suggestion.sentence)
            self.take.show()

    def _take(self) -> None:
        if self._latest:
            if self.take.hasFocus():
                self.setFocus()
            self.withdraw()
            self.found.emit(self._latest.squads)

    def _say(self, sentence: str) -> None:
        self.message.setText(sentence)
        self.message.setVisible(bool(sentence))
        self.take.hide()
        self.working.hide()
