"""The encounter's notes, pinned above the grid: one line, which a click opens to the whole text."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column

_LINE_HEIGHT, _INDENT, _TEXT_SIZE = 30, 36, 14
_MOST_LINES = 8  # before the open notes scroll


class NotesLine(QPushButton):
    """The start of the notes. It is checked while they are open."""

    def __init__(self) -> None:
        super().__init__()
        self.words = ""
        self.setCheckable(True)
        self.setAccessibleName("The encounter's notes")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(_LINE_HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        px, middle = theme.px, self.height() // 2
        ink = "character" if self.hasFocus() else "dim"
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.color("panel"))
            painter.fillRect(0, self.height() - 1, self.width(), 1, theme.color("raised"))
            painting.glyph(painter, px(14), middle, "pin", ink, 15)
            arrow = "chevron-up" if self.isChecked() else "chevron-down"
            painting.glyph(painter, self.width() - px(28), middle, arrow, ink, 15)
            box = QRect(px(_INDENT), 0, self.width() - px(2 * _INDENT), self.height())
            words, ink = ("The encounter's notes", "dim") if self.isChecked() else (self.words, "text")
            painting.text(painter, box, words, ink, _TEXT_SIZE, typeface="book", italic=True)


class PinnedNotes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._notes = ""
        self.line = NotesLine()
        self.whole: QPlainTextEdit | None = None  # built when it is first opened
        self._layout = column(self.line, gap=0)
        self.setLayout(self._layout)
        self.line.toggled.connect(self._open)
        self.hide()

    def show_notes(self, notes: str) -> None:
        if notes != self._notes:
            self._notes = notes
            self.line.words = " ".join(notes[:400].split())
            self.line.setAccessibleDescription(notes)
            self.line.setChecked(False)
            self.line.update()
            self.setVisible(bool(notes))

    def _open(self, opened: bool) -> None:
        if not self.whole:
            self.whole = QPlainTextEdit(readOnly=True)
            self.whole.setAccessibleName("The encounter's notes in full")
            self.whole.setFrameShape(QFrame.Shape.NoFrame)
            self.whole.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.whole.setProperty("role", "bare")
            self.whole.document().setDocumentMargin(theme.px(10))
            self._layout.addWidget(self.whole)
            theme.style(self.whole)
        self.whole.setVisible(opened)
        if opened:
            self.whole.setFont(theme.font(_TEXT_SIZE, typeface="book"))
            self.whole.setPlainText(self._notes)
            metrics, room = self.whole.fontMetrics(), QRect(0, 0, self.width() - theme.px(40), 0)
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self._notes[:4000]).height()
            self.whole.setFixedHeight(min(needed, _MOST_LINES * metrics.lineSpacing()) + theme.px(26))
