"""The fonts that ship with the program: Inter for controls and numbers, Literata for names and the book's text."""

from functools import cache, lru_cache
from typing import Literal

import fontpkg_inter  # type: ignore[import-untyped]
import fontpkg_literata  # type: ignore[import-untyped]
from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics

INTERFACE_FAMILY = "Inter"
BOOK_FAMILY = "Literata"

# "interface" is Inter, and "numerals" is Inter with digits of one width, for columns of numbers.
# "book" is Literata, and "caps" is Literata's small capitals, for headings.
Typeface = Literal["interface", "numerals", "book", "caps"]


@cache
def load_fonts() -> None:
    """Give the shipped fonts to Qt. After this, style sheets and HTML can name their families too."""
    # Have Qt list the system's fonts first: of two with one name it keeps the later, which must be the shipped one.
    QFontDatabase.hasFamily(INTERFACE_FAMILY)
    for package in (fontpkg_inter, fontpkg_literata):
        for file in sorted((package.ROOT / "files").glob("*.ttf")):
            # Given a path, Qt on Linux finds only the regular weight of a variable font.
            QFontDatabase.addApplicationFontFromData(file.read_bytes())


@cache
def font(pixels: int, weight: int, typeface: Typeface, italic: bool = False, struck: bool = False) -> QFont:
    load_fonts()
    made = QFont([BOOK_FAMILY if typeface in ("book", "caps") else INTERFACE_FAMILY])
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight(weight))
    made.setItalic(italic)
    made.setStrikeOut(struck)
    if typeface in ("book", "caps"):
        made.setWordSpacing(pixels / 16)  # Literata's spaces all but close before a digit
    if typeface == "numerals":
        made.setFeature(QFont.Tag("tnum"), 1)
    elif typeface == "caps":
        made.setFeature(QFont.Tag("smcp"), 1)
        made.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, pixels / 30)
    return made


@cache
def metrics(pixels: int, weight: int, typeface: Typeface, italic: bool = False) -> QFontMetrics:
    return QFontMetrics(font(pixels, weight, typeface, italic))


@lru_cache(maxsize=4096)
def text_width(words: str, pixels: int, weight: int, typeface: Typeface, italic: bool = False) -> int:
    """Return the width of one line. It is cached because measuring text costs as much as drawing it."""
    return metrics(pixels, weight, typeface, italic).horizontalAdvance(words)
