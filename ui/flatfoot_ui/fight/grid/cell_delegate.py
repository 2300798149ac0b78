"""Paints the grid's cells."""

from PySide6.QtCore import QAbstractItemModel, QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPolygon
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from flatfoot_ui.fight.grid.chip_layout import chip_places
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, HP, INIT, NAME, STATUS, FightModel
from flatfoot_ui.fight.grid.row_view import RowView
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.theme.painting import CENTER, RIGHT, text
from flatfoot_ui.widgets.basics import field
from flatfoot_ui.widgets.model_index import Index

ROOMY, COMPACT = 43, 28  # row heights
GUTTER = 28  # at the left of a row, for its box
MOST_PIPS = 12


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: FightModel) -> None:
        super().__init__()
        self._model = model
        self.cursor = -1  # the row that Ctrl and the arrows have reached
        self.attacker: int | None = None  # of a side that acts as one

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column, box = index.row(), index.column(), option.rect
        face, selected = self._model.face(row), QStyle.StateFlag.State_Selected in option.state
        if face.down and not face.gone and not (face.acting and column <= NAME):
            painter.fillRect(box, theme.color("danger_ground"))
        elif face.acting or selected:
            painter.fillRect(box, theme.color("turn_ground" if face.acting else "selected"))
        x, y, width, height = box.x(), box.y(), box.width(), box.height()
        painter.fillRect(x, y + height - 1, width, 1, theme.color("character" if selected else "line"))
        if selected:
            painter.fillRect(x, y, width, 1, theme.color("character"))
        if row == self.cursor:
            for edge in (y, y + height - 2):
                painter.fillRect(x, edge, width, 2, theme.color("text"))
        roomy, spare = height > theme.px(COMPACT + 4), (height - theme.px(ROOMY)) // 2
        if spare > 0 and column != STATUS:
            box = box.adjusted(0, spare, 0, -spare)
        if column == INIT:
            pointed = face.acting and self.attacker in (None, *(who.id for who in self._model.rows[row]))
            _box(painter, box, selected)
            _initiative(painter, box, face, pointed)
        elif column == NAME:
            _name(painter, box, face, roomy)
        elif column == HP:
            _health(painter, box, face, roomy)
        elif face.gone:
            return
        elif column == ARMOR:
            _armor(painter, box, face, roomy)
        elif column == STATUS:
            for chip, place in chip_places(face.chips, box):
                painting.chip(painter, place, chip.text, chip.tone, chip.icon)
        else:
            _number(painter, box, face, column - DEFENSE)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = field(self._model.heading(index.column()))
        editor.setParent(parent)
        editor.setAlignment(Qt.AlignmentFlag.AlignLeft if index.column() == NAME else Qt.AlignmentFlag.AlignCenter)
        editor.setFont(theme.font(15, 700))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and not editor.isModified():
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        inset = max(1, (option.rect.height() - theme.px(30)) // 2)
        left = theme.px(GUTTER if index.column() == INIT else 4)
        editor.setGeometry(option.rect.adjusted(left, inset, -theme.px(2), -inset))


def _box(painter: QPainter, cell: QRect, selected: bool) -> None:
    """A click on it adds the row to the selection, or takes it out."""
    side = theme.px(14)
    box = QRect(cell.x() + theme.px(9), cell.center().y() - side // 2 + 1, side, side)
    painting.block(painter, box, "character" if selected else "", 3, "" if selected else "edge")
    if selected:
        painting.glyph(painter, box.x() + theme.px(1), box.center().y() + 1, "check", "field", 12)


def _initiative(painter: QPainter, box: QRect, face: RowView, pointed: bool) -> None:
    px, middle, left = theme.px, box.center().y() + 1, box.x() + theme.px(GUTTER)
    if face.acting:
        painter.fillRect(box.x(), box.y(), px(4), box.height(), theme.color("gold"))
    if pointed:
        painter.setRenderHint(painting.SMOOTH)
        painter.setPen(painting.NO_PEN)
        painter.setBrush(theme.color("turn"))
        corners = [QPoint(left, middle - px(6)), QPoint(left, middle + px(6)), QPoint(left + px(9), middle)]
        painter.drawPolygon(QPolygon(corners))
    inner = box.adjusted(px(GUTTER - 4), 0, -px(6), 0)
    if face.initiative:
        text(painter, inner, face.initiative, "turn" if face.acting else "dim", 13 if face.gone else 17, 700, RIGHT)
    else:
        painting.block(painter, QRect(box.right() - px(35), middle - px(11), px(30), px(22)), "", 5, "edge")


def _name(painter: QPainter, box: QRect, face: RowView, roomy: bool) -> None:
    px = theme.px
    inset = px(7 if roomy else 5)
    stripe = theme.color("edge" if face.gone else face.side)
    painter.fillRect(box.x() + px(6), box.y() + inset, px(3), box.height() - 2 * inset, stripe)
    inner = box.adjusted(px(18), 0, -px(18 if face.tag else 4), 0)
    if face.gone:
        text(painter, inner, face.name, "dim", 13, 600, struck=face.gone == "Dead")
        return
    alias = f"as {face.alias}" if face.alias and not roomy else ""
    stacked = alias and theme.width(face.name, 14, 700) + px(20) + theme.width(alias, 11) > inner.width()
    line = inner.adjusted(0, px(3), 0, -px(19)) if roomy else inner.adjusted(0, 0, 0, -px(12) if stacked else 0)
    width = text(painter, line, face.name, "text", 15 if roomy else 13 if stacked else 14, 700, italic=face.concealed)
    if face.tag:
        painting.block(painter, QRect(line.x() + width + px(6), line.center().y() - px(4), px(10), px(10)), face.tag, 5)
    if roomy:
        text(painter, inner.adjusted(0, px(22), 0, -px(4)), face.detail, "dim", 11)
    elif stacked:
        text(painter, inner.adjusted(0, px(13), 0, -1), alias, "dim", 11)
    elif alias:
        text(painter, inner.adjusted(width + px(20 if face.tag else 6), px(2), 0, 0), alias, "dim", 11)
    elif face.concealed and width + px(24) < line.width():
        painting.glyph(painter, line.right() - px(14), line.center().y() + 1, "eye-off", "dim", 13)


def _health(painter: QPainter, box: QRect, face: RowView, roomy: bool) -> None:
    px = theme.px
    inner = box.adjusted(px(6), 0, -px(10), 0)
    if face.gone:
        width = painting.glyph(
            painter, inner.x(), inner.center().y() + 1, "skull" if face.gone == "Dead" else "log-out", "dim", 14
        )
        text(painter, inner.adjusted(width + px(5), 0, 0, 0), face.gone, "dim", 13)
        return
    if face.share is None:
        text(painter, inner, face.of, "dim", 13)
        return
    line = inner.adjusted(0, px(3 if roomy else 0), px(8), -px(17 if roomy else 6))
    parts = [(face.hp, "danger" if face.down else "text", 700), (face.of, "dim", 400), (face.temp, "character", 600)]
    size = 16 if roomy else 14
    while size > 10 and sum(theme.width(words, size, weight) for words, _, weight in parts) + px(5) > line.width():
        size -= 1
    for words, color, weight in parts:
        if words:
            line.setLeft(line.left() + (px(5) if color == "character" else 0))
            line.setLeft(line.left() + text(painter, line, words, color, size, weight))
    track = QRect(inner.x(), box.bottom() - px(12 if roomy else 5), inner.width(), px(5 if roomy else 3))
    painting.bar(painter, track, face.share, painting.health_color(face.share))


def _number(painter: QPainter, box: QRect, face: RowView, n: int) -> None:
    if n >= len(face.numbers):
        return
    number = face.numbers[n]
    words = f"{number.text}*" if number.overridden else number.text
    if n == face.stressed:
        width = max(theme.px(34), theme.width(words, 16, 700) + theme.px(10))
        height = min(theme.px(27), box.height() - 4)
        pill = QRect(box.center().x() - width // 2 + 1, box.center().y() - height // 2, width, height)
        painting.block(painter, pill, "flat_footed_ground" if n else "raised", 7)
        text(painter, box, words, "flat_footed" if n else "text", 16, 700, CENTER)
    else:
        figure = n == FIGURE - DEFENSE
        text(painter, box, words, "text" if figure else "dim", 14, 600 if figure else 400, CENTER)


def _armor(painter: QPainter, box: QRect, face: RowView, roomy: bool) -> None:
    px = theme.px
    inner = box.adjusted(px(10), 0, -px(2), 0)
    if not (face.limit or face.broken):
        _armor_name(painter, inner, face)
        return
    _armor_name(painter, inner.adjusted(0, px(3), 0, -px(18)) if roomy else inner.adjusted(0, 0, 0, -px(11)), face)
    under = inner.adjusted(0, px(23), 0, -px(5)) if roomy else inner.adjusted(0, px(15), 0, 0)
    star, pip, size = "*" if face.limit_overridden else "", 9 if roomy else 7, 12 if roomy else 11
    if face.broken:
        fitting = (words for words in ("× BROKEN", "BROKEN") if theme.width(words, 11, 700) <= under.width())
        text(painter, under, next(fitting, "×"), "danger", 11, 700)
    elif face.limit <= min(MOST_PIPS, (under.width() + px(3)) // (px(pip) + px(3))):
        painting.pips(painter, under.x(), under.y() + px(3), face.marks, face.limit, pip)
        if star:
            text(painter, under.adjusted(face.limit * (px(pip) + px(3)), 0, 0, 0), star, "text", 13, 600)
    else:
        count = f"{face.marks}/{face.limit}{star}"
        words = f"{count} marks" if theme.width(f"{count} marks", size, 600) <= under.width() else count
        text(painter, under, words, "warning" if face.marks else "dim", size, 600)


def _armor_name(painter: QPainter, line: QRect, face: RowView) -> None:
    ink = "text" if face.limit or face.broken else "dim"
    worn = f" {face.worn}" if face.worn else ""
    shield = (", shield" if face.armor else "Shield") if face.shield else ""
    named = line.adjusted(0, 0, -theme.width(worn, 13, 700), 0)
    taken = text(painter, named, face.armor, ink, 13) if named.width() > theme.px(24) else 0
    for words, color, weight in ((worn, "warning", 700), (shield, ink, 400)):
        if words and line.width() - taken >= min(theme.width(words, 13, weight), theme.px(40)):
            taken += text(painter, line.adjusted(taken, 0, 0, 0), words, color, 13, weight)
