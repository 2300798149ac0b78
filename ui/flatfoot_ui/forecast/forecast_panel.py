"""The forecast of the open fight, from its present state."""

from flatfoot.commands.requests import AskForecast
from flatfoot.fight.state import Fight, Squad
from flatfoot.forecast.planning.suggestion import Wish, adding
from flatfoot.forecast.worker.worker_jobs import DayJob, SuggestJob
from flatfoot_ui.forecast.day_board import DayBoard
from flatfoot_ui.forecast.forecast_board import ForecastBoard
from flatfoot_ui.forecast.story_window import show_story
from flatfoot_ui.forecast.suggest_bar import SuggestBar
from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.widgets.basics import column, label, scrolling


class ForecastPanel(Panel):
    def __init__(self, window: WindowContext, asked: AskForecast | None) -> None:
        super().__init__(window.session, "Forecast from here")
        self.suggest = SuggestBar(self.session, self._suggest_job)
        self._before: Fight | None = None  # the fight without the suggested enemies, while they are the last step
        self.board = ForecastBoard(window, title="Verdict", rested=False, below=self.suggest)
        if asked:
            self.board.chips.show_asked(asked)
        self.body.addWidget(self.board, 1)
        self.setFocusProxy(self.board)
        self.suggest.found.connect(self._add)
        self.session.changed.connect(self._follow)
        self._follow()

    def _add(self, squads: tuple[Squad, ...]) -> None:
        """Add the enemies, in place of the last suggestion's if nothing has happened since."""
        if self._before:
            self.session.guarded(self.session.core.undo)
        before = self.session.fight
        if self.attempt(adding(squads)):
            self._before = before

    def _suggest_job(self, wish: Wish) -> SuggestJob:
        return SuggestJob(self.board.job(self._before or self.session.fight), wish)

    def _follow(self) -> None:
        self._before = None
        self.suggest.ask() if self.suggest.asker.busy else self.suggest.withdraw()
        self.board.show_fight(self.session.fight)


class DayWindow(ToolWindow):
    """The forecast of a day that was typed in the command bar."""

    def __init__(self, window: WindowContext, job: DayJob) -> None:
        super().__init__(window, "day", 900, 380)
        self.setWindowTitle("The adventuring day – Flatfoot")
        self.board = DayBoard()
        self.notes = label("", "dim", wrap=True)
        self.notes.setMinimumWidth(1)
        self.setLayout(column(self.board.summary, self.board, scrolling(column(self.notes, None)), margins=14))
        self.board.asker.answered.connect(lambda found: self.notes.setText("\n".join(found.whole.caveats())))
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
