"""Light or dark, and the zoom. Whatever paints itself reads its colors, fonts and sizes from `theme`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QToolTip, QWidget
from shiboken6 import isValid

from flatfoot_ui.theme import fonts
from flatfoot_ui.theme.colors import DARK, LIGHT, Colors
from flatfoot_ui.theme.fonts import Typeface
from flatfoot_ui.theme.style_sheet import style_sheet

MODES = ("system", "light", "dark")
LEAST_ZOOM, MOST_ZOOM = 0.8, 2.0
_ROLES = {
    "panel": ("Window",),
    "page": ("Base", "AlternateBase"),
    "raised": ("Button", "ToolTipBase", "Light", "Midlight"),
    "edge": ("Mid", "Dark", "Shadow"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "BrightText"),
    "dim": ("PlaceholderText",),
    "heading": ("Link", "LinkVisited"),
    "character": ("Highlight", "Accent"),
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
        """Put off styling until a large part is built, since Qt restyles a widget each time that it gets a parent."""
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
        """Return the color of this meaning, which is a field of `Colors`."""
        return _color(getattr(self.colors, name))

    def font(
        self,
        size: int,
        weight: int = 400,
        typeface: Typeface = "interface",
        *,
        italic: bool = False,
        struck: bool = False,
    ) -> QFont:
        """Return a shared font whose size, in pixels, follows the zoom. Copy it before changing it."""
        return fonts.font(self.px(size), weight, typeface, italic, struck)

    def metrics(
        self, size: int, weight: int = 400, typeface: Typeface = "interface", *, italic: bool = False
    ) -> QFontMetrics:
        return fonts.metrics(self.px(size), weight, typeface, italic)

    def width(
        self, words: str, size: int, weight: int = 400, typeface: Typeface = "interface", *, italic: bool = False
    ) -> int:
        return fonts.text_width(words, self.px(size), weight, typeface, italic)


@cache
def _color(code: str) -> QColor:
    return QColor(code)


def _palette(colors: Colors) -> QPalette:
    palette = QPalette()
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(getattr(colors, name)))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colors.edge))
    return palette


theme = Theme()
