"""Text for the players' screen. The window's size sets its size, whatever the GM's zoom."""

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import Typeface


class Words(Struct, frozen=True):
    text: str
    color: str
    pixels: float
    weight: int = 400
    typeface: Typeface = "interface"
    italic: bool = False

    @property
    def width(self) -> int:
        return theme.width(self.text, unzoomed(self.pixels), self.weight, self.typeface, italic=self.italic)

    def scaled(self, factor: float) -> "Words":
        return replace(self, pixels=self.pixels * factor)

    def shrunk_to(self, room: float, least: float = 0.5) -> "Words":
        """Return the words small enough for this width, but no smaller than `least` of their size."""
        words = self
        while words.width > room and words.pixels > self.pixels * least:
            words = words.scaled(0.94)
        return words

    def draw(self, painter: QPainter, box: QRect, align: int = painting.LEFT) -> int:
        """Draw one line, and return its width."""
        if not self.text:
            return 0
        size = unzoomed(self.pixels)
        slack = max(0, round(self.pixels - box.height() / 2))  # or the box would clip the tails of letters
        box = box.adjusted(0, -slack, 0, slack)
        return painting.text(
            painter, box, self.text, self.color, size, self.weight, align, typeface=self.typeface, italic=self.italic
        )


def unzoomed(pixels: float) -> int:
    """Return the size that the theme's zoom turns into this many pixels."""
    return max(4, round(pixels / theme.zoom))


def draw_run(painter: QPainter, box: QRect, run: list[Words], *, centered: bool = False) -> None:
    """Draw several pieces on one line, all smaller if they do not fit."""
    factor = 1.0
    while factor > 0.5 and sum(words.scaled(factor).width for words in run) > box.width():
        factor *= 0.94
    run = [words.scaled(factor) for words in run]
    left = max(box.width() - sum(words.width for words in run), 0) // 2 if centered else 0
    for words in run:
        left += words.draw(painter, box.adjusted(left, 0, 0, 0))
