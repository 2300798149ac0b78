"""Paints a link as a QR code."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

_BORDER = 3  # modules


def paint_qr_code(painter: QPainter, box: QRect, link: str) -> None:
    """It is dark on light in either theme, since not every camera reads the reverse."""
    code, ratio = _image(link), painter.device().devicePixelRatioF()
    side = max(1, int(box.width() * ratio) // code.width()) * code.width()  # whole pixels to a module
    sharp = code.scaled(side, side)
    sharp.setDevicePixelRatio(ratio)
    inset = int(box.width() - side / ratio) // 2
    painter.fillRect(box, Qt.GlobalColor.white)
    painter.drawImage(box.x() + inset, box.y() + inset, sharp)


@lru_cache(maxsize=2)
def _image(link: str) -> QImage:
    import segno

    rows = list(segno.make_qr(link, error="L").matrix_iter(border=_BORDER))
    pixels = bytes(0 if dark else 255 for row in rows for dark in row)
    return QImage(pixels, len(rows), len(rows), len(rows), QImage.Format.Format_Grayscale8).copy()
