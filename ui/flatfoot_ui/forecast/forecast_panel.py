"""The forecast of the open fight, from its present state."""

from flatfoot.commands.requests import AskForecast
from flatfoot.fight.state import Squad
from flatfoot.forecast.planning.suggestion import adding
from flatfoot.forecast.worker.worker_jobs import DayJob
from flatfoot_ui.forecast.day_board import DayBoard
from flatfoot_ui.forecast.forecast_board import ForecastBoard
from flatfoot_ui.forecast.story_window import show_story
from flatfoot_ui.forecast.suggest_bar import SuggestBar
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import column


class ForecastPanel(Panel):
    def __init__(self, window: WindowContext, asked: AskForecast | None) -> None:
        super().__init__(window.session, "Forecast from here")
        self.suggest = SuggestBar(self.session, lambda: self.board.job(self.session.fight))
        self.board = ForecastBoard(window, rested=False, below=self.suggest)
        if asked:
            self.board.chips.show_asked(asked)
        self.body.addWidget(self.board, 1)
        self.setFocusProxy(self.board)
        self.suggest.found.connect(self._add)
        self.session.changed.connect(self._follow)
        self._follow()

    def _add(self, squads: tuple[Squad, ...]) -> None:
        self.attempt(adding(squads))

    def _follow(self) -> None:
        self.board.show_fight(self.session.fight)


class DayWindow(ToolWindow):
    """The forecast of a day that was typed in the command bar."""

    def __init__(self, window: WindowContext, job: DayJob) -> None:
        super().__init__(window, "day", 900, 220)
        self.setWindowTitle("The adventuring day – Flatfoot")
        self.board = DayBoard()
        self.setLayout(column(self.board.summary, self.board, None, margins=14))
        self.board.show_day(job)


def show_forecast(window: WindowContext, asked: AskForecast | None = None) -> None:
    window.show_view("Fight")
    panel = ForecastPanel(window, asked)
    window.show_panel(panel)
    play = panel.board.job(window.session.fight)
    if asked and asked.suggest:
        panel.suggest.words.setText(asked.words)
        panel.suggest.ask(asked.suggest)
    elif asked and asked.day:
        day = DayWindow(window, DayJob(play, asked.day))
        day.bring_up(day)
    elif asked and asked.read:
        show_story(window, play, defeat=asked.read == "defeat")
