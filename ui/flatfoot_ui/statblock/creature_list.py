"""A list of the bestiary's creatures, for a search to fill."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from flatfoot.bestiary.catalog_entry import CatalogEntry
from flatfoot.bestiary.describe import rating_text
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.column_list import ColumnList
from flatfoot_ui.widgets.model_index import ROOT, Index

HEADINGS = ("Name", "CR", "AC", "HP", "Source")
SOURCE_NAMES = {"": "Yours", "srd51": "SRD 5.1", "srd52": "SRD 5.2", "bfrpg": "BFRPG"}
_WIDTHS = (0, 48, 34, 38, 62)
_FIGURES = (1, 2, 3)  # the columns that are aligned at the right
_DISPLAY, _TIP, _ALIGN = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.TextAlignmentRole


class CreatureModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[CatalogEntry] = ()

    def show_entries(self, entries: Sequence[CatalogEntry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role == _ALIGN and section in _FIGURES:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return HEADINGS[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role == _DISPLAY and index.isValid():
            return _cell(self.entries[index.row()], index.column())
        if role == _TIP and index.isValid():
            entry = self.entries[index.row()]
            return tip(entry.name, f"{entry.size.capitalize()} {entry.kind}")
        return None


class _CreatureDelegate(QStyledItemDelegate):
    def __init__(self, view: "CreatureList") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column, box, gap = index.row(), index.column(), option.rect, theme.px(6)
        entry, current = self._view.creatures.entries[row], row == self._view.currentIndex().row()
        words = _cell(entry, column)
        if current:
            painter.fillRect(box, theme.color("selected"))
        if column in _FIGURES:
            painting.text(painter, box.adjusted(0, 0, -gap, 0), words, "text", 13, align=painting.RIGHT)
        elif column:
            painting.text(painter, box.adjusted(gap, 0, 0, 0), words, "dim" if entry.source else "heading", 11)
        else:
            ink = "character" if current and self._view.hasFocus() else "text"
            painting.text(painter, box.adjusted(gap, 0, 0, 0), words, ink, 13, 600 if current else 400)


class CreatureList(ColumnList):
    def __init__(self) -> None:
        creatures = CreatureModel()
        super().__init__("Creatures", creatures, _WIDTHS, spare=(2, 3))
        self.creatures = creatures
        self.setItemDelegate(_CreatureDelegate(self))

    @property
    def entry(self) -> CatalogEntry | None:
        index = self.currentIndex()
        return self.creatures.entries[index.row()] if index.isValid() else None

    def show_entries(self, entries: Sequence[CatalogEntry]) -> None:
        self.creatures.show_entries(entries)
        self.setCurrentIndex(self.creatures.index(0, 0))

    def pick(self, entry: CatalogEntry) -> bool:
        """Makes it the current one, if it is listed."""
        listed = entry in self.creatures.entries
        if listed:
            self.setCurrentIndex(self.creatures.index(self.creatures.entries.index(entry), 0))
        return listed

    def step(self, rows: int) -> None:
        """For the arrow keys of a search field."""
        self.go_to(self.row + rows)


def _cell(entry: CatalogEntry, column: int) -> str:
    cell = (entry.name, strength(entry), entry.ac, entry.hp, SOURCE_NAMES[entry.source])[column]
    return "" if cell is None else str(cell)


def strength(entry: CatalogEntry) -> str:
    if entry.cr is None:
        return "" if entry.hd is None else f"{rating_text(entry.hd)} HD"
    return rating_text(entry.cr)
