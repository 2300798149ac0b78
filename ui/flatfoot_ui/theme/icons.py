"""Lucide's icons in any color, by Lucide's own names."""

import atexit
import sqlite3
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer


@lru_cache(maxsize=512)
def pixmap(name: str, color: str, size: int, ratio: float) -> QPixmap:
    """A square of `size` logical pixels in a color such as "#ff8800", for a screen with this device pixel ratio."""
    drawing = QSvgRenderer(_lucide(name).replace("currentColor", color).encode())
    result = rendered(drawing, max(1, round(size * ratio)))
    result.setDevicePixelRatio(ratio)
    return result


def rendered(drawing: QSvgRenderer, pixels: int) -> QPixmap:
    result = QPixmap(pixels, pixels)
    result.fill(Qt.GlobalColor.transparent)
    with QPainter(result) as painter:
        drawing.render(painter)
    return result


def _lucide(name: str) -> str:
    query = "SELECT svg FROM icons WHERE name IN (:name, (SELECT name FROM icon_aliases WHERE alias = :name))"
    row = _table().execute(query, {"name": name}).fetchone()
    if row is None:
        raise LookupError(f"Lucide has no icon named {name!r}")
    return str(row[0])


@cache
def _table() -> sqlite3.Connection:
    """python-lucide's own table of SVGs: importing the package would add 40 ms to every start."""
    package = find_spec("lucide")
    if package is None or not package.submodule_search_locations:
        raise ModuleNotFoundError("python-lucide is not installed", name="lucide")
    path = Path(package.submodule_search_locations[0], "data", "lucide-icons.db")
    table = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
    atexit.register(table.close)
    return table
