"""The grid: rows that fit what they show, typing straight into them, and dragging."""

from collections.abc import Iterable

from PySide6.QtCore import QPersistentModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QFrame, QHeaderView, QLineEdit, QWidget

from flatfoot.fight.state import Fight
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.fight.grid.cell_delegate import COMPACT, GUTTER, ROOMY
from flatfoot_ui.fight.grid.chip_layout import RowHeights
from flatfoot_ui.fight.grid.grid_header import GridHeader
from flatfoot_ui.fight.grid.grid_model import INIT, MANY, NAME, STATUS
from flatfoot_ui.fight.grid.row_selection import RowSelection
from flatfoot_ui.fight.grid.row_view import gone
from flatfoot_ui.theme.current import theme


class FightGrid(RowSelection):
    opened = Signal(QLineEdit, int)  # the editor of a cell, and its column
    unclaimed = Signal(str)  # a letter that is the key of no enabled action
    amount = Signal(str)  # the first character of an edit of hit points
    dropped = Signal(int, int, bool)  # a row, the row that it was dropped beside, and whether below it
    entered = Signal(int, int)  # Enter ended an edit of this row and column
    resized = Signal()

    def __init__(self, fight: Fight) -> None:
        super().__init__(fight)
        self.compact: bool | None = None  # None goes by whether roomy rows would all fit
        self._room = 480
        self._header, self._fitted = GridHeader(self.rows), 0  # the width that the columns were fitted to
        self._heights, self._edited = RowHeights(), QPersistentModelIndex()
        self._boxed = False  # the last press was on a row's box
        self._press: QPoint | None = None
        self._drop: tuple[int, bool] | None = None
        self.setModel(self.rows)
        self.setHorizontalHeader(self._header)
        self._header.setStretchLastSection(False)
        self.setItemDelegate(self._cells)
        self.setAccessibleName("Combatants")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        theme.style(self.verticalScrollBar())
        theme.changed.connect(self.fit)
        self.fit()

    @property
    def is_compact(self) -> bool:
        return self.is_crowded if self.compact is None else self.compact

    @property
    def is_crowded(self) -> bool:
        """The dead count in full, or a death and its undo would move every row."""
        return len(self.rows.rows) * theme.px(ROOMY) + self._header.sizeHint().height() > self._room

    def allow(self, room: int) -> None:
        """The height that it can count on."""
        was_compact, self._room = self.is_compact, room
        if was_compact != self.is_compact:
            self.fit()

    def follow(self, fight: Fight) -> None:
        old, was_compact = self.rows.fight, self.is_compact
        bottom = self.rowAt(self.viewport().height())
        in_view = range(max(self.rowAt(0), 0), bottom + 1 if bottom >= 0 else len(self.rows.rows))
        shown = self.rows.rows[in_view.start : in_view.stop]  # a GM who has scrolled away from the actor stays there
        changed = self.rows.follow(fight, in_view)
        self._show_cursor(-1)
        if changed is None or old.rules != fight.rules or was_compact != self.is_compact:
            self.fit()
        else:
            self._fit_rows(changed)
        if changed is None or initiative_of(fight.rules).groups_copies:
            self._note_selection()
        if fight.turn != old.turn or (
            changed is None and any(who.id == old.turn for members in shown for who in members)
        ):
            self.show_actor()

    def show_actor(self) -> None:
        """With the rest of its side if that acts as one, and the row after, so that who is next is in view too."""
        fight, rows = self.rows.fight, self.rows.rows
        n = self.rows.row_of(fight.turn)
        if n >= 0 and self.state() != QAbstractItemView.State.EditingState:
            last = n + 1
            if initiative_of(fight.rules).by_side:
                last = max((m for m, members in enumerate(rows) if fight.acting(members[0])), default=n) + 1
            self.scrollTo(self.rows.index(min(last, len(rows) - 1), NAME))
            self.scrollTo(self.rows.index(n, NAME))

    def point_at(self, attacker: int | None) -> None:
        """Of a side that acts as one, only this member has the arrow."""
        if attacker != self._cells.attacker:
            self._cells.attacker = attacker
            self.viewport().update(0, 0, self.columnWidth(INIT), self.height())

    def fit(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.px(COMPACT if self.is_compact else ROOMY))
        self.verticalScrollBar().setSingleStep(theme.px(20))
        self._fit_columns()
        self.updateGeometries()
        self.viewport().update()

    def edit_cell(self, row: int, column: int, first: str = "") -> None:
        index = self.rows.index(row, column)
        self.setCurrentIndex(index)
        if left_open := self.indexWidget(self._edited):  # its window was not the active one, so it saw no focus go
            super().closeEditor(left_open, QAbstractItemDelegate.EndEditHint.NoHint)
        self._edited = QPersistentModelIndex(index)
        self.edit(index)
        if isinstance(editor := self.indexWidget(index), QLineEdit):
            if first:
                editor.setText(first)
                editor.setModified(True)
            else:
                self.opened.emit(editor, column)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        index, hints = self.currentIndex(), QAbstractItemDelegate.EndEditHint
        super().closeEditor(editor, hints.NoHint)
        if hint in (hints.SubmitModelCache, hints.EditNextItem):
            self.entered.emit(index.row(), index.column())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed, index = event.text(), self.currentIndex()
        if self.state() == QAbstractItemView.State.EditingState:
            return
        held = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if typed and typed in "0123456789+-=" and self._picked and not held:
            if index.column() == INIT and not self.rows.fight.round:
                self.edit_cell(index.row(), INIT, typed)
            else:
                self.amount.emit(typed)
        elif typed.isalpha() and not event.modifiers():
            self.unclaimed.emit(typed.upper())
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would repaint every cell, though none looks different with the focus."""

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Likewise."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        row = self.rowAt(at.y())
        self._show_cursor(-1)
        self._boxed = left and row >= 0 and at.x() < theme.px(GUTTER)
        if self._boxed:
            self.toggle(row)
        else:
            super().mousePressEvent(event)
            self._press = at if left and row >= 0 and not event.modifiers() else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._boxed:
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._press is not None and (self._drop or abs(at.y() - self._press.y()) > theme.px(16)):
            n = self.rowAt(max(at.y(), 0))
            n = len(self.rows.rows) - 1 if n < 0 else n
            self._drop = n, at.y() > self.rowViewportPosition(n) + self.rowHeight(n) // 2
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drop = self._drop
        self._drop = self._press = None
        if drop:
            self.viewport().update()
            self.dropped.emit(self.currentIndex().row(), *drop)
        elif not self._boxed:
            super().mouseReleaseEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drop and self._drop[0] < len(self.rows.rows):
            n, below = self._drop
            y = self.rowViewportPosition(n) + (self.rowHeight(n) if below else 0)
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, y - 2, self.viewport().width(), 3, theme.color("gold"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()
        if abs(event.size().width() - self._fitted) > 1:
            self._fit_columns()
        else:  # a panel that opens or closes shifts it by a pixel and back, and new columns would repaint it twice
            QTimer.singleShot(0, self, self._settle)

    def _settle(self) -> None:
        if self._fitted != self.viewport().width():
            self._fit_columns()

    def _fit_columns(self) -> None:
        self._fitted = self.viewport().width()
        self._header.fit(self._fitted)
        self._fit_rows(range(len(self.rows.rows)))

    def _fit_rows(self, rows: Iterable[int]) -> None:
        """A row grows to show its whole status."""
        usual, few = self.verticalHeader().defaultSectionSize(), len(self.rows.rows) <= MANY
        self._heights.follow(self.rows.fight, self.columnWidth(STATUS))
        for n in rows:
            who, height = self.rows.who(n), usual
            if gone(self.rows.rows[n]):
                height = theme.px(COMPACT)
            elif few or who.effects or who.concentration:  # in a horde, working out every status would show
                needed = self._heights.of(who)
                height = usual if needed <= usual else max(needed, theme.px(ROOMY))
            if self.rowHeight(n) != height:
                self.setRowHeight(n, height)
