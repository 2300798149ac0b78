"""Paints a row's ground and its cells, for the fight's grid and the party's table."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap

from flatfoot_ui.fight.grid import chip_layout
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, HP, INIT, NAME, STATUS
from flatfoot_ui.fight.grid.row_view import RowView
from flatfoot_ui.fight.grid.status_chips import StatusChip
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.painting import CENTER, RIGHT, text
from flatfoot_ui.tokens.token_pixmap import draw_token

TALLEST, SHORTEST = 39, 24  # row heights
TWO_LINES = 33  # the least height at which a cell has a second line
MOST_SQUARES = 12
INDENT = 6  # of a cell's text
_TOKEN, _TOKEN_MARGIN = 28, 4
_BARE_INKS = {"flag": "flat_footed", "turn": "turn", "quiet": "dim", "dying": "danger"}


def paint_ground(painter: QPainter, box: QRect, view: RowView, selected: bool) -> None:
    """Paint what lies behind a row, or behind one of its cells."""
    if view.acting:
        painter.fillRect(box, theme.color("turn_ground"))
    elif view.down and not view.gone:
        painter.fillRect(box, theme.color("danger_ground"))
    elif selected:
        painter.fillRect(box, theme.color("selected"))
    painter.fillRect(box.x(), box.bottom(), box.width(), 1, theme.color("character" if selected else "raised"))
    if selected:
        painter.fillRect(box.x(), box.y(), box.width(), 1, theme.color("character"))


def paint_cell(painter: QPainter, box: QRect, column: int, view: RowView, usual: int, *, checked: bool = False) -> None:
    """Paint one cell. `usual` is the height of a row that has not grown for its status."""
    if column == INIT and view.acting:
        painter.fillRect(0, box.y(), theme.px(4), box.height(), theme.color("gold"))
    if column != STATUS and box.height() > usual:
        box = QRect(box.x(), box.y() + (box.height() - usual) // 2, box.width(), usual)
    two_lines = usual >= theme.px(TWO_LINES)
    if column == INIT:
        _initiative(painter, box, view)
    elif column == NAME:
        _name(painter, box, view, two_lines, checked)
    elif column == HP:
        _health(painter, box, view, two_lines)
    elif view.gone:
        return
    elif column == ARMOR:
        _armor(painter, box, view, two_lines)
    elif column == STATUS:
        for chip, place in chip_layout.chip_places(view.chips, box, view.turn_mark):
            paint_chip(painter, place, chip)
    elif column - DEFENSE < len(view.numbers):
        _number(painter, box, view, column - DEFENSE)


def token_size(row_height: int) -> int:
    return min(theme.px(_TOKEN), row_height - theme.px(5))


def name_indent(row_height: int) -> int:
    """Return the width that the token takes at the left of the name's cell."""
    return token_size(row_height) + theme.px(_TOKEN_MARGIN + 8)


def paint_chip(painter: QPainter, box: QRect, chip: StatusChip) -> None:
    px, middle = theme.px, box.center().y() + 1
    if chip.tone in chip_layout.BARE_TONES:
        ink, left, right = _BARE_INKS[chip.tone], box.x(), box.right() + 1
    else:
        ground, ink = painting.TONES[chip.tone]
        painting.block(painter, box, ground, box.height() / 2 / theme.zoom)
        left, right = box.x() + px(chip_layout.PADDING), box.right() + 2 - px(chip_layout.PADDING)
    if chip.icon:
        painting.glyph(painter, left, middle, chip.icon, ink, 13)
        left += px(chip_layout.ICON_ROOM)
    uses_left, uses = chip.uses
    for n in reversed(range(uses)):
        right -= px(chip_layout.CIRCLE_ROOM)
        circle = QRect(right + px(2), middle - px(4), px(7), px(7))
        painting.block(painter, circle, "text" if n < uses_left else "", 3.5, "" if n < uses_left else "dim")
    weight = 600 if chip.tone == "turn" else chip_layout.TEXT_WEIGHT
    text(painter, QRect(left, box.y(), right - left + 1, box.height()), chip.text, ink, chip_layout.TEXT_SIZE, weight)


def _initiative(painter: QPainter, box: QRect, view: RowView) -> None:
    px = theme.px
    if view.initiative:
        ink, weight = ("turn", 700) if view.acting else ("dim", 400)
        text(painter, box.adjusted(0, 0, -px(5), 0), view.initiative, ink, 15, weight, RIGHT)
    else:
        blank = QRect(box.right() - px(31), box.center().y() - px(9), px(28), px(19))
        painting.block(painter, blank, "", 4, "edge")


def _name(painter: QPainter, box: QRect, view: RowView, two_lines: bool, checked: bool) -> None:
    px, side = theme.px, token_size(box.height())
    token = QRect(box.x() + px(_TOKEN_MARGIN), box.y() + (box.height() - side) // 2, side, side)
    if (view.gone or view.concealed) and not checked:
        painter.setOpacity(0.45)
    draw_token(painter, token, view.token, checked=checked)
    painter.setOpacity(1)
    line = box.adjusted(name_indent(box.height()), 0, -px(16 if view.tag else 2), -px(2))
    if view.gone:
        text(painter, line, view.name, "dim", 14, 400, typeface="book", struck=view.gone == "Dead")
        return
    detail = view.detail if two_lines or not view.alias else f"as {view.alias}"
    size = _fitting_size(view.name, line.width(), 16 if two_lines else 14)
    beside = line.adjusted(theme.width(view.name, size, 600, typeface="book") + px(20 if view.tag else 6), px(1), 0, 0)
    if detail and (two_lines or theme.width(detail, 11) > beside.width()):
        size, detail_height = (min(size, 15), px(15)) if two_lines else (12, px(12))
        bottom = 0 if two_lines else -px(1)
        text(
            painter,
            line.adjusted(0, line.height() - detail_height - bottom, 0, -bottom),
            detail,
            "dim",
            11 if two_lines else 10,
        )
        line.setBottom(line.bottom() - detail_height + px(1))
    elif detail:
        text(painter, beside, detail, "dim", 11)
    ink = "dim" if view.has_acted else "turn" if view.acting else "text"
    parts = name_lines(view.name, line.width(), size) if two_lines and not detail else (view.name,)
    height, width = line.height() if len(parts) == 1 else px(14), 0
    for n, part in enumerate(parts):
        top = line.y() + (line.height() - height * len(parts)) // 2 + height * n
        place = QRect(line.x(), top, line.width(), height)
        width = max(width, text(painter, place, part, ink, size, 600, typeface="book"))
    if view.tag:
        dot = QRect(line.x() + width + px(5), line.center().y() - px(4), px(10), px(10))
        painting.block(painter, dot, view.tag, 5)


def name_lines(name: str, room: int, size: int) -> tuple[str, ...]:
    """Return the name as one line if it fits, or else broken at the space that leaves the narrowest two."""

    def widest(lines: tuple[str, ...]) -> int:
        return max(theme.width(line, size, 600, typeface="book") for line in lines)

    if widest((name,)) <= room:
        return (name,)
    breaks = ((name[:n], name[n + 1 :]) for n, letter in enumerate(name) if letter == " ")
    return min(breaks, key=widest, default=(name,))


def _fitting_size(name: str, room: int, size: int) -> int:
    """Return the size for a name: a long one shrinks a little before it is cut short."""
    while size > 12 and theme.width(name, size, 600, typeface="book") > room:
        size -= 1
    return size


def _health(painter: QPainter, box: QRect, view: RowView, two_lines: bool) -> None:
    px = theme.px
    inner = box.adjusted(px(INDENT), 0, -px(10), 0)
    if view.gone:
        icon = "skull" if view.gone == "Dead" else "log-out"
        width = painting.glyph(painter, inner.x(), inner.center().y() + 1, icon, "dim", 14)
        text(painter, inner.adjusted(width + px(5), 0, px(10), 0), view.gone, "dim", 13)
        return
    if view.share is None:
        text(painter, inner, view.of, "dim", 13)
        return
    line = inner.adjusted(0, 0, px(10), -px(7) if two_lines else 0)
    size, temp = 15 if two_lines else 14, view.temp and f" {view.temp}"
    x = line.x() + text(painter, line, view.hp, "danger" if view.down else "text", size, 700)
    small = 12 if theme.width(view.of + temp, 12, 600) <= line.right() - x else 10
    for words, ink, weight in ((view.of, "dim", 400), (temp, "character", 600)):
        if words:
            x += text(
                painter, QRect(x, line.y() + px(1), line.right() - x + 1, line.height()), words, ink, small, weight
            )
    if two_lines:
        track = QRect(inner.x(), inner.center().y() + px(8), inner.width(), px(3))
    elif (left := max(x + px(4), inner.right() - px(34))) <= inner.right() - px(18):
        track = QRect(left, inner.center().y() - px(1), inner.right() - left + 1, px(3))
    else:
        track = QRect(inner.x(), inner.bottom() - px(3), inner.width(), px(2))
    painting.bar(painter, track, view.share, painting.health_color(view.share))


def _number(painter: QPainter, box: QRect, view: RowView, n: int) -> None:
    number = view.numbers[n]
    words = f"{number.text}*" if number.overridden else number.text
    if n != view.stressed:
        is_figure = n == FIGURE - DEFENSE
        text(painter, box, words, "text" if is_figure else "dim", 13, 600 if is_figure else 400, CENTER)
        return
    height = min(theme.px(31), box.height() - theme.px(2))
    size = 15 if height >= theme.px(28) else 13
    width = min(max(round(height * 0.92), theme.width(words, size, 700) + theme.px(7)), box.width())
    ground = theme.colors.flat_footed_ground if n else theme.colors.raised
    shield = _shield(width, height, ground, painter.device().devicePixelRatioF())
    painter.drawPixmap(box.x() + (box.width() - width) // 2, box.y() + (box.height() - height) // 2, shield)
    text(painter, box.adjusted(0, 0, 0, -theme.px(3)), words, "flat_footed" if n else "text", size, 700, CENTER)


@lru_cache(maxsize=64)
def _shield(width: int, height: int, color: str, ratio: float) -> QPixmap:
    outline = QPainterPath()
    outline.moveTo(0.5, 0)
    outline.lineTo(1, 0.13)
    outline.lineTo(1, 0.52)
    outline.cubicTo(1, 0.78, 0.76, 0.92, 0.5, 1)
    outline.cubicTo(0.24, 0.92, 0, 0.78, 0, 0.52)
    outline.lineTo(0, 0.13)
    pixmap = _blank(width, height, ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(painting.SMOOTH)
        painter.scale(width, height)
        painter.fillPath(outline, QColor(color))
    return pixmap


def _armor(painter: QPainter, box: QRect, view: RowView, two_lines: bool) -> None:
    px = theme.px
    inner = box.adjusted(px(INDENT), 0, -px(2), 0)
    if not view.limit:
        _armor_name(painter, inner, view)
        return
    side, gap = (px(7), px(3)) if two_lines else (px(6), px(2))
    star = "*" if view.limit_overridden else ""
    squares_width = view.limit * (side + gap) + theme.width(star, 12, 600)
    as_squares = view.limit <= MOST_SQUARES and squares_width <= inner.width() - (0 if two_lines else px(24))
    count = f"{view.marks}/{view.limit}{star}"
    if two_lines:
        middle = inner.center().y()
        _armor_name(painter, QRect(inner.x(), middle - px(13), inner.width(), px(16)), view)
        wear = QRect(inner.x(), middle + px(2), inner.width(), px(13))
    else:
        needed = squares_width if as_squares else theme.width(count, 11, 600)
        wear = inner.adjusted(min(px(58), inner.width() - needed), 0, 0, 0)
        _armor_name(painter, QRect(inner.x(), inner.y(), wear.x() - inner.x() - px(3), inner.height()), view)
    if not as_squares:
        text(painter, wear, f"{count} marks" if two_lines else count, "text" if view.marks else "dim", 11, 600)
        return
    paint_wear(painter, wear.x(), wear.center().y() - side // 2 + 1, view.marks, view.limit, side, gap)
    if star:
        text(painter, wear.adjusted(view.limit * (side + gap), 0, 0, 0), star, "text", 12, 600)


def paint_wear(painter: QPainter, x: int, y: int, marks: int, limit: int, side: int, gap: int) -> None:
    """Paint armor's marks as a row of squares."""
    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(x, y, _squares(marks, limit, side, gap, theme.colors.text, theme.colors.dim, ratio))


@lru_cache(maxsize=128)
def _squares(marks: int, limit: int, side: int, gap: int, filled: str, empty: str, ratio: float) -> QPixmap:
    pixmap = _blank(limit * (side + gap), side, ratio)
    with QPainter(pixmap) as painter:
        for n in range(limit):
            square, edge = QRect(n * (side + gap), 0, side, side), max(1, side // 9)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(square, QColor(filled if n < marks else empty))
            if n >= marks:
                painter.fillRect(square.adjusted(edge, edge, -edge, -edge), Qt.GlobalColor.transparent)
    return pixmap


def _blank(width: int, height: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(max(1, round(width * ratio)), max(1, round(height * ratio)))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def _armor_name(painter: QPainter, line: QRect, view: RowView) -> None:
    """Paint the armor's name in the longest wording that fits, and then the steps that it has lost."""
    state = "broken" if view.broken else view.worn
    room = line.width() - (theme.width(f" {state}", 12, 700) if state else 0)
    with_shield = f"{view.armor}, shield" if view.armor else "Shield"
    wordings = (with_shield if view.shield else view.armor, view.armor, view.armor.partition(" ")[0])
    name = next((words for words in wordings if theme.width(words, 12) <= room), wordings[-1])
    taken = 0
    if name and room > theme.px(24):
        taken = text(painter, QRect(line.x(), line.y(), room, line.height()), name, "dim", 12)
    if state:
        text(painter, line.adjusted(taken, 0, 0, 0), f" {state}" if taken else state, "danger", 12, 700)
