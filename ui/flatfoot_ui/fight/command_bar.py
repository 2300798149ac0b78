"""The command bar: it completes as you type, says what Enter will do, and looks up whatever is no command."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from flatfoot.commands.command_bar_hints import hints_for, without_slash
from flatfoot.commands.lookup import look_up
from flatfoot.commands.parser import is_blank, parse
from flatfoot.commands.requests import AskForecast
from flatfoot.rules.refusal import Refusal
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, row
from flatfoot_ui.widgets.search_field import SearchField


class CommandField(SearchField):
    """Shows the rest of the best completion in grey. Tab takes it, and again the next one."""

    def __init__(self) -> None:
        super().__init__("Command", "Type a command, or look up any spell or creature   /")
        self.setProperty("role", "bare")
        self.offers: list[str] = []

    def focusNextPrevChild(self, forward: bool) -> bool:
        if not forward or not self.offers or not self.text():
            return super().focusNextPrevChild(forward)
        offers, text = self.offers, self.text()
        self.setText(offers[(offers.index(text) + 1) % len(offers)] if text in offers else offers[0])
        self.offers = offers
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        text = self.text()
        ahead = self.offers[0] if self.offers and text and text not in self.offers else ""
        if ahead.lower().startswith(text.lower()) and self.hasFocus() and self.cursorPosition() == len(text):
            with QPainter(self) as painter:
                box = self.rect().adjusted(self.cursorRect().center().x() + 1, 0, -8, 0)
                painting.text(painter, box, ahead[len(text) :], "dim", 14)


class CommandBar(QFrame):
    left = Signal()
    looked_up = Signal(list)  # the matches of a line that is no command
    forecast = Signal(object)  # an AskForecast, which would hold the window up if it ran here

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session = session
        self._history: list[str] = []
        self._back = 0  # how many lines back in it the entry is
        self.setProperty("role", "base")
        self.entry, self.preview = CommandField(), LineLabel()
        self.entry.textChanged.connect(self._look_ahead)
        self.entry.returnPressed.connect(self._run)
        self.entry.stepped.connect(self._recall)
        self.line = row(self.entry)  # buttons may be added at its end
        self.setLayout(column(self.preview, self.line, gap=2, margins=(12, 2, 10, 3)))
        self.setFocusProxy(self.entry)
        self.preview.hide()
        theme.style(self)
        session.changed.connect(self._look_again)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.entry.clear()
            self.left.emit()

    def _look_again(self) -> None:
        if self.entry.text():
            self._look_ahead()

    def _look_ahead(self) -> None:
        text = self.entry.text()
        line = without_slash(text)
        offers, hint = hints_for(line, self._session.fight, self._session.library)
        self.entry.offers = [text.removesuffix(line) + offer for offer in offers]
        self.preview.show_line(hint)
        self.preview.setVisible(bool(text))

    def _recall(self, step: int) -> None:
        self._back = min(max(self._back - step, 0), len(self._history))
        self.entry.setText(self._history[-self._back] if self._back else "")

    def _run(self) -> None:
        text, session = without_slash(self.entry.text()), self._session
        if is_blank(text):
            self.entry.clear()
            self.left.emit()
            return
        try:
            request = parse(text, session.fight, session.library)
        except Refusal as error:
            if matches := look_up(text, session.rules, session.library):
                self.entry.clear()
                self.looked_up.emit(matches)
            else:
                self.preview.show_line((("error", str(error)),))
            return
        self.entry.clear()
        if isinstance(request, AskForecast):
            self.forecast.emit(request)
        elif refusal := session.attempt(request):
            self.entry.setText(text)
            self.preview.show_line((("error", refusal),))
            return
        self._history.append(text)
        self._back = 0
