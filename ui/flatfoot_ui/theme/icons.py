"""Lucide's icons in any color, by Lucide's own names."""

from functools import lru_cache

from lucide import create_placeholder_svg, lucide_icon  # type: ignore[import-untyped]
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer


@lru_cache(maxsize=512)
def pixmap(name: str, color: str, size: int, ratio: float) -> QPixmap:
    """A square of `size` logical pixels in a color such as "#ff8800", for a screen with this device pixel ratio."""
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
    """Return an icon's drawing. Lucide itself would draw a placeholder for an unknown name."""
    svg: str = lucide_icon(name)
    if svg == create_placeholder_svg(name):
        raise LookupError(f"Lucide has no icon named {name!r}")
    return svg
