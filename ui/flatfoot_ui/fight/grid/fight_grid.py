"""The grid: rows that fit what they show, typing straight into them, and dragging."""

from collections.abc import Iterable

from PySide6.QtCore import QPersistentModelIndex, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QFrame, QHeaderView, QLineEdit, QWidget

from flatfoot.fight.state import Fight
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot_ui.fight.grid.cell_delegate import CellDelegate
from flatfoot_ui.fight.grid.cell_painting import SHORTEST, TALLEST, TWO_LINES, name_indent
from flatfoot_ui.fight.grid.chip_ending import ChipEnding
from flatfoot_ui.fight.grid.chip_layout import RowHeights
from flatfoot_ui.fight.grid.grid_header import GridHeader
from flatfoot_ui.fight.grid.grid_model import COLUMNS, INIT, MANY, NAME, STATUS
from flatfoot_ui.fight.grid.row_pixmaps import Columns, RowPixmaps
from flatfoot_ui.fight.grid.row_selection import RowSelection
from flatfoot_ui.fight.grid.row_view import gone
from flatfoot_ui.keyboard.layouts import letter_of
from flatfoot_ui.theme.current import theme


class FightGrid(RowSelection):
    opened = Signal(QLineEdit, int)  # the editor of a cell, and its column
    unclaimed = Signal(str)  # a letter that is the key of no enabled action
    amount = Signal(str)  # the first character of an edit of hit points
    dropped = Signal(int, int, bool)  # a row, the row that it was dropped beside, and whether below it
    entered = Signal(int, int)  # Enter ended an edit of this row and column
    resized = Signal()
    fallen_shown = Signal()  # the dead and the fled were given their rows, or folded away

    def __init__(self, fight: Fight) -> None:
        super().__init__(fight)
        self.compact: bool | None = None  # the GM's choice of the shortest or tallest rows; None fits them to the room
        self._room = 480
        self._header, self._fitted = GridHeader(self.rows), 0  # the width that the columns were fitted to
        self._heights, self._edited = RowHeights(), QPersistentModelIndex()
        self._cells, self._pixmaps = CellDelegate(self.rows), RowPixmaps()
        self._columns: Columns = ()
        self._shows_wear = self.rows.shows_wear
        self._fell_selected: tuple[int, ...] = ()  # the selection before some of it fell, which an undo brings back
        self.chips = ChipEnding(self, self.rows)
        self._on_token = False  # the last press was on a row's token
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
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        theme.style(self.verticalScrollBar())
        theme.changed.connect(self.fit)
        self.fit()

    @property
    def row_height(self) -> int:
        """The height of a row whose status fits on its lines."""
        return self.verticalHeader().defaultSectionSize()

    @property
    def is_compact(self) -> bool:
        """Whether its cells have only one line."""
        return self.row_height < theme.px(TWO_LINES)

    @property
    def is_crowded(self) -> bool:
        """Whether it would be compact if the GM had not chosen."""
        return self._fitting_height() < theme.px(TWO_LINES)

    def allow(self, room: int) -> None:
        """Fit the rows to this height, which the grid can count on."""
        if room != self._room:
            self._room = room
            self._fit_rows(())

    def follow(self, fight: Fight) -> None:
        old, picked = self.rows.fight, self._picked
        in_view = self._rows_in_view()
        shown = self.rows.rows[in_view.start : in_view.stop]  # a GM who has scrolled away from the actor stays there
        self.chips.disarm()
        changed = self.rows.follow(fight, in_view)
        self._show_cursor(-1)
        shows_wear, self._shows_wear = self._shows_wear, self.rows.shows_wear
        if old.rules != fight.rules or shows_wear != self._shows_wear:
            self.fit()
        else:
            self._fit_rows(range(len(self.rows.rows)) if changed is None else changed)
        if changed is None or initiative_of(fight.rules).groups_copies:
            self._note_selection()
        if changed is None:
            self._reselect_risen(picked)
        actor_was_in_view = changed is None and any(who.id == old.turn for members in shown for who in members)
        if fight.turn != old.turn or actor_was_in_view:
            self.show_actor()

    def show_fallen(self, shown: bool) -> None:
        """Give the dead and the fled their rows, or fold them away."""
        self.rows.shows_fallen = shown
        self.follow(self.rows.fight)
        if self.rows.shows_fallen:
            self.scrollTo(self.rows.index(self.rows.row_of(self.rows.fallen[0].id), NAME))
        self.fallen_shown.emit()

    def show_actor(self) -> None:
        """Scroll to the actor, the rest of its side if that acts as one, and whoever is next."""
        fight, rows = self.rows.fight, self.rows.rows
        n = self.rows.row_of(fight.turn)
        if n >= 0 and self.state() != QAbstractItemView.State.EditingState:
            last = n + 1
            if initiative_of(fight.rules).by_side:
                last = max((m for m, members in enumerate(rows) if fight.acting(members[0])), default=n) + 1
            self.scrollTo(self.rows.index(min(last, len(rows) - 1), NAME))
            self.scrollTo(self.rows.index(n, NAME))

    def point_at(self, attacker: int | None) -> None:
        """Mark the member who attacks for a side that acts as one."""
        if attacker != self.rows.attacker:
            self.rows.set_attacker(attacker)

    def token_rect(self, row: int) -> QRect:
        """Return the part of a row that is its checkbox."""
        left = self.columnViewportPosition(NAME)
        return QRect(
            left, self.rowViewportPosition(row), name_indent(self.row_height) - theme.px(4), self.rowHeight(row)
        )

    def fit(self) -> None:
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
        self.chips.disarm()
        if self.state() == QAbstractItemView.State.EditingState:
            return
        held = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if typed and typed in "0123456789+-=" and self._picked and not held:
            if index.column() == INIT and not self.rows.fight.round:
                self.edit_cell(index.row(), INIT, typed)
            else:
                self.amount.emit(typed)
        elif typed.isalpha() and not event.modifiers():
            self.unclaimed.emit(letter_of(event))
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Do nothing. Qt would repaint every cell, though none looks different with the focus."""

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.chips.disarm()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        row = self.rowAt(at.y())
        self._show_cursor(-1)
        self._on_token = left and row >= 0 and self.token_rect(row).contains(at)
        if left and not event.modifiers() and self.chips.press(at):
            self._on_token = True  # so that the release is no click on the row
            return
        self.chips.disarm()
        if self._on_token:
            self.toggle(row)
        else:
            super().mousePressEvent(event)
            self._press = at if left and row >= 0 and not event.modifiers() else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self.chips.is_armed_at(at):
            return  # a double-click ends nothing
        if self._on_token and self.token_rect(self.rowAt(at.y())).contains(at):
            self.mousePressEvent(event)
        elif not self._on_token:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._press is not None and (self._drop or abs(at.y() - self._press.y()) > theme.px(16)):
            n = self.rowAt(max(at.y(), 0))
            n = len(self.rows.rows) - 1 if n < 0 else n
            self._drop = n, at.y() > self.rowViewportPosition(n) + self.rowHeight(n) // 2
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drop, pressed = self._drop, self._press
        self._drop = self._press = None
        if drop:
            self.viewport().update()
            self.dropped.emit(self.currentIndex().row(), *drop)
        elif not self._on_token:
            super().mouseReleaseEvent(event)
            if pressed is not None:
                self.chips.arm(pressed)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint whole rows from their pixmaps, which is several times as quick as a delegate's call for each cell."""
        rows, region, width = self.rows, event.region(), self.viewport().width()
        ratio, in_view = self.devicePixelRatioF(), self._rows_in_view()
        self._pixmaps.lay_out(self._columns, width, self.row_height, ratio, len(in_view))
        bottom = self.rowViewportPosition(in_view.start) if in_view else 0
        with QPainter(self.viewport()) as painter:
            for n in in_view:
                top, height = bottom, self.rowHeight(n)
                bottom += height
                if region.intersects(QRect(0, top, width, height)):
                    pixmap = self._pixmaps.of(rows.rows[n][0].id, rows.row_view(n), n in self._selected_rows, height)
                    painter.drawPixmap(0, top, pixmap)
                    if n == self._cursor:
                        painter.fillRect(0, top, width, 2, theme.color("text"))
                        painter.fillRect(0, bottom - 2, width, 2, theme.color("text"))
            painter.fillRect(0, bottom, width, self.viewport().height(), theme.color("page"))
            self.chips.paint(painter)
            if self._drop and self._drop[0] < len(rows.rows):
                n, below = self._drop
                y = self.rowViewportPosition(n) + (self.rowHeight(n) if below else 0)
                painter.fillRect(0, y - 2, width, 3, theme.color("gold"))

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

    def _rows_in_view(self) -> range:
        bottom = self.rowAt(self.viewport().height())
        return range(max(self.rowAt(0), 0), bottom + 1 if bottom >= 0 else len(self.rows.rows))

    def _reselect_risen(self, picked_before: tuple[int, ...]) -> None:
        """Select again those who fell while they were selected and are back, unless the GM has picked others since."""
        fallen = {who.id for who in self.rows.fallen}
        if fallen.intersection(picked_before).difference(self._picked):
            self._fell_selected = picked_before
        elif self._fell_selected and fallen.isdisjoint(self._fell_selected):
            earlier, self._fell_selected = self._fell_selected, ()
            if set(self._picked) < set(earlier):
                self.select(*earlier)

    def _fit_columns(self) -> None:
        self._fitted = self.viewport().width()
        self._header.fit(self._fitted)
        shown = (column for column in COLUMNS if not self.isColumnHidden(column))
        self._columns = tuple((n, self._header.sectionPosition(n), self.columnWidth(n)) for n in shown)
        self._fit_rows(range(len(self.rows.rows)))

    def _fitting_height(self) -> int:
        """Return the tallest usual height at which all rows are in view, or else the shortest that there is."""
        rows, room = self.rows.rows, self._room - self._header.sizeHint().height()
        shortest = theme.px(SHORTEST)
        height = min(theme.px(TALLEST), room // max(len(rows), 1))
        if height <= shortest:
            return shortest
        needs = [self._needed_height(n) for n in range(len(rows))]
        while height > shortest and sum(max(height, need) for need in needs) > room:
            height -= 1
        return height

    def _needed_height(self, row: int) -> int:
        """Return the height that a row's status needs. In a horde only effects count, which is quick to tell."""
        members = self.rows.rows[row]
        who = self.rows.who(row)
        if (len(self.rows.rows) <= MANY or who.effects or who.concentration) and not gone(members):
            return self._heights.of(who)
        return 0

    def _fit_rows(self, changed: Iterable[int]) -> None:
        """Set the usual height, and let the changed rows grow to show their whole status."""
        self._heights.follow(self.rows.fight, self.columnWidth(STATUS))
        usual = self._fitting_height() if self.compact is None else theme.px(SHORTEST if self.compact else TALLEST)
        if usual != self.row_height:
            self.verticalHeader().setDefaultSectionSize(usual)
            changed = range(len(self.rows.rows))
            self.updateGeometries()
            self.viewport().update()
        for n in changed:
            height = max(usual, self._needed_height(n))
            if self.rowHeight(n) != height:
                self.setRowHeight(n, height)
