"""The encounters under their folders, as a list."""

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from flatfoot.encounters.difficulty import difficulty
from flatfoot.library.encounter import all_squads
from flatfoot.phrases import counted
from flatfoot_ui.keyboard.layouts import is_key
from flatfoot_ui.prep.open_encounter import OpenEncounter
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import wrapped
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.model_index import ROOT, Index

Row = tuple[str, str]  # a folder and an encounter's key, which is empty for the folder's own row
_ROLE = Qt.ItemDataRole
_LINE, _SMALL_LINE, _PADDING = 18, 14, 13
_BY_THE_BOOK = "The list rates encounters by the book, not by the forecast."


class EncounterModel(QAbstractListModel):
    def __init__(self, open_encounter: OpenEncounter) -> None:
        super().__init__()
        self._open_encounter = open_encounter
        self.rows: list[Row] = []
        self.closed: set[str] = set()

    def show_matches(self, words: str) -> None:
        rows: list[Row] = []
        for key, one in self._open_encounter.in_order():
            if words and not one.mentions(words):
                continue
            if one.folder and (not rows or rows[-1][0] != one.folder):
                rows.append((one.folder, ""))
            if words or one.folder not in self.closed:
                rows.append((one.folder, key))
        if rows != self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif rows:
            self.dataChanged.emit(self.index(0), self.index(len(rows) - 1))

    def is_open(self, row: int) -> bool:
        return row + 1 < len(self.rows) and self.rows[row + 1][0] == self.rows[row][0]

    def name(self, row: int) -> str:
        folder, key = self.rows[row]
        return self._open_encounter.outlines[key].name if key in self._open_encounter.outlines else folder

    def summary(self, row: int) -> str:
        if not (one := self._open_encounter.outlines.get(self.rows[row][1])):
            return "folder"
        count = counted(sum(squad.count for squad in all_squads(one)), "creature")
        if self._open_encounter.is_played(self.rows[row][1]):
            return f"{count} · played"
        rated = difficulty(one, self._open_encounter.session.fight)
        method = "by hit dice" if rated.method == "bx" else "by the book"
        return f"{count} · {rated.band} {method}" if rated.band else count

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.isValid() else super().flags(index)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        if not index.isValid():
            return None
        if role in (_ROLE.DisplayRole, _ROLE.EditRole):
            return self.name(index.row())
        if role == _ROLE.AccessibleDescriptionRole:
            return self.summary(index.row())
        return (
            tip(self.name(index.row()), self.summary(index.row()), _BY_THE_BOOK) if role == _ROLE.ToolTipRole else None
        )

    def setData(self, index: Index, value: object, role: int = _ROLE.EditRole) -> bool:
        if not index.isValid():
            return False
        folder, key = self.rows[index.row()]
        if not key:
            self._open_encounter.rename_folder(folder, str(value))
        elif key == self._open_encounter.key:
            self._open_encounter.rename(str(value))
        return True


class _EncounterDelegate(QStyledItemDelegate):
    def __init__(self, view: "EncounterList") -> None:
        super().__init__(view)
        self._view, self._model = view, view.encounters

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row = index.row()
        return QSize(0, theme.px(28 + _SMALL_LINE + _LINE * len(self._lines(row)) if self._model.rows[row][1] else 30))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, box, px = index.row(), option.rect, theme.px
        key, name = self._model.rows[row][1], self._model.name(row)
        opened, focused = (
            bool(key) and key == self._view.open_encounter.key,
            option.state & QStyle.StateFlag.State_HasFocus,
        )
        painting.block(
            painter, box.adjusted(0, 1, 0, -1), "raised" if opened else "", 4, "character" if focused else ""
        )
        if opened:
            painter.fillRect(box.x(), box.y() + px(3), px(2), box.height() - px(6), theme.color("heading"))
        if not key:
            arrow = "chevron-down" if self._model.is_open(row) else "chevron-right"
            painting.glyph(painter, box.x() + px(4), box.center().y() + 1, arrow, "dim", 14)
            painting.text(painter, box.adjusted(px(22), 0, -px(4), 0), name, "dim", 13)
            return
        line = QRect(box.x() + px(9), box.y() + px(5), box.width() - px(_PADDING), px(20))
        ink = "dim" if self._view.open_encounter.is_played(key) else "text"
        for words in self._lines(row):
            painting.text(painter, line, words, ink, 14, 600, typeface="book")
            line.translate(0, px(_LINE))
        for words in self._model.summary(row).split(" · "):
            painting.text(painter, line, words, "dim", 11)
            line.translate(0, px(_SMALL_LINE))

    def _lines(self, row: int) -> list[str]:
        """Return the name's lines. Room is left for a scroll bar, so that its coming changes no row's height."""
        return wrapped(self._model.name(row), self._view.width() - theme.px(_PADDING + 10), 14, 600, "book")


class EncounterList(QListView):
    """The list of encounters. Enter or a click folds a folder, and F2 or a double click renames."""

    folded = Signal()

    def __init__(self, open_encounter: OpenEncounter) -> None:
        super().__init__()
        self.open_encounter, self.encounters = open_encounter, EncounterModel(open_encounter)
        self._placing, self._opened, self._name = False, ("", ""), ""
        self.setModel(self.encounters)
        self.setItemDelegate(_EncounterDelegate(self))
        self.setAccessibleName("Encounters")
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(QListView.EditTrigger.DoubleClicked | QListView.EditTrigger.EditKeyPressed)
        self.clicked.connect(self._fold)
        self.selectionModel().currentChanged.connect(self._open)
        theme.changed.connect(self.doItemsLayout)

    @property
    def current(self) -> Row | None:
        return self.encounters.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_matches(self, words: str) -> None:
        """List the encounters that mention the words, and scroll to one that was just opened or moved."""
        one, stay, scrolled = (
            self.open_encounter.outlines.get(self.open_encounter.key),
            self.current,
            self.verticalScrollBar().value(),
        )
        opened = (one.folder if one else "", self.open_encounter.key)
        if opened != self._opened:
            self.encounters.closed.discard(opened[0])
            self._opened = stay = opened
        self._placing = True
        self.encounters.show_matches(words)
        if self.current != stay or not stay:
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
            if shown := next((row for row in (stay, opened) if row in self.encounters.rows), None):
                self.setCurrentIndex(self.encounters.index(self.encounters.rows.index(shown)))
        self._placing = False
        if one and one.name != self._name:  # it may take another number of lines
            self._name = one.name
            self.scheduleDelayedItemsLayout()

    def step(self, rows: int) -> None:
        """Move by this many encounters, passing over folders. The search field's arrow keys call it."""
        places = [n for n, (_, key) in enumerate(self.encounters.rows) if key]
        now = self.currentIndex().row()
        ahead = [n for n in places if n > now] if rows > 0 else [n for n in reversed(places) if n < now]
        if ahead:
            self.setCurrentIndex(self.encounters.index(ahead[: abs(rows)][-1]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QListView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and not editing:
            self._fold()
        elif is_key(event, "Delete") and self.current and self.current[1]:
            self.open_encounter.delete()
        elif is_key(event, "F2") and not editing and self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(self.currentIndex())  # on a Mac, Qt's own key for this is Enter
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        if not self._placing and self.current and self.current[1]:
            self.open_encounter.open(self.current[1])

    def _fold(self) -> None:
        if self.current and not self.current[1]:
            self.encounters.closed ^= {self.current[0]}
            self.folded.emit()
