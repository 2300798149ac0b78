"""The GM's own picture behind the players' screen. It is kept beside the settings, whatever the campaign."""

from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from flatfoot.rules.refusal import Refusal
from flatfoot.storage.paths import home
from flatfoot.windows_files import reason
from flatfoot_ui.theme.current import theme

BACKDROP_PIXELS = 1440  # along its shorter side
_VEIL = 0.8  # of the page's color over it, so that text stays legible on any picture


class Backdrop:
    def __init__(self) -> None:
        self._image = QImage(str(_path())) if _path().is_file() else QImage()
        self._veiled: tuple[object, QPixmap] | None = None

    def __bool__(self) -> bool:
        return not self._image.isNull()

    def keep(self, image: QImage) -> None:
        if not image.save(str(_path()), quality=90):
            raise Refusal(f"The backdrop could not be written to {_path()}.")
        self._image, self._veiled = image, None

    def remove(self) -> None:
        try:
            _path().unlink(missing_ok=True)
        except OSError as error:
            raise Refusal(f"{_path()} could not be removed: {reason(error)}.") from None
        self._image, self._veiled = QImage(), None

    def paint(self, painter: QPainter, box: QRect) -> None:
        page, ratio = theme.color("page"), painter.device().devicePixelRatioF()
        if not self:
            painter.fillRect(box, page)
            return
        key = box.size(), page.name(), ratio
        if not self._veiled or self._veiled[0] != key:
            self._veiled = key, self._fitted(box.size() * ratio, page)
            self._veiled[1].setDevicePixelRatio(ratio)
        painter.drawPixmap(box.topLeft(), self._veiled[1])

    def _fitted(self, size: QSize, page: QColor) -> QPixmap:
        smooth = Qt.TransformationMode.SmoothTransformation
        scaled = self._image.scaled(size, Qt.AspectRatioMode.KeepAspectRatioByExpanding, smooth)
        scaled.setDevicePixelRatio(1)
        fitted = QPixmap(size)
        fitted.fill(page)
        with QPainter(fitted) as painter:
            painter.setOpacity(1 - _VEIL)
            painter.drawImage((size.width() - scaled.width()) // 2, (size.height() - scaled.height()) // 2, scaled)
        return fitted


def stored_backdrop() -> bytes:
    """Return the picture's file, or nothing."""
    try:
        return _path().read_bytes()
    except OSError:
        return b""


def _path() -> Path:
    return home() / "Backdrop.jpg"
