"""Lucide's icons in any color, by Lucide's own names."""

from functools import cache, lru_cache

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from flatfoot_data import LUCIDE_ICONS


@lru_cache(maxsize=512)
def pixmap(name: str, color: str, size: int, ratio: float) -> QPixmap:
    """Return an icon of `size` logical pixels in a color such as "#ff8800", for this device pixel ratio."""
    drawing = QSvgRenderer(_svg(name).replace("currentColor", color).encode())
    result = rendered(drawing, max(1, round(size * ratio)))
    result.setDevicePixelRatio(ratio)
    return result


def rendered(drawing: QSvgRenderer, pixels: int) -> QPixmap:
    result = QPixmap(pixels, pixels)
    result.fill(Qt.GlobalColor.transparent)
    with QPainter(result) as painter:
        drawing.render(painter)
    return result


def _svg(name: str) -> str:
    if name not in _drawings():
        raise LookupError(f"Lucide has no icon named {name!r}")
    return _drawings()[name]


@cache
def _drawings() -> dict[str, str]:
    return msgspec.json.decode(LUCIDE_ICONS.read_bytes(), type=dict[str, str])
