"""Small pieces of drawing that delegates and painted widgets share. Sizes are given before the zoom."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter

from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.fonts import Typeface
from flatfoot_ui.theme.icons import pixmap

# Qt's enums are slow to look up, and these are used for every cell.
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine)
CENTER = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextSingleLine)
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
SMOOTH = QPainter.RenderHint.Antialiasing
_ELIDE = Qt.TextElideMode.ElideRight

# A chip's ground and ink.
TONES = {
    "plain": ("raised", "dim"),
    "flag": ("flat_footed_ground", "flat_footed"),
    "magic": ("effect_ground", "effect"),
    "danger": ("danger_ground", "danger"),
}


def text(
    painter: QPainter,
    box: QRect,
    words: str,
    color: str,
    size: int,
    weight: int = 400,
    align: int = LEFT,
    *,
    typeface: Typeface = "interface",
    italic: bool = False,
    struck: bool = False,
) -> int:
    """Draws one line, cut short with an ellipsis if it must be. Returns its width."""
    width = theme.width(words, size, weight, typeface, italic=italic)
    if width > box.width():
        metrics = theme.metrics(size, weight, typeface, italic=italic)
        head, _, last = words.rpartition(" ")
        tail = f" {last}" if head and last.isdigit() and weight >= 600 else ""  # it tells Goblin 12 from Goblin 11
        room = box.width() - metrics.horizontalAdvance(tail)
        words, width = metrics.elidedText(words.removesuffix(tail), _ELIDE, room) + tail, box.width()
    painter.setFont(theme.font(size, weight, typeface, italic=italic, struck=struck))
    painter.setPen(theme.color(color))
    painter.drawText(box, align, words)
    return width


def block(painter: QPainter, box: QRect, fill: str, radius: float, edge: str = "") -> None:
    painter.setRenderHint(SMOOTH)
    painter.setPen(theme.color(edge) if edge else NO_PEN)
    painter.setBrush(theme.color(fill) if fill else NO_BRUSH)
    shape = box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5) if edge else box.toRectF()
    painter.drawRoundedRect(shape, radius * theme.zoom, radius * theme.zoom)


def glyph(painter: QPainter, x: int, middle: int, name: str, color: str, size: int) -> int:
    """Draws an icon with its left edge at x. Returns its width."""
    side = theme.px(size)
    painter.drawPixmap(
        x, middle - side // 2, pixmap(name, getattr(theme.colors, color), side, painter.device().devicePixelRatioF())
    )
    return side


def bar(painter: QPainter, box: QRect, share: float, color: str) -> None:
    block(painter, box, "line", 2.5)
    if share > 0:
        width = max(box.height(), round(box.width() * min(share, 1)))
        block(painter, QRect(box.x(), box.y(), width, box.height()), color, 2.5)


def health_color(share: float) -> str:
    return "healthy" if share > 0.5 else "warning" if share > 0.25 else "danger"
