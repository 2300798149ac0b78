"""One of a forecast's fights, to read blow by blow."""

from html import escape

from msgspec.structs import replace
from PySide6.QtWidgets import QTextBrowser

from flatfoot.forecast.result import Story
from flatfoot.forecast.worker.worker_jobs import ForecastJob, StoryJob
from flatfoot.views.styled_text import Line
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import SPANS, column, frame, label, row
from flatfoot_ui.widgets.buttons import Button


class StoryWindow(ToolWindow):
    def __init__(self, window: WindowContext, play: ForecastJob) -> None:
        super().__init__(window, "story", 760, 640)
        self.setWindowTitle("One fight, played out – Flatfoot")
        self._play, self.asker = play, WorkerClient(self)
        self.story: Story | None = None
        self.summary, self.text = label("", "heading", wrap=True), QTextBrowser(openLinks=False)
        self.text.setAccessibleName("The fight's log")
        another_defeat = Button("Another defeat", lambda: self.ask(defeat=True))
        any_fight = Button("Any fight", lambda: self.ask(defeat=False))
        done = Button("Done", self.close, look="primary", key="Esc")
        foot = frame("above", row(another_defeat, any_fight, None, done, margins=(14, 10, 14, 10)))
        self.setLayout(column(column(self.summary, self.text, margins=(16, 12, 6, 0)), foot))
        self.asker.answered.connect(self._show)
        self.asker.refused.connect(self.summary.setText)
        theme.changed.connect(self._write)

    def ask(self, *, defeat: bool) -> None:
        self._play = replace(self._play, seed=self._play.seed + 1)
        self.summary.setText("Looking for a defeat…" if defeat else "Playing it out…")
        self.asker.ask(StoryJob(self._play, defeat))

    def _show(self, story: Story) -> None:
        self.story = story
        self.summary.setText(story.summary)
        self._write()

    def _write(self) -> None:
        self.text.setFont(theme.font(13))
        self.text.setHtml("".join(map(_paragraph, self.story.lines if self.story else ())))


def show_story(window: WindowContext, play: ForecastJob, *, defeat: bool) -> None:
    opened = StoryWindow(window, play)
    opened.ask(defeat=defeat)
    opened.bring_up(opened.text)


def _paragraph(line: Line) -> str:
    spans = []
    for style, words in line:
        color, weight, italic = SPANS[style]
        look = (
            f"color: {theme.color(color).name()}; font-weight: {weight}; font-style: {'italic' if italic else 'normal'}"
        )
        spans.append(f'<span style="{look}">{escape(words)}</span>')
    above = 12 if line and line[0][0] == "accent" else 2  # a new round
    return f'<p style="margin: {above}px 0 2px 18px; text-indent: -18px">{"".join(spans)}</p>'
