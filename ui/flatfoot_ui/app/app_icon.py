"""The program's own icon."""

from functools import cache

from PySide6.QtGui import QIcon
from PySide6.QtSvg import QSvgRenderer

from flatfoot_data import FOLDER
from flatfoot_ui.theme.icons import rendered

APP_ICON = FOLDER / "icons" / "flatfoot.svg"
SIZES = (16, 32, 48, 64, 128, 256)


@cache
def app_icon() -> QIcon:
    drawing, result = QSvgRenderer(APP_ICON.read_bytes()), QIcon()
    for size in SIZES:
        result.addPixmap(rendered(drawing, size))
    return result
