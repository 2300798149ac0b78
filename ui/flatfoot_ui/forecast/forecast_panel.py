"""The forecast of the open fight, from its present state."""

from flatfoot.commands.requests import AskForecast
from flatfoot_ui.forecast.forecast_board import ForecastBoard
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.window_context import WindowContext


class ForecastPanel(Panel):
    def __init__(self, window: WindowContext, asked: AskForecast | None) -> None:
        super().__init__(window.session, "Forecast from here")
        self.board = ForecastBoard(window, rested=False)
        if asked:
            self.board.chips.show_asked(asked)
        self.body.addWidget(self.board, 1)
        self.setFocusProxy(self.board)
        self.session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.board.show_fight(self.session.fight)


def show_forecast(window: WindowContext, asked: AskForecast | None = None) -> None:
    window.show_view("Fight")
    window.show_panel(ForecastPanel(window, asked))
