"""What clicks and typed text in the grid's cells come to."""

from PySide6.QtCore import QModelIndex, QObject, QPoint
from PySide6.QtWidgets import QApplication, QLineEdit

from flatfoot.fight.command import Command, Together
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.initiative.rolling import MoveInOrder, SetInitiative
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.grid.grid_model import ARMOR, DEFENSE, FIGURE, FLAT, HP, INIT, NAME, STATUS, TOUCH
from flatfoot_ui.fight.keypad import FloatingKeypad
from flatfoot_ui.shell.window_context import WindowContext

_FIELDS = {NAME: "name", DEFENSE: "defense", TOUCH: "touch", FLAT: "flat"}


class CellEditing(QObject):
    def __init__(self, window: WindowContext, grid: FightGrid) -> None:
        super().__init__(grid)
        self._window, self._grid, self._session = window, grid, window.session
        self._refused = False
        grid.rows.typed.connect(self._typed)
        grid.entered.connect(self._go_on)
        grid.opened.connect(self._offer_digits)
        grid.clicked.connect(self._click)
        grid.doubleClicked.connect(self.open)
        grid.dropped.connect(self.move)
        grid.chips.ended.connect(self._session.perform)
        grid.customContextMenuRequested.connect(self._menu)
        self._combatant_menu = window.menus.combatant_menu()

    def type_initiatives(self) -> None:
        """Start typing initiatives at the selected row, or else at the first that has none."""
        grid = self._grid
        chosen = grid.currentIndex().row() if grid.selected() else -1
        missing = self._missing()
        row = chosen if chosen in missing or (chosen >= 0 and not missing) else missing[0] if missing else 0
        if grid.rows.rows:
            grid.setFocus()
            grid.edit_cell(row, INIT)

    def open(self, index: QModelIndex) -> None:
        column, actions = index.column(), self._window.menus.actions
        if not index.isValid() or self._grid.indexWidget(index):
            return
        if column == HP:
            self._grid.amount.emit("")
        elif column in (ARMOR, STATUS):
            actions["armor" if column == ARMOR else "condition"].trigger()
        elif column == NAME and len(self._grid.rows.rows[index.row()]) > 1:
            actions["fold"].trigger()
        elif column != FIGURE or system_of(self._session.rules).figure_field:
            self._grid.edit_cell(index.row(), column)

    def move(self, row: int, beside: int, after: bool) -> None:
        rows = self._grid.rows.rows
        if row not in (beside, beside + (1 if after else -1)) and 0 <= beside < len(rows) and row >= 0:
            anchor = rows[beside][-1 if after else 0].id
            movers = reversed(rows[row]) if after else rows[row]
            self._session.perform(Together(tuple(MoveInOrder(who.id, anchor, after) for who in movers)))

    def _missing(self) -> list[int]:
        return [n for n, members in enumerate(self._grid.rows.rows) if members[0].initiative is None]

    def _click(self, index: QModelIndex) -> None:
        """Open an empty initiative at one click, and for an estimate the form field that it lacks."""
        view, column = self._grid.rows.row_view(index.row()), index.column()
        if QApplication.keyboardModifiers() or view.gone:
            return
        lacks = view.numbers[column - DEFENSE].lacks if DEFENSE <= column < DEFENSE + len(view.numbers) else ""
        if column == INIT and not view.initiative:
            self._grid.edit_cell(index.row(), INIT)
        elif lacks or (column == ARMOR and view.armor == "Armor?"):
            from flatfoot_ui.forms.combatant_panels import EditCombatantPanel

            who = self._grid.rows.who(index.row())
            whole_number = column == DEFENSE and system_of(self._session.rules).printed
            self._window.show_panel(
                EditCombatantPanel(self._session, who.id, "ac" if whole_number else lacks or "armor")
            )

    def _offer_digits(self, editor: QLineEdit, column: int) -> None:
        if column != NAME:
            grid = self._grid
            left = grid.columnViewportPosition(HP) if column == INIT else editor.geometry().right() + 4
            left = grid.viewport().mapTo(self._window, QPoint(left, 0)).x()
            FloatingKeypad(editor, left, self._window.width(), "d+" if column == FIGURE else "-")

    def _typed(self, row: int, column: int, text: str) -> None:
        refusal = self._session.guarded(lambda: self._perform(self._command(row, column, text)))
        if refusal:
            self._refused = True
            self._session.told.emit(refusal, True)

    def _perform(self, command: Command) -> None:
        self._refused = not self._session.perform(command)

    def _command(self, row: int, column: int, text: str) -> Command:
        members = self._grid.rows.rows[row]
        if column == INIT:
            number = whole("Initiative", text, -1000, 1000) if text else None
            return SetInitiative(tuple((who.id, number) for who in members))
        key = _FIELDS.get(column) or system_of(self._session.rules).figure_field
        return Together(
            tuple(EditCombatant(who.id, ((key, text if column == NAME else text or "auto"),)) for who in members)
        )

    def _go_on(self, row: int, column: int) -> None:
        """After an initiative, open that of the next combatant that has none. One left empty is passed over."""
        refused, self._refused = self._refused, False
        missing = self._missing()
        following = [n for n in missing if n > row] if row in missing else missing
        if refused:
            self._grid.edit_cell(row, column)
        elif column == INIT and following:
            passed_over = [n for n in following if self._grid.rows.rows[n][0].id > self._grid.rows.rows[row][0].id]
            self._grid.edit_cell((passed_over or following)[0], INIT)
        elif column == INIT:
            self._grid.setCurrentIndex(self._grid.rows.index(row, NAME))

    def _menu(self, at: QPoint) -> None:
        if self._grid.selected():
            self._combatant_menu.popup(self._grid.viewport().mapToGlobal(at))
