"""Paints the party's table, and picks its columns by the rules."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QStyle, QStyleOptionViewItem, QTableView

from flatfoot.fight.effects.feature_uses import uses_of
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot_ui.fight.grid.cell_delegate import ROOMY, CellDelegate
from flatfoot_ui.fight.grid.cell_painting import TALLEST, paint_cell, paint_ground
from flatfoot_ui.fight.grid.grid_header import GridHeader
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, FLAT, HP, NAME, STATUS, TOUCH
from flatfoot_ui.party.party_model import HERE, HIT_DICE, OWN, PERCEPTION, REPAIR, USES, XP, PartyModel
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import HEADING_FONTS
from flatfoot_ui.widgets.model_index import Index

# In the order in which they are shown.
_WIDTHS = {
    HERE: 52,
    NAME: 170,
    HP: 124,
    HIT_DICE: 70,
    DEFENSE: 54,
    TOUCH: 54,
    FLAT: 52,
    FIGURE: 64,
    PERCEPTION: 88,
    XP: 56,
    ARMOR: 172,
    REPAIR: 70,
    USES: 250,
    STATUS: 60,
}


class PartyCells(CellDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, box, who = index.column(), option.rect, self._model.who(index.row())
        absent, selected = who.away == "absent", QStyle.StateFlag.State_Selected in option.state
        view = self._model.row_view(index.row())
        paint_ground(painter, box, view, selected)
        if column not in OWN:
            paint_cell(painter, box, column, view, theme.px(TALLEST))
        elif column == HERE:
            _check_box(painter, box, not absent)
        elif column == USES and who.state != "dead":
            _lines(painter, box, index.data().splitlines())
        elif who.state != "dead":
            painting.text(painter, box, index.data(), "text", 13, 400, painting.CENTER)
        if absent and not selected and column != HERE:
            veil = theme.color("page").toRgb()
            veil.setAlpha(110)
            painter.fillRect(box.adjusted(0, 0, 0, -1), veil)


class PartyTable(QTableView):
    switched = Signal(list)  # rows whose presence is to change
    lettered = Signal(str)  # a key that is no action's

    def __init__(self, fight: Fight) -> None:
        super().__init__()
        self.rows = PartyModel(fight)
        self._header, self._cells = GridHeader(self.rows), PartyCells(self.rows)
        self._header.left_aligned += (USES,)
        self.setModel(self.rows)
        self.setHorizontalHeader(self._header)
        self.setItemDelegate(self._cells)
        self.setAccessibleName("The party")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for place, column in enumerate(_WIDTHS):
            self._header.moveSection(self._header.visualIndex(column), place)
        theme.changed.connect(self.fit)

    def picked_rows(self) -> list[int]:
        return [index.row() for index in self.selectionModel().selectedRows()]

    def fit(self) -> None:
        """Size the columns. Those of rules that are off are hidden, and the least wanted give way to a panel."""
        rules = self.rows.fight.rules
        used = {TOUCH: rules.touch, FLAT: rules.flat_footed, FIGURE: bool(system_of(rules).figure_name)}
        used |= {PERCEPTION: rules.game.has_perception, HIT_DICE: rules.game.has_short_rests}
        used[REPAIR] = rules.wear or any(who.marks or who.steps for (who,) in self.rows.rows)
        used[USES] = any(uses_of(who, rules) for (who,) in self.rows.rows)
        used[XP] = any(who.experience for (who,) in self.rows.rows)
        widths = {
            column: max(
                theme.px(width), theme.width(self.rows.heading(column), *HEADING_FONTS["column"]) + theme.px(16)
            )
            for column, width in _WIDTHS.items()
            if used.get(column, True)
        }
        for column in widths.keys() & {HIT_DICE, XP, REPAIR}:
            texts = {self.rows.index(n, column).data() for n in range(len(self.rows.rows))}
            widths[column] = max([widths[column], *(theme.width(text, 14) + theme.px(20) for text in texts)])
        room = self.viewport().width()
        for column in (STATUS, USES, XP, PERCEPTION, REPAIR, HIT_DICE, TOUCH, FLAT):
            if sum(widths.values()) > room:
                widths.pop(column, None)
        if USES in widths:
            cells = (self.rows.index(n, USES).data() for n in range(len(self.rows.rows)))
            whole = max(theme.width(line, 12) for cell in cells for line in cell.split("\n")) + theme.px(20)
            widths[USES] += max(0, min(whole - widths[USES], room - sum(widths.values()) - theme.px(60)))
        spare = room - sum(widths.values())
        longest = max((theme.width(who.name, 15, 700, "book") for (who,) in self.rows.rows), default=0)
        wanted = max(round(spare * 0.4), longest + theme.px(56) - widths[NAME]) if STATUS in widths else spare
        widths[NAME] += max(min(wanted, spare, theme.px(200)), -theme.px(40))
        for column in _WIDTHS:
            self._header.setSectionHidden(column, column not in widths)
            if column in widths:
                self._header.resizeSection(column, widths[column])
        self.verticalHeader().setDefaultSectionSize(theme.px(ROOMY))
        self.updateGeometries()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.switched.emit(self.picked_rows())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        self.lettered.emit(search.upper())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()


def _lines(painter: QPainter, cell: QRect, lines: list[str]) -> None:
    height = theme.px(17)
    top = cell.center().y() + 1 - height * len(lines) // 2
    for n, line in enumerate(lines):
        painting.text(
            painter,
            QRect(cell.x() + theme.px(8), top + n * height, cell.width() - theme.px(12), height),
            line,
            "text",
            12,
        )


def _check_box(painter: QPainter, cell: QRect, on: bool) -> None:
    box = QRect(0, 0, theme.px(18), theme.px(18))
    box.moveCenter(cell.center())
    painting.block(painter, box, "character" if on else "field", 3, "" if on else "dim")
    if on:
        painting.glyph(painter, box.x() + theme.px(2), box.center().y() + 1, "check", "page", 14)
