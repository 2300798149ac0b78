"""The text of an import, tinted where it was used, in which the GM mends it or gives a passage its meaning."""

from collections.abc import Iterator

from PySide6.QtCore import QMimeData, QTimer, Signal
from PySide6.QtGui import QColor, QResizeEvent, QTextBlock, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from flatfoot.exchange.passage_meanings import Meaning, with_meaning
from flatfoot.exchange.source_marks import Mark, SourceMarks, Use
from flatfoot_ui.theme.current import theme

_LONGEST = 3_000_000  # characters
_LONGEST_LINE = 20_000  # laying out a longer one would freeze the window
_MOST_IN_VIEW = 200  # lines
_STRENGTHS: dict[Use, int] = {"read": 32, "taken": 70, "missed": 60}  # of 255
_KEEP = QTextCursor.MoveMode.KeepAnchor


def fits(text: str) -> bool:
    return len(text) <= _LONGEST and max(map(len, text.split("\n"))) <= _LONGEST_LINE


def tint(use: Use) -> QTextCharFormat:
    """Return how a mark looks. Each differs by more than its color."""
    look = QTextCharFormat()
    ink = theme.color("danger" if use == "missed" else "healthy")
    ground = QColor(ink)
    ground.setAlpha(_STRENGTHS[use])
    look.setBackground(ground)
    if use != "read":
        styles = QTextCharFormat.UnderlineStyle
        look.setUnderlineStyle(styles.WaveUnderline if use == "missed" else styles.SingleUnderline)
        look.setUnderlineColor(ink)
    return look


class SourceEditor(QPlainTextEdit):
    passed_on = Signal(object)  # a QMimeData with files, or with text too long to show

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Text to import")
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self._marks: SourceMarks | None = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._tint)
        self.verticalScrollBar().valueChanged.connect(lambda: self._soon.start())

    @property
    def line(self) -> int:
        return self.textCursor().blockNumber()

    def show_marks(self, marks: SourceMarks | None) -> None:
        self._marks = marks
        self._tint()

    def hold_marks(self) -> None:
        """Leave the tints as they are until the text has been read again, since its lines may have moved."""
        self._marks = None

    def go_to(self, line: int) -> None:
        """Put the cursor in a line, and scroll it to the top."""
        cursor = QTextCursor(self.document().findBlockByNumber(line))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(cursor.block().firstLineNumber())

    def give_meaning(self, meaning: Meaning) -> None:
        """Rewrite the selection, or the cursor's line, as one edit that undo takes back."""
        cursor, document = self.textCursor(), self.document()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        first, last = document.findBlock(start), document.findBlock(end)
        before, selected = self._between(first.position(), start), self._between(start, end)
        whole = self._between(first.position(), last.position() + last.length() - 1)
        rewritten = with_meaning(whole, len(before), len(before) + len(selected), meaning)
        cursor.setPosition(first.position())
        cursor.setPosition(last.position() + last.length() - 1, _KEEP)
        cursor.insertText(rewritten)
        self.setTextCursor(cursor)
        self.setFocus()

    def insertFromMimeData(self, source: QMimeData) -> None:
        if any(url.isLocalFile() for url in source.urls()) or not fits(source.text()):
            self.passed_on.emit(source)
        else:
            super().insertFromMimeData(source)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._soon.start()

    def _between(self, start: int, end: int) -> str:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, _KEEP)
        return cursor.selectedText().replace("\u2029", "\n")

    def _in_view(self) -> Iterator[QTextBlock]:
        block = self.firstVisibleBlock()
        for _ in range(_MOST_IN_VIEW):
            top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
            if not block.isValid() or top > self.viewport().height():
                return
            yield block
            block = block.next()

    def _tint(self) -> None:
        if self._marks is None and self.document().isModified():
            return
        marks = self._marks
        marked = ((block, marks.in_line(block.blockNumber(), block.text())) for block in self._in_view() if marks)
        self.setExtraSelections(
            [_selection(block, mark) for block, some in marked for mark in some if mark.end > mark.start]
        )


def _selection(block: QTextBlock, mark: Mark) -> QTextEdit.ExtraSelection:
    cursor, text = QTextCursor(block), block.text()
    start, end = (len(text[:at].encode("utf-16-le", "surrogatepass")) // 2 for at in (mark.start, mark.end))
    cursor.setPosition(block.position() + start)
    cursor.setPosition(block.position() + end, _KEEP)
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, tint(mark.use)
    return selection
