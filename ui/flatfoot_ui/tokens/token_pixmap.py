"""Draws tokens. Each is drawn once for its size and colors, and then copied."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPixmap

from flatfoot.views.tokens import Token
from flatfoot_ui.theme import icons, painting
from flatfoot_ui.theme.colors import Colors
from flatfoot_ui.theme.current import theme

_ICON_SHARE = 0.58  # of the token's width


def draw_token(painter: QPainter, box: QRect, token: Token, *, checked: bool = False) -> None:
    """Draw a token in a square. A checked one shows a check mark, in place of its icon or beside its picture."""
    if checked and token.picture:
        draw_token(painter, box, token)
        side = box.width() * 4 // 7
        box = QRect(box.right() + 3 - side, box.bottom() + 2 - side, side, side)
    if checked:
        token = Token(token.side, "")
    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(box.topLeft(), _pixmap(token, checked, box.width(), ratio, theme.colors))


@lru_cache(maxsize=128)
def _pixmap(token: Token, checked: bool, size: int, ratio: float, colors: Colors) -> QPixmap:
    pixels = max(1, round(size * ratio))
    ground, ring, ink = (colors.character, colors.character, colors.page) if checked else _colors_of(token, colors)
    picture = QImage.fromData(token.picture) if token.picture else QImage()
    ring_width = max(ratio * (1 if picture.isNull() else 2), pixels / 45)
    whole = QRectF(0, 0, pixels, pixels)
    disc = whole.adjusted(ring_width / 2, ring_width / 2, -ring_width / 2, -ring_width / 2)
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(painting.SMOOTH)
        painter.setPen(QPen(QColor(ring), ring_width))
        painter.setBrush(QColor(ground))
        painter.drawEllipse(disc)
        if not picture.isNull():
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.setBrush(QBrush(picture.scaled(pixels, pixels, mode=smooth)))
            painter.drawEllipse(disc)
        elif checked or token.icon:
            margin = round(pixels * (1 - _ICON_SHARE) / 2)
            icon = icons.pixmap("check" if checked else token.icon, ink, pixels - 2 * margin, 1)
            painter.drawPixmap(margin, margin, icon)
        else:
            painter.setFont(theme.font(max(1, round(pixels * 0.42 / theme.zoom)), 700))
            painter.setPen(QColor(ink))
            painter.drawText(whole, painting.CENTER, token.initials)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def _colors_of(token: Token, colors: Colors) -> tuple[str, str, str]:
    """Return the ground, the ring and the ink. Enemies are filled and friends outlined, so hue is not the only cue."""
    if token.side == "enemy":
        return colors.enemy, QColor(colors.enemy).lighter(140).name(), colors.on_enemy
    ink = colors.character if token.side == "character" else colors.healthy
    return colors.selected, ink, ink
