"""The grid's rows as pixmaps, so that a row is painted again only when it changes."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPixmap

from flatfoot_ui.fight.grid.cell_painting import paint_cell, paint_ground
from flatfoot_ui.fight.grid.row_view import RowView
from flatfoot_ui.theme.current import theme

Columns = tuple[tuple[int, int, int], ...]  # each shown column, its left edge and its width
_MOST_KEPT = 48  # about a tall window's worth


class RowPixmaps:
    def __init__(self) -> None:
        self._layout: tuple[object, ...] = ()
        self._kept: dict[int, tuple[tuple[RowView, bool, int], QPixmap]] = {}  # by id, the least recently used first

    def lay_out(self, columns: Columns, width: int, usual_height: int, ratio: float, rows_in_view: int) -> None:
        """Set what all rows share. A change to any of it, or to the theme, drops the pixmaps."""
        self._columns, self._width, self._usual_height, self._ratio = columns, width, usual_height, ratio
        self._most = min(rows_in_view + 2, _MOST_KEPT)
        layout = columns, width, usual_height, ratio, theme.colors, theme.zoom
        if layout != self._layout:
            self._layout, self._kept = layout, {}

    def of(self, who: int, view: RowView, selected: bool, height: int) -> QPixmap:
        look = view, selected, height
        kept = self._kept.pop(who, None)
        if not kept or kept[0] != look:
            kept = look, self._painted(*look)
        self._kept[who] = kept
        while len(self._kept) > self._most:
            del self._kept[next(iter(self._kept))]
        return kept[1]

    def _painted(self, view: RowView, selected: bool, height: int) -> QPixmap:
        pixmap = QPixmap(max(1, round(self._width * self._ratio + 0.49)), round(height * self._ratio + 0.49))
        pixmap.setDevicePixelRatio(self._ratio)
        pixmap.fill(theme.color("page"))
        with QPainter(pixmap) as painter:
            paint_ground(painter, QRect(0, 0, self._width, height), view, selected)
            for column, left, width in self._columns:
                paint_cell(painter, QRect(left, 0, width, height), column, view, self._usual_height, checked=selected)
        return pixmap
