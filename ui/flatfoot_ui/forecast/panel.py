"""The forecast of the open fight, from its present state."""

from typing import TYPE_CHECKING

from flatfoot.commands.requests import AskForecast
from flatfoot_ui.forecast.board import ForecastBoard
from flatfoot_ui.panel import Panel

if TYPE_CHECKING:
    from flatfoot_ui.window import Window


class ForecastPanel(Panel):
    def __init__(self, window: "Window", asked: AskForecast | None) -> None:
        super().__init__(window.desk, "Forecast from here")
        self.board = ForecastBoard(window, rested=False)
        if asked:
            self.board.chips.show_asked(asked)
        self.body.addWidget(self.board, 1)
        self.setFocusProxy(self.board)
        self.desk.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.board.show_fight(self.desk.fight)


def show_forecast(window: "Window", asked: AskForecast | None = None) -> None:
    window.show_view("Fight")
    window.show_panel(ForecastPanel(window, asked))
