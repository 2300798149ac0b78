"""Prep's last column: how hard the open encounter is, by the book and played out."""

from contextlib import suppress

from PySide6.QtWidgets import QFrame

from flatfoot.encounters.difficulty import difficulty
from flatfoot.encounters.run_encounter import rehearsal
from flatfoot.library.encounter import Encounter
from flatfoot.rules.refusal import Refusal
from flatfoot_ui.forecast.forecast_board import ForecastBoard
from flatfoot_ui.prep.day_strip import DayStrip
from flatfoot_ui.prep.difficulty_gauge import DifficultyGauge
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import column

_AMBUSH = "The ambush is not rolled. Assume that the party is surprised to see its worst."


class DifficultyColumn(QFrame):
    def __init__(self, window: WindowContext, open_encounter: OpenEncounter) -> None:
        super().__init__()
        self._open_encounter = open_encounter
        self._rated: object = None
        self.setProperty("role", "pane")
        self.gauge = DifficultyGauge()
        self.board = ForecastBoard(window, foot=self.gauge)
        self.setLayout(column(self.board, margins=(18, 8, 8, 6)))
        self.day = DayStrip(open_encounter, self.board.job)  # the view places it
        self.board.assumed.connect(self.day.follow)
        open_encounter.changed.connect(self._follow)

    def _follow(self) -> None:
        encounter, fight = self._open_encounter.encounter, self._open_encounter.session.fight
        day = self.day.place_of_open()
        if self._rated != (encounter, fight, day):
            self._rated, staged = (encounter, fight, day), None
            shown = encounter.bare if encounter else Encounter("")
            self.gauge.show_difficulty(difficulty(shown, fight))
            with suppress(Refusal):  # running it says why it cannot be set up
                staged = rehearsal(shown, fight) if any(shown.groups) else None
            self.board.show_fight(staged, _AMBUSH if shown.ambush else "", day)
        self.day.follow()
