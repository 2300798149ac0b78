"""The log, with its arithmetic. A click on a line asks to change its step."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QMenu

from flatfoot.storage.campaign import Update
from flatfoot.views.styled_text import Line, plain
from flatfoot.views.text_direction import isolated
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import SPANS
from flatfoot_ui.widgets.buttons import Button

KEPT = 200  # lines, while the log is at its end; this many more are read each time that it is scrolled to its top
AT_FIRST = 12  # lines read for the first paint
_MARGIN, _LEADING, _PADDING, _BUTTON_ROOM = 14, 18, 5, 92
_MOVES: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -5, Qt.Key.Key_PageDown: 5}


@dataclass(eq=False, slots=True)
class LogLine:
    step: int  # 0 for a message that is no step
    nth: int  # among the lines of its step
    spans: Line
    layout: QTextLayout | None = None  # made when it first comes near the view
    pixmap: QPixmap | None = None  # kept while it is in view
    rows: int = 1  # that it wraps to


class LogView(QAbstractScrollArea):
    """Only the lines in view are laid out, and each is drawn once, so appending costs the same in any fight."""

    change_asked = Signal(int, int)  # a step, and which of its lines
    left = Signal()  # Esc was pressed

    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session = session
        self.lines: list[LogLine] = []
        self.pointed: LogLine | None = None  # the line under the pointer or the keyboard's focus
        self._open_step = 0  # the step that is being changed
        self._drawn: list[LogLine] = []
        self._wrap_width = 0
        self._all_read = False
        self._formats: dict[str, QTextCharFormat] = {}
        self.change = Button("Change", self._ask, look="chip", icon="pencil", name="Change this step (Enter)")
        self.change.setParent(self.viewport())
        self.change.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.change.hide()
        self.setAccessibleName("Log")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        session.changed.connect(self._follow)
        session.noted.connect(self._note)
        theme.changed.connect(self._restyle)
        self._restyle()

    def text(self) -> str:
        return "\n".join("".join(words for _, words in line.spans) for line in self.lines)

    def line_rect(self, line: LogLine) -> QRect:
        """Return where a line is in the viewport. It is empty for a line that is out of view."""
        return next((box for shown, box in self._in_view() if shown is line), QRect())

    def scroll_to(self, line: LogLine) -> None:
        self._lay_out_all()
        bar, top = self.verticalScrollBar(), sum(map(self._height, self.lines[: self.lines.index(line)]))
        bar.setValue(min(max(bar.value(), top + self._height(line) - self.viewport().height()), top))

    def mark_step(self, step: int) -> None:
        """Highlight the step that is being changed. 0 is none."""
        self._open_step = step
        self.viewport().update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 2 * theme.px(_LEADING + _PADDING))

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = max(self.viewport().width() - theme.px(_MARGIN + _BUTTON_ROOM), theme.px(120))
        if abs(width - self._wrap_width) > 2:  # a panel that opens shifts it by a pixel
            self._wrap_width = width
            for line in self.lines:
                line.layout = line.pixmap = None
        if len(self.lines) < self._lines_to_fill() and not self._all_read:
            self._read_earlier(self._lines_to_fill())
        self._to_end()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = list(self._in_view())
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.color("page"))
            for line, box in shown:
                if line is self.pointed or 0 < line.step == self._open_step:
                    painter.fillRect(box, theme.color("selected" if line.step == self._open_step else "raised"))
                painter.drawPixmap(theme.px(_MARGIN), box.y(), self._pixmap(line))
        drawn, self._drawn = self._drawn, [line for line, _ in shown]
        for line in drawn:
            if line not in self._drawn:
                line.pixmap = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._line_at(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self._ask()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.lines and not self.pointed:
            self._move_to(len(self.lines) - 1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES and self.lines:
            at = self.lines.index(self.pointed) if self.pointed else len(self.lines)
            if at + _MOVES[event.key()] < 0:
                at += self._read_earlier(KEPT)
            self._move_to(at + _MOVES[event.key()])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._ask()
        elif event.matches(QKeySequence.StandardKey.Copy) and self.pointed:
            QGuiApplication.clipboard().setText(plain(self.pointed.spans))
        elif event.key() == Qt.Key.Key_Escape:
            self._to_end()
            self.left.emit()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if line := self.pointed:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            if line.step:
                menu.addAction("Change this step…", lambda: self.change_asked.emit(line.step, line.nth))
            menu.addAction("Copy the line", lambda: QGuiApplication.clipboard().setText(plain(line.spans)))
            menu.popup(event.globalPos())

    # Pointing at a line

    def _ask(self) -> None:
        if self.pointed and self.pointed.step:
            self.change_asked.emit(self.pointed.step, self.pointed.nth)

    def _line_at(self, point: QPoint) -> LogLine | None:
        return next((line for line, box in self._in_view() if box.contains(point)), None)

    def _move_to(self, index: int) -> None:
        line = self.lines[min(max(index, 0), len(self.lines) - 1)]
        self.scroll_to(line)
        self._point_at(None)
        self._point_at(line)
        self.setAccessibleDescription(plain(line.spans))

    def _point_at(self, line: LogLine | None) -> None:
        if line is self.pointed:
            return
        self.pointed = line
        self.change.setVisible(bool(line and line.step))
        if line:
            box, width = self.line_rect(line), self.change.sizeHint().width()
            top = max(box.y(), 0) + 1
            self.change.setGeometry(box.right() - width - theme.px(4), top, width, theme.px(_LEADING + _PADDING) - 2)
        self.viewport().update()

    # Reading the log

    def _restyle(self) -> None:
        for style, (color, weight, italic) in SPANS.items():
            self._formats[style] = look = QTextCharFormat()
            look.setFont(theme.font(13, min(weight, 600), italic=italic))
            look.setForeground(theme.color(color))
        self.verticalScrollBar().setSingleStep(theme.px(_LEADING + _PADDING))
        self.updateGeometry()
        self._read()

    def _lines_to_fill(self) -> int:
        return max(AT_FIRST, self.height() // theme.px(_LEADING) + 2)

    def _read(self) -> None:
        self.lines, self._all_read = [], False
        self._read_earlier(self._lines_to_fill())
        self._to_end()

    def _read_earlier(self, count: int) -> int:
        """Put whole steps before the first line until there are this many more lines. Return how many there are."""
        if self._all_read:
            return 0
        first = next((line for line in self.lines if line.step), None)
        earlier: list[LogLine] = []
        for step, entry in self._session.campaign.log():
            if len(earlier) >= count:
                break
            if not first or step <= first.step:
                lines = entry.lines[: first.nth] if first and step == first.step else entry.lines
                earlier[:0] = [LogLine(step, n, line) for n, line in enumerate(lines)]
        else:
            self._all_read = True
        self.lines[:0] = earlier
        return len(earlier)

    def _scrolled(self) -> None:
        self._point_at(None)
        bar = self.verticalScrollBar()
        from_end = bar.maximum() - bar.sliderPosition()
        if bar.sliderPosition() < bar.pageStep() and not bar.isSliderDown():
            self._read_earlier(KEPT)
        self._lay_out_all()
        bar.setSliderPosition(bar.maximum() - from_end)

    def _follow(self, update: Update) -> None:
        if update.rewrites_log:
            self._read()
        else:
            self._append(update.step or 0, update.lines)

    def _note(self, lines: list[Line]) -> None:
        self._append(0, lines)

    def _append(self, step: int, lines: list[Line]) -> None:
        self.lines += [LogLine(step, n, line) for n, line in enumerate(lines)]
        if len(self.lines) > KEPT:
            del self.lines[:-KEPT]
            self._all_read = False
        self._to_end()

    # Laying out and drawing

    def _to_end(self) -> None:
        self._point_at(None)
        room = self.viewport().height()
        for line in reversed(self.lines):
            self._layout(line)
            if (room := room - self._height(line)) < 0:
                break
        self._set_range()
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        self.viewport().update()

    def _lay_out_all(self) -> None:
        """Give every line its true height, and keep the same lines in view."""
        bar = self.verticalScrollBar()
        from_end = bar.maximum() - bar.value()
        for line in self.lines:
            self._layout(line)
        self._set_range()
        bar.setValue(bar.maximum() - from_end)

    def _set_range(self) -> None:
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.verticalScrollBar().setRange(0, max(self._total_height() - self.viewport().height(), 0))

    def _total_height(self) -> int:
        return sum([line.rows for line in self.lines]) * theme.px(_LEADING) + len(self.lines) * theme.px(_PADDING)

    def _height(self, line: LogLine) -> int:
        return line.rows * theme.px(_LEADING) + theme.px(_PADDING)

    def _in_view(self) -> Iterator[tuple[LogLine, QRect]]:
        """Yield the lines in view with their places, from the bottom up."""
        bottom, size = self._total_height() - self.verticalScrollBar().value(), self.viewport().size()
        for line in reversed(self.lines):
            if bottom <= 0:
                break
            height = self._height(line)
            bottom -= height
            if bottom < size.height():
                yield line, QRect(0, bottom, size.width(), height)

    def _layout(self, line: LogLine) -> QTextLayout:
        if line.layout:
            return line.layout
        text, ranges, start = "", [], 0
        for style, words in line.spans:
            words = isolated(words).replace("\n", "\u2028")
            part = QTextLayout.FormatRange()
            length = len(words.encode("utf-16-le", "surrogatepass")) // 2  # as Qt counts
            part.start, part.length, part.format = start, length, self._formats[style]
            ranges.append(part)
            text, start = text + words, start + length
        line.layout = layout = QTextLayout(text, theme.font(13))
        option = QTextOption()
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats(ranges)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        baseline = theme.px(_PADDING / 2 + _LEADING * 0.75)
        while (row := layout.createLine()).isValid():
            row.setLineWidth(self._wrap_width or theme.px(700))
            row.setPosition(QPointF(0, baseline + row.lineNumber() * theme.px(_LEADING) - row.ascent()))
        layout.endLayout()
        line.rows = max(layout.lineCount(), 1)
        return layout

    def _pixmap(self, line: LogLine) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if line.pixmap is None or line.pixmap.devicePixelRatio() != ratio:
            layout = self._layout(line)
            width = max(layout.lineAt(n).naturalTextWidth() for n in range(layout.lineCount())) + 4
            line.pixmap = QPixmap(round(width * ratio), round(self._height(line) * ratio))
            line.pixmap.setDevicePixelRatio(ratio)
            line.pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(line.pixmap) as painter:
                layout.draw(painter, QPointF())
        return line.pixmap
