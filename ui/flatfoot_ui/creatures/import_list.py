"""The list of what an import holds, with a tick for each thing to take."""

from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from flatfoot.exchange.import_plan import TAKEN, Item, Plan
from flatfoot.exchange.import_result import Failure
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.model_index import ROOT, Index

HEADINGS = ("Name", "Kind", "In this campaign", "Not read")
_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_DISPLAY, _TICK, _INK = _Role.DisplayRole, _Role.CheckStateRole, _Role.ForegroundRole
# The words and color for each status, with and without a tick.
_STATUSES = {
    ("new", True): ("New", "healthy"),
    ("new", False): ("New: left out", "dim"),
    ("update", True): ("Update: keeps your changes", "healthy"),
    ("update", False): ("Update: left out", "dim"),
    ("same", False): ("Already here", "dim"),
    ("differs", False): ("Differs: tick to overwrite", "warning"),
    ("differs", True): ("Differs: will overwrite", "warning"),
}


def widths() -> tuple[int, ...]:
    """Of the columns, before the zoom. The name takes the rest."""
    longest = (["Encounter", "Character"], [words for words, _ in _STATUSES.values()])
    cells = [max(theme.width(words, 14) for words in texts) for texts in longest]
    return 0, *(round(width / theme.zoom) + 20 for width in (*cells, theme.width(HEADINGS[-1].upper(), 12, 700)))


class ImportListModel(QAbstractTableModel):
    """Failures come first, so that a long list cannot hide them. Passages that were left as text come last."""

    ticked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plan = Plan(())
        self.rows: list[Item | Failure] = []
        self._choices: dict[tuple[str, str], bool] = {}  # by status too: a tick to add is no leave to overwrite

    def show_plan(self, plan: Plan, *, afresh: bool) -> None:
        self.beginResetModel()
        self.plan, self.rows = plan, [*plan.failures, *plan.items, *plan.passed_over]
        if afresh:
            self._choices = {}
        self.endResetModel()

    def taken(self, item: Item) -> bool:
        return item.status != "same" and self._choices.get((item.key, item.status), item.status in TAKEN)

    def choice(self) -> tuple[Plan, list[str]]:
        """Return the plan without what is left out, and the keys to overwrite."""
        items = [item for item in self.plan.items if item.status not in TAKEN or self.taken(item)]
        return replace(self.plan, items=items), [item.key for item in items if self.taken(item)]

    def is_passed_over(self, row: int) -> bool:
        return row >= len(self.rows) - len(self.plan.passed_over)

    def row_of(self, line: int) -> int | None:
        """Return the row that was read from this line of the document. A creature wins over the room around it."""
        holding = [row for row, found in enumerate(self.rows) if line in found.lines]
        return min(holding, key=lambda row: len(self.rows[row].lines), default=None)

    def tick_all(self, on: bool) -> None:
        self._choices = {(item.key, item.status): on for item in self.plan.items}
        self._report(0, len(self.rows) - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        return HEADINGS[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | _Flag.ItemIsUserCheckable if self._tickable(index) else flags

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if not index.isValid() or role not in (_DISPLAY, _TICK, _INK):
            return None
        found, column = self.rows[index.row()], index.column()
        if role == _TICK:
            item = self._tickable(index)
            return item and (Qt.CheckState.Checked if self.taken(item) else Qt.CheckState.Unchecked)
        if isinstance(found, Failure) and self.is_passed_over(index.row()):
            cells = [(found.name, "text"), ("Text", "dim"), ("Left as text", "warning"), ("", "dim")]
        elif isinstance(found, Failure):
            cells = [(found.name, "danger"), ("", "dim"), ("Could not be read", "danger"), (found.cause, "dim")]
        else:
            status, unread = _STATUSES[found.status, self.taken(found)], str(len(found.unread + found.conflicts) or "")
            cells = [(found.name, "text"), (found.kind.capitalize(), "dim"), status, (unread, "warning")]
        return cells[column][0] if role == _DISPLAY else theme.color(cells[column][1])

    def setData(self, index: Index, value: object, role: int = _TICK) -> bool:
        if role != _TICK or not (item := self._tickable(index)):
            return False
        self._choices[item.key, item.status] = value in (Qt.CheckState.Checked, Qt.CheckState.Checked.value)
        self._report(index.row(), index.row())
        return True

    def flip(self, row: int) -> None:
        index = self.index(row, 0)
        if item := self._tickable(index):
            self.setData(index, Qt.CheckState.Unchecked if self.taken(item) else Qt.CheckState.Checked)

    def _tickable(self, index: Index) -> Item | None:
        found = self.rows[index.row()] if index.column() == 0 else None
        return found if isinstance(found, Item) and found.status != "same" else None

    def _report(self, top: int, bottom: int) -> None:
        if self.rows:
            self.dataChanged.emit(self.index(top, 0), self.index(bottom, len(HEADINGS) - 1))
        self.ticked.emit()
