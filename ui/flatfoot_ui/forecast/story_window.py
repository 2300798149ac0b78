"""One of a forecast's fights, to read blow by blow."""

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor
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

_AT_ONCE = 25  # lines


class StoryWindow(ToolWindow):
    def __init__(self, window: WindowContext, play: ForecastJob) -> None:
        super().__init__(window, "story", 760, 640)
        self.setWindowTitle("One fight, played out – Flatfoot")
        self._play, self.asker = play, WorkerClient(self)
        self.story: Story | None = None
        self._unwritten: tuple[Line, ...] = ()
        self._more = QTimer(self, singleShot=True, interval=1)
        self._more.timeout.connect(self._write_some)
        self.summary, self.text = label("", "heading", wrap=True), QTextBrowser()
        self.text.setAccessibleName("The fight's log")
        self.text.setUndoRedoEnabled(False)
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
        self.text.clear()
        self._unwritten = self.story.lines if self.story else ()
        self._write_some()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _write_some(self) -> None:
        """Add as many lines as fit in a frame, and come back for the rest."""
        some, self._unwritten = self._unwritten[:_AT_ONCE], self._unwritten[_AT_ONCE:]
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        for line in some:
            _write_line(cursor, line)
        if self._unwritten:
            self._more.start()


def show_story(window: WindowContext, play: ForecastJob, *, defeat: bool) -> None:
    opened = StoryWindow(window, play)
    opened.ask(defeat=defeat)
    opened.bring_up(opened.text)


def _write_line(cursor: QTextCursor, line: Line) -> None:
    starts_round, block = bool(line) and line[0][0] == "accent", QTextBlockFormat()
    block.setTopMargin(theme.px(14 if starts_round else 2))
    block.setLeftMargin(theme.px(18))
    block.setTextIndent(-theme.px(18))
    cursor.insertBlock(block) if cursor.position() else cursor.setBlockFormat(block)
    for style, words in line:
        (color, weight, italic), look = SPANS[style], QTextCharFormat()
        look.setForeground(theme.color(color))
        look.setFontWeight(weight)
        look.setFontItalic(italic)
        cursor.insertText(words, look)
