"""Paints the rows of the players' screen, in columns as wide as their words need."""

from itertools import product

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from flatfoot.phrases import counted
from flatfoot.views.player_view import PlayerRow, Tag
from flatfoot_ui.fight.grid.cell_painting import paint_wear
from flatfoot_ui.players.board_text import Words, draw_run, unzoomed
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.tokens.token_pixmap import draw_token

_TAG_COLORS = {"flag": "flat_footed", "condition": "effect", "effect": "effect", "dying": "danger"}
_HEALTH_COLORS = {"Unhurt": "dim", "Hurt": "dim", "Bloodied": "warning"}  # any other word is a danger
# Widths in ems of a name.
_NUMBER, _TOKEN, _GAP, _ARMOR, _STATUS, _LONGEST_NAME = 1.15, 1.3, 0.5, 4, 5.2, 9
_SMALL_EM = 34  # pixels; at or under this, a status takes a larger share of a name's size, so as to be read


class RowColumns(Struct, frozen=True):
    """The size of a name, and where each column starts, from the row's left edge."""

    em: float
    token: int
    name: int
    health: int
    armor: int
    status: int


class Status(Struct, frozen=True):
    text: str
    color: str
    icon: str = ""
    detail: str = ""


def columns_for(rows: tuple[PlayerRow, ...], width: int, height: int) -> RowColumns:
    """Return the columns at the largest size of text at which every name and every word for health is whole."""
    sample = 40
    names = max((_name(row, sample).width + (sample * 0.6 if row.color else 0) for row in rows), default=0)
    name = min(names / sample, _LONGEST_NAME)
    healths = [sum(words.width for words in _health(row, sample)) for row in rows]
    health = max([_health_word("Near death", sample).width, *healths]) / sample
    number = _NUMBER if any(row.initiative is not None for row in rows) else 0
    armor = _ARMOR if any(row.armor for row in rows) else 0
    ems = [0.3 + number, _TOKEN + 0.35, name + _GAP, health + _GAP, armor]
    tallest = max(height * 0.52, min(height * 0.63, _SMALL_EM))  # a crowd's rows give up some of their margins
    em = min(tallest, width / (sum(ems) + _STATUS))
    spare = min((width / em - sum(ems) - _STATUS) / 6, 0.6)
    ems[2] += spare
    ems[3] += spare
    return RowColumns(em, *(round(sum(ems[: n + 1]) * em) for n in range(len(ems))))


def paint_row(painter: QPainter, box: QRect, row: PlayerRow, columns: RowColumns) -> None:
    em = columns.em

    def cell(left: int, right: int) -> QRect:
        return QRect(box.x() + left, box.y(), right - left - round(em * 0.2), box.height())

    if row.just_worn or row.acting:
        painting.block(painter, box, "danger_ground" if row.just_worn else "turn_ground", em / 8 / theme.zoom)
    else:
        painter.fillRect(box.x(), box.bottom(), box.width(), max(1, round(em / 30)), theme.color("raised"))
    if row.acting:
        painter.fillRect(box.x(), box.y(), max(2, round(em / 6)), box.height(), theme.color("gold"))
    if row.initiative is not None:
        number = Words(str(row.initiative), "turn" if row.acting else "dim", em * 0.55, 600 if row.acting else 400)
        number.draw(painter, cell(0, columns.token), painting.RIGHT)
    side = min(round(_TOKEN * em), box.height() - 4)
    draw_token(painter, QRect(box.x() + columns.token, box.y() + (box.height() - side) // 2, side, side), row.token)
    name = cell(columns.name, columns.health)
    if row.color:
        dot = round(em * 0.4)
        painting.block(painter, QRect(name.x(), box.center().y() - dot // 2, dot, dot), row.color, dot / 2 / theme.zoom)
        name.setLeft(name.left() + round(em * 0.6))
    _name(row, em).shrunk_to(name.width(), 0.6).draw(painter, name)
    _paint_health(painter, cell(columns.health, columns.armor), row, em)
    if row.armor:
        _paint_armor(painter, cell(columns.armor, columns.status - round(em * 0.15)), row, em)
    boxes = [cell(columns.status, box.width())]
    if not row.armor:
        boxes.append(cell(columns.armor, box.width()))
    _paint_statuses(painter, boxes, _statuses(row), em)


def _name(row: PlayerRow, em: float) -> Words:
    return Words(row.name, "dim" if row.gone else "turn" if row.acting else "text", em, 600, "book")


def _health_word(word: str, em: float, color: str = "") -> Words:
    return Words(word, color or _HEALTH_COLORS.get(word, "danger"), em * 0.72, 400, "book", italic=True)


def _health(row: PlayerRow, em: float) -> list[Words]:
    if row.gone:
        return [_health_word(row.gone, em, "dim")]
    if row.share is None:
        return [_health_word(row.health, em)]
    left, _, rest = row.health.partition(" ")
    return [Words(left, "text", em * 0.86, 700), Words(f" {rest}", "dim", em * 0.6)]


def _paint_health(painter: QPainter, box: QRect, row: PlayerRow, em: float) -> None:
    if row.share is not None and not row.gone:
        bar = QRect(box.x(), round(box.center().y() + em * 0.46), box.width() - round(em * 0.4), max(2, round(em / 6)))
        painting.bar(painter, bar, row.share, painting.health_color(row.share))
        box = box.translated(0, -round(em * 0.18))
    draw_run(painter, box, _health(row, em))


def _paint_armor(painter: QPainter, box: QRect, row: PlayerRow, em: float) -> None:
    run = [Words(row.armor, "dim", em * 0.52), Words(row.worn and f" {row.worn}", "danger", em * 0.52, 700)]
    draw_run(painter, box.translated(0, -round(em * 0.28)) if row.limit else box, run)
    if not row.limit:
        return
    side, gap, top = max(4, round(em * 0.3)), max(1, round(em * 0.11)), round(box.center().y() + em * 0.24)
    if row.limit * (side + gap) <= box.width():
        paint_wear(painter, box.x(), top, row.marks, row.limit, side, gap)
    else:
        Words(f"{row.marks} of {row.limit}", "text", em * 0.45).draw(painter, QRect(box.x(), top, box.width(), side))


def _statuses(row: PlayerRow) -> list[Status]:
    statuses = list(map(_status_of, row.tags))
    if row.just_worn:
        statuses.insert(0, Status("Armor broken" if row.just_worn == "broken" else "Armor damaged", "danger"))
    if row.acting:
        statuses.insert(0, Status("Acting", "turn", "play"))
    return statuses


def _status_of(tag: Tag) -> Status:
    detail = counted(tag.rounds, "round") if tag.rounds else tag.detail
    return Status(tag.text, _TAG_COLORS[tag.kind], "flag" if tag.kind == "flag" else "", detail)


def _paint_statuses(painter: QPainter, boxes: list[QRect], statuses: list[Status], em: float) -> None:
    """Paint them in the first of the boxes, and at the largest size, at which they fit. Count any left over."""
    if not statuses:
        return
    box, size, lines = _fitted(boxes, statuses, em)
    leading = round(size * 1.28)
    top = box.center().y() - len(lines) * leading // 2
    for n, line in enumerate(lines):
        place = QRect(box.x(), top + n * leading, box.width(), leading)
        for icon, words in line:
            if icon:
                painting.glyph(painter, place.x(), place.center().y(), icon, words.color, unzoomed(size))
                place.setLeft(place.left() + round(size * 1.25))
            place.setLeft(place.left() + words.shrunk_to(place.width(), 0.7).draw(painter, place) + round(size * 0.45))


_Line = list[tuple[str, Words]]  # each piece with its icon


def _fitted(boxes: list[QRect], statuses: list[Status], em: float) -> tuple[QRect, float, list[_Line]]:
    shares = (0.56, 0.48, 0.41) if em > _SMALL_EM else (0.7, 0.56, 0.48)
    # That one is flat-footed must be read from afar. Its reason gives way before the words shrink.
    brief = [replace(status, detail="") if status.icon == "flag" else status for status in statuses]
    for share, worded in product(shares, (statuses, brief)):
        size = em * share
        most_lines = max(1, int(boxes[0].height() / (size * (1.5 if share > 0.6 else 1.28))))
        for box in boxes:
            lines = _wrapped(worded, box.width(), size)
            if len(statuses) == 1 and most_lines > 1:
                lines = [[piece] for line in lines for piece in line]
            if len(lines) <= most_lines and all(_width(line, size) <= box.width() for line in lines):
                return box, size, lines
    for count in range(len(statuses), 0, -1):
        shown = [*brief[:count], Status(f"+{len(statuses) - count}", "dim")][: count + (count < len(statuses))]
        lines = _wrapped(shown, box.width(), size)
        if len(lines) <= most_lines:
            break
    return box, size, lines[:most_lines]


def _pieces(status: Status, size: float) -> _Line:
    pieces = [(status.icon, Words(status.text, status.color, size, 600))]
    return [*pieces, ("", Words(status.detail, "dim", size))] if status.detail else pieces


def _width(line: _Line, size: float) -> float:
    icons = sum(round(size * 1.25) for icon, _ in line if icon)
    return icons + sum(words.width for _, words in line) + round(size * 0.45) * (len(line) - 1)


def _wrapped(statuses: list[Status], room: int, size: float) -> list[_Line]:
    """A detail stays beside its status, or else right under it."""
    lines: list[_Line] = []
    for status in statuses:
        pieces = _pieces(status, size)
        if lines and _width([*lines[-1], *pieces], size) <= room:
            lines[-1] += pieces
        elif _width(pieces, size) <= room:
            lines.append(pieces)
        else:
            lines += [[piece] for piece in pieces]
    return lines
