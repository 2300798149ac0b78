"""A stat block's styled text, broken into lines once and then drawn as often as needed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption

from flatfoot.views.statblock.block_parts import Link, Span, Style, Text, plain_text
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import Typeface

LINE = 19  # the height of a line of text, before the zoom
UNBOUNDED = 1 << 20
_LONGEST_LINE = 240  # characters; a folded entry lays out no more of its text


class TypeStyle(NamedTuple):
    color: str
    size: int
    weight: int
    typeface: Typeface
    italic: bool = False


STYLES: dict[Style, TypeStyle] = {
    "text": TypeStyle("text", 14, 400, "book"),
    "dim": TypeStyle("dim", 14, 400, "book"),
    "label": TypeStyle("text", 14, 700, "book"),
    "name": TypeStyle("text", 14, 700, "book", italic=True),
    "title": TypeStyle("heading", 24, 700, "caps"),
    "subtitle": TypeStyle("dim", 14, 400, "book", italic=True),
    "heading": TypeStyle("heading", 17, 700, "caps"),
    "ability": TypeStyle("dim", 14, 700, "caps"),
    "note": TypeStyle("dim", 12, 400, "interface"),
    "key": TypeStyle("dim", 11, 400, "interface"),
    "plain": TypeStyle("text", 13, 400, "interface"),
    "figure": TypeStyle("text", 13, 700, "interface"),
    "character": TypeStyle("character", 13, 700, "interface"),
    "warning": TypeStyle("danger", 13, 700, "interface"),
    "yours": TypeStyle("heading", 12, 600, "interface"),
}


class TextBox:
    """Text that wraps at `width`. Its first line leaves `indent` free at the left, and `reserve` at the right.

    With `keep`, it takes only the lines that its first `keep` characters need, and cuts the rest with an ellipsis.
    """

    def __init__(
        self,
        text: Text,
        width: int = UNBOUNDED,
        *,
        indent: int = 0,
        reserve: int = 0,
        keep: int | None = None,
        line_height: int = LINE,
    ) -> None:
        self._room, self._indent, self._reserve = width, indent, reserve
        self._line_height = theme.px(line_height)
        self.is_cut = False
        if keep is None:
            self._lay_out(text)
        else:
            self._fold(text, keep)
        self.lines = self._layout.lineCount()
        self.height = self.lines * self._line_height
        first = self._layout.lineAt(0)
        self.first_line_end = round(first.x() + first.naturalTextWidth() + 0.5)

    def draw(self, painter: QPainter, x: int, y: int) -> None:
        self._layout.draw(painter, QPointF(x, y))

    def links(self) -> Iterator[tuple[QRect, Link]]:
        """Yield each link with its box. One that wraps has a box on each line."""
        start = 0
        for span in self.text:
            end = start + _units(span.text)
            if span.link:
                first, last = (self._layout.lineForTextPosition(at).lineNumber() for at in (start, end - 1))
                for number in range(first, last + 1):
                    yield self._box(number, start, end), span.link
            start = end

    def _box(self, number: int, start: int, end: int) -> QRect:
        line = self._layout.lineAt(number)
        edges = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
        left, right = sorted(round(line.cursorToX(edge)[0]) for edge in edges)  # type: ignore[index]
        return QRect(left, number * self._line_height, right - left, self._line_height)

    def _fold(self, text: Text, keep: int) -> None:
        length = sum(len(span.text) for span in text)
        self._lay_out(_first(text, keep + _LONGEST_LINE))
        last = self._layout.lineForTextPosition(max(0, min(keep, length) - 1))
        lines, end = last.lineNumber() + 1, last.textStart() + last.textLength()
        if self._layout.lineCount() <= lines and length <= keep + _LONGEST_LINE:
            return
        self.is_cut = True
        words = plain_text(text)
        while True:
            end = max(keep, len(words[:end].rstrip(" ,.;:(\N{EM SPACE}")))
            self._lay_out((*_first(text, end), Span("…", "dim")) if end > keep else _first(text, keep))
            if self._layout.lineCount() <= lines or end == keep:
                return
            space = words.rfind(" ", keep, end)
            end = space if space > 0 else end - 1

    def _lay_out(self, text: Text) -> None:
        self.text = text
        self._layout = layout = QTextLayout("".join(span.text for span in text), _font("text"))
        layout.setCacheEnabled(True)
        layout.setTextOption(_wrapping())
        layout.setFormats(list(_format_ranges(text)))
        layout.beginLayout()
        baseline = round(self._line_height * 0.76)
        left, room = self._indent, self._room - self._indent - self._reserve
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(room, 1))
            line.setPosition(QPointF(left, baseline - line.ascent()))
            left, room = 0, self._room
            baseline += self._line_height
        layout.endLayout()


def short_text(text: Text) -> TextBox:
    """Return one line of any width, from a cache: the same few words are drawn in every frame."""
    return _short_text(text, theme.zoom, id(theme.colors))


@lru_cache(maxsize=256)
def _short_text(text: Text, _zoom: float, _colors: int) -> TextBox:
    return TextBox(text)


def _first(text: Text, count: int) -> Text:
    """Return the first characters of a text, with their styles."""
    spans = []
    for span in text:
        if count <= 0:
            break
        spans.append(span._replace(text=span.text[:count]))
        count -= len(span.text)
    return tuple(spans)


def _units(text: str) -> int:
    """Return the length as Qt counts it, in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def _format_ranges(text: Text) -> Iterator[QTextLayout.FormatRange]:
    start = 0
    for span in text:
        part = QTextLayout.FormatRange()
        part.start, part.length = start, _units(span.text)
        underlined = span.link is not None and span.link.kind != "tooltip" and span.style != "figure"
        part.format = _format(span.style, underlined, theme.zoom, id(theme.colors))
        start += part.length
        yield part


def _font(style: Style) -> QFont:
    _, size, weight, typeface, italic = STYLES[style]
    return theme.font(size, weight, typeface, italic=italic)


@lru_cache(maxsize=128)
def _format(style: Style, underlined: bool, _zoom: float, _colors: int) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setFont(_font(style))
    made.setForeground(theme.color(STYLES[style].color))
    if underlined:
        made.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        made.setUnderlineColor(theme.color("dim"))
    return made


@cache
def _wrapping() -> QTextOption:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)  # even after a name in Hebrew or Arabic
    return option
