"""The controls that ask for an encounter of a chosen risk."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from flatfoot.forecast.planning.suggestion import Suggestion
from flatfoot.forecast.result import VERDICTS, Verdict
from flatfoot.forecast.worker.worker_jobs import ForecastJob, SuggestJob
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.creatures.creature import MAX_NAME
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import column, field, label, row, tip
from flatfoot_ui.widgets.buttons import Button

_MEANINGS = {
    "easy": "Someone drops in under 1 fight in 10.",
    "fair": "Someone drops in under 4 fights in 10.",
    "hard": "Someone drops more often, and the party wins at least 85%.",
    "deadly": "The party wins less than 85%, but more often than not.",
}


class SuggestBar(QWidget):
    found = Signal(object)  # the squads to add

    def __init__(self, session: QtSession, play: Callable[[], ForecastJob]) -> None:
        """`play` gives the fight that the enemies are for, and the assumptions."""
        super().__init__()
        self._session, self._play, self._asked = session, play, 0
        self._wanted: Verdict = "fair"
        self._nearest: Suggestion | None = None
        self.asker = WorkerClient(self)
        self.choices = {name: Button(name.capitalize(), partial(self.ask, name), checkable=True) for name in VERDICTS}
        for name, button in self.choices.items():
            button.look = "chip"
            button.setToolTip(tip(_MEANINGS[name]))
        self.words = field("What to suggest", "undead, wolves")
        self.words.setMaxLength(MAX_NAME)
        self.words.setMinimumWidth(1)
        self.again = Button("", self.ask, icon="refresh-cw", name="Suggest another")
        self.message, self.take = label("", "dim", wrap=True), Button("Use the nearest", self._take, look="chip")
        self.message.setMinimumWidth(1)
        controls = row(row(*self.choices.values(), gap=2), self.words, self.again, gap=6)
        self.setLayout(column(row(label("Suggest", "caption")), controls, self.message, self.take, gap=5))
        self.setFocusProxy(self.words)
        self._say("")
        self.words.returnPressed.connect(self.ask)
        self.asker.answered.connect(self._show)
        self.asker.refused.connect(self._say)

    def ask(self, wanted: Verdict | None = None) -> None:
        """Ask for a suggestion, which is another each time."""
        self._wanted, self._asked = wanted or self._wanted, self._asked + 1
        for name, button in self.choices.items():
            button.setChecked(name == self._wanted)
        if refusal := self._session.guarded(self._send):
            self._say(refusal)

    def withdraw(self) -> None:
        """Forget the question, since what it was for has gone."""
        self.asker.cancel()
        self._say("")

    def _send(self) -> None:
        seed = self._session.campaign.dice.random.getrandbits(32) + self._asked
        own = tuple(self._session.library.all(CREATURES).values())
        self.asker.ask(SuggestJob(replace(self._play(), seed=seed), self._wanted, self.words.text(), own))
        self._say("Trying encounters…")

    def _show(self, suggestion: Suggestion) -> None:
        self._say("" if suggestion.fits else suggestion.sentence)
        self._nearest = suggestion
        if suggestion.fits:
            self._take()
        else:
            self.take.show()

    def _take(self) -> None:
        if self._nearest:
            if self.take.hasFocus():
                self.setFocus()
            self._say("")
            self.found.emit(self._nearest.squads)

    def _say(self, sentence: str) -> None:
        self.message.setText(sentence)
        self.message.setVisible(bool(sentence))
        self.take.hide()
