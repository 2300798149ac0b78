"""Light or dark, and the zoom. Whatever paints itself reads its colors, fonts and sizes from `theme`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QToolTip, QWidget
from shiboken6 import isValid

from flatfoot_ui.theme.colors import DARK, LIGHT, Colors
from flatfoot_ui.theme.style_sheet import style_sheet

MODES = ("system", "light", "dark")
SANS = ("Inter",)  # or else the system's own
SERIF = ("Charter", "Georgia", "Noto Serif", "DejaVu Serif")
LEAST_ZOOM, MOST_ZOOM = 0.8, 2.0
_ROLES = {
    "window": ("Window",),
    "base": ("Base", "AlternateBase"),
    "raised": ("Button", "ToolTipBase", "Light", "Midlight"),
    "edge": ("Mid", "Dark", "Shadow"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "BrightText"),
    "dim": ("PlaceholderText",),
    "accent": ("Link", "LinkVisited"),
    "blue": ("Highlight", "Accent"),
    "field": ("HighlightedText",),
}


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode, self.zoom, self.colors = "", 1.0, DARK
        self._styled: WeakSet[QWidget] = WeakSet()
        self._waiting: list[QWidget] | None = None

    def apply(self, mode: str, zoom: float) -> None:
        if not self.mode:
            QGuiApplication.styleHints().colorSchemeChanged.connect(lambda: self.apply(self.mode, self.zoom))
        self.mode, self.zoom = mode if mode in MODES else "system", min(max(round(zoom, 1), LEAST_ZOOM), MOST_ZOOM)
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colors = DARK if mode == "dark" or (mode != "light" and system_dark) else LIGHT
        QApplication.setPalette(_palette(self.colors))
        QApplication.setFont(self.font(14))
        QToolTip.setPalette(_palette(self.colors))
        QToolTip.setFont(self.font(13))
        for widget in [widget for widget in self._styled if isValid(widget)]:
            widget.setStyleSheet(style_sheet(self.colors, self.zoom))
        self.changed.emit()

    def style(self, widget: QWidget) -> None:
        """Styles it and all that it holds. Never for a parent of the fight's grid: each scroll would repaint it all."""
        self._styled.add(widget)
        if self._waiting is None:
            widget.setStyleSheet(style_sheet(self.colors, self.zoom))
        else:
            self._waiting.append(widget)

    @contextmanager
    def styling_last(self) -> Iterator[None]:
        """For building a large part: a styled widget is styled again whenever it, or what holds it, gets a parent."""
        self._waiting = waiting = list[QWidget]()
        try:
            yield
        finally:
            self._waiting = None
        for widget in waiting:
            self.style(widget)

    def px(self, size: float) -> int:
        return round(size * self.zoom)

    def color(self, name: str) -> QColor:
        return _color(getattr(self.colors, name))

    def font(self, size: int, weight: int = 400, *, italic: bool = False, struck: bool = False) -> QFont:
        return _font(self.px(size), weight, italic, struck)

    def metrics(self, size: int, weight: int = 400) -> QFontMetrics:
        return _metrics(self.px(size), weight)

    def width(self, words: str, size: int, weight: int = 400) -> int:
        return _width(words, self.px(size), weight)


@lru_cache(maxsize=4096)
def _width(words: str, pixels: int, weight: int) -> int:
    """Measuring text costs as much as drawing it, and the same words are drawn again and again."""
    return _metrics(pixels, weight).horizontalAdvance(words)


@cache
def _color(code: str) -> QColor:
    return QColor(code)


@cache
def _font(pixels: int, weight: int, italic: bool, struck: bool) -> QFont:
    font = QFont()
    font.setFamilies([*SANS, *font.families()])
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight(weight))
    font.setItalic(italic)
    font.setStrikeOut(struck)
    return font


@cache
def _metrics(pixels: int, weight: int) -> QFontMetrics:
    return QFontMetrics(_font(pixels, weight, False, False))


def _palette(colors: Colors) -> QPalette:
    palette = QPalette()
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(getattr(colors, name)))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colors.edge))
    return palette


theme = Theme()
