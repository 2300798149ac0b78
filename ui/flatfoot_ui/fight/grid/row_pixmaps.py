"""The grid's rows as pixmaps. A row is put together again only when it changes, mostly from cells that are cached."""

from collections.abc import Callable, Hashable
from math import ceil
from operator import attrgetter

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPixmap

from flatfoot_ui.fight.grid.cell_painting import paint_cell, paint_ground
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, FLAT, HP, INIT, NAME, STATUS, TOUCH
from flatfoot_ui.fight.grid.row_view import RowView
from flatfoot_ui.theme.current import theme

Columns = tuple[tuple[int, int, int], ...]  # each shown column, its left edge and its width
_MOST_ROWS = 48  # about a tall window's worth
_MOST_CELLS = 160
# What each column's cell shows, besides the row's ground. Cells that agree in this look the same.
_CONTENTS: dict[int, Callable[[RowView], Hashable]] = {
    INIT: attrgetter("initiative"),
    NAME: attrgetter("name", "detail", "alias", "token", "tag", "concealed", "has_acted"),
    HP: attrgetter("hp", "of", "temp", "share"),
    **dict.fromkeys((DEFENSE, TOUCH, FLAT, FIGURE), attrgetter("numbers", "stressed")),
    ARMOR: attrgetter("armor", "worn", "shield", "marks", "limit", "limit_overridden", "broken"),
    STATUS: attrgetter("chips", "turn_mark"),
}


class RowPixmaps:
    def __init__(self) -> None:
        self._layout: tuple[object, ...] = ()
        # In both, the least recently used come first.
        self._rows: dict[int, tuple[tuple[RowView, bool, int], QPixmap]] = {}  # by id
        self._cells: dict[Hashable, QPixmap] = {}

    def lay_out(self, columns: Columns, width: int, usual_height: int, ratio: float, rows_in_view: int) -> None:
        """Set what all rows share. A change to any of it, or to the theme, drops the pixmaps."""
        self._columns, self._width, self._usual_height, self._ratio = columns, width, usual_height, ratio
        self._most_rows = min(rows_in_view + 2, _MOST_ROWS)
        layout = columns, width, usual_height, ratio, theme.colors, theme.zoom
        if layout != self._layout:
            self._layout, self._rows, self._cells = layout, {}, {}

    def of(self, who: int, view: RowView, selected: bool, height: int) -> QPixmap:
        look = view, selected, height
        kept = self._rows.pop(who, None)
        if not kept or kept[0] != look:
            kept = look, self._row(*look)
        self._rows[who] = kept
        while len(self._rows) > self._most_rows:
            del self._rows[next(iter(self._rows))]
        return kept[1]

    def _row(self, view: RowView, selected: bool, height: int) -> QPixmap:
        ground = view.acting, view.down, view.gone, selected, height
        pixmap = self._blank(self._width, height)
        with QPainter(pixmap) as painter:
            for column, left, width in self._columns:
                key = column, ground, _CONTENTS[column](view)
                cell = self._cells.pop(key, None) or self._cell(view, selected, column, QRect(0, 0, width, height))
                self._cells[key] = cell
                painter.drawPixmap(left, 0, cell)
        while len(self._cells) > _MOST_CELLS:
            del self._cells[next(iter(self._cells))]
        return pixmap

    def _cell(self, view: RowView, selected: bool, column: int, box: QRect) -> QPixmap:
        pixmap = self._blank(box.width(), box.height())
        with QPainter(pixmap) as painter:
            paint_ground(painter, box.adjusted(0, 0, 1, 0), view, selected)  # past the edge, for a fractional scale
            paint_cell(painter, box, column, view, self._usual_height, checked=selected)
        return pixmap

    def _blank(self, width: int, height: int) -> QPixmap:
        pixmap = QPixmap(max(1, ceil(width * self._ratio)), ceil(height * self._ratio))
        pixmap.setDevicePixelRatio(self._ratio)
        pixmap.fill(theme.color("page"))
        return pixmap
