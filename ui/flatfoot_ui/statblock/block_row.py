"""One laid-out row of a stat block: what to draw, where it can be clicked, and where a fight's figures go."""

from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from flatfoot.views.statblock.action_numbers import Supply
from flatfoot.views.statblock.block_parts import Entry, Link, plain_text
from flatfoot_ui.statblock.text_box import TextBox
from flatfoot_ui.theme import painting


class Fold(NamedTuple):
    """What a click on a text does: it opens or folds a part of the block, or one spell of that part."""

    part: int
    spell: int | None
    opens: bool


class Spot(NamedTuple):
    """A place that answers the pointer and the keyboard. An entry as its target is the button that uses it."""

    box: QRect
    target: Entry | Fold | Link
    label: str


class Row:
    """Positions count from the row's top left corner."""

    def __init__(self, width: int, height: int = 0, entry: Entry | None = None) -> None:
        self.width, self.height, self.entry = width, height, entry
        self.blocks: list[tuple[QRect, str, int, str]] = []  # a box, its fill, its radius and its outline
        self.texts: list[tuple[int, int, TextBox]] = []
        self.icons: list[tuple[int, int, str, str]] = []  # left, middle, name and color
        self.buttons: list[tuple[QRect, Entry]] = []
        self.fold: Spot | None = None
        self.supplies: list[tuple[QRect, Supply]] = []
        self.odds_box: QRect | None = None
        self.note_box: QRect | None = None  # the free end of a section's heading

    @cached_property
    def spots(self) -> list[Spot]:
        """The buttons, the fold and the links, in the keyboard's order."""
        spots = [Spot(box, entry, entry.name) for box, entry in self.buttons]
        if self.fold:
            spots.append(self.fold)
        for x, y, text in self.texts:
            spots += [Spot(box.translated(x, y), link, link.target) for box, link in text.links()]
        return spots

    @property
    def words(self) -> str:
        """The text that is drawn."""
        return " ".join(plain_text(text.text) for _, _, text in self.texts)

    def draw(self, painter: QPainter, left: int, top: int) -> None:
        for box, fill, radius, outline in self.blocks:
            painting.block(painter, box.translated(left, top), fill, radius, outline)
        for x, y, text in self.texts:
            text.draw(painter, left + x, top + y)
        for x, middle, name, color in self.icons:
            painting.glyph(painter, left + x, top + middle, name, color, 13)
