"""A styled line that wraps instead of being cut short."""

import re

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QPaintEvent

from flatfoot.views.styled_text import Line
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import SPANS, LineLabel


class Paragraph(LineLabel):
    """A styled text that wraps over `lines` lines, of which only the last is cut short."""

    def __init__(self, size: int = 13, lines: int = 1) -> None:
        super().__init__(size)
        self._lines = lines

    def wanted(self) -> int:
        """Return the width of the text on one line."""
        return sum(map(self._width, self.line))

    def grow_for(self, width: int, most: int) -> None:
        lines = len(self._wrapped(width, most))
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, self._lines * self._leading + theme.px(2))

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self._leading
        with QPainter(self) as painter:
            for n, line in enumerate(self._wrapped(self.width(), self._lines)):
                self._draw(painter, QRect(0, theme.px(1) + n * height, self.width(), height), line)

    @property
    def _leading(self) -> int:
        return max(theme.metrics(self._size).height(), theme.px(self._size * 1.2))

    def _width(self, span: tuple[str, str]) -> int:
        _, weight, italic = SPANS[span[0]]
        return theme.width(span[1], self._size, weight, italic=italic)

    def _wrapped(self, width: int, most: int) -> list[Line]:
        if most == 1 or (self.wanted() <= width and "\n" not in self.text()):
            return [self.line]
        lines: list[Line] = [()]
        for style, words in self.line:
            for word in re.findall(r"\n|[^ \n]+ *| +", words):
                line = lines[-1]
                joins = line and line[-1][0] == style
                longer = (*line[:-1], (style, line[-1][1] + word)) if joins else (*line, (style, word))
                if len(lines) < most and line and (word == "\n" or sum(map(self._width, longer)) > width):
                    lines.append(((style, word),) if word.strip() else ())
                elif word != "\n" or len(lines) == most:
                    lines[-1] = tuple((look, text.replace("\n", " · ")) for look, text in longer)
        return lines
