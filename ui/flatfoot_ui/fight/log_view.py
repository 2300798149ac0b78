"""The last of the log, with its arithmetic."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from flatfoot.storage.campaign import Update
from flatfoot.views.styled_text import Line
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import SPANS

KEPT = 200
AT_FIRST = 12  # lines read for the first paint; the rest come when the log is scrolled


class LogView(QPlainTextEdit):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session, self._whole = session, False
        self._formats: dict[str, QTextCharFormat] = {}
        self.setProperty("role", "bare")
        self.setAccessibleName("Log")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setMaximumBlockCount(KEPT)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.verticalScrollBar().actionTriggered.connect(self._read_more)
        session.changed.connect(self._follow)
        session.noted.connect(self._append)
        theme.changed.connect(self._restyle)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._to_end()

    def _restyle(self) -> None:
        self.setMinimumHeight(2 * theme.metrics(13).height() + 8)
        for style, (color, weight, italic) in SPANS.items():
            self._formats[style] = look = QTextCharFormat()
            look.setFont(theme.font(13, weight, italic=italic))
            look.setForeground(theme.color(color))
        self._read()

    def _read(self) -> None:
        self._whole = False
        self.clear()
        self._append(self._session.campaign.recent(max(AT_FIRST, self.height() // theme.px(12))))

    def _read_more(self) -> None:
        if not self._whole:
            self._whole = True
            self.clear()
            self._append(self._session.campaign.recent(KEPT))

    def _follow(self, update: Update) -> None:
        if update.rewrites_log:
            self._read()
        else:
            self._append(update.lines[-KEPT:])

    def _append(self, lines: list[Line]) -> None:
        if not lines:
            return
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for line in lines:
            if cursor.position():
                cursor.insertBlock()
            for style, text in line:
                cursor.insertText(text, self._formats[style])
        cursor.endEditBlock()
        self._to_end()

    def _to_end(self) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
