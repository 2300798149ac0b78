"""The lists that the panels pick from."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from flatfoot.rules.combatant import Combatant
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, label, tip
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.model_index import Index

ROW = 26
_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole


class _PickDelegate(QStyledItemDelegate):
    def __init__(self, view: "PickList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, theme.px(ROW))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.row() == self._view.currentRow():
            painting.block(painter, option.rect, "selected", 6, "character")
        box = option.rect.adjusted(theme.px(8), 0, -theme.px(6), 0)
        paint_entry(painter, box, index.data(), index.data(_DETAIL))


class PickList(QListWidget):
    """A search's results, which the search field's arrow keys move through."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_PickDelegate(self))
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(theme.px(2 * ROW))

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(5 * ROW))

    def show_picks(self, picks: Iterable[tuple[str, str, str]], current: int) -> None:
        """Show entries of a name, a detail and a tooltip, without signalling a change of row."""
        self.blockSignals(True)
        self.clear()
        for name, detail, text in picks:
            item = QListWidgetItem(name, self)
            item.setData(_DETAIL, detail)
            item.setToolTip(tip(name, text or detail))
        self.setCurrentRow(current)
        self.blockSignals(False)

    def fit(self, *, tight: bool) -> None:
        """Tight, it takes no more room than its rows need."""
        self.setMaximumHeight(theme.px(ROW) * (max(self.count(), 2) if tight else 1000) + 2)

    def step(self, rows: int) -> None:
        self.setCurrentRow(min(max(self.currentRow() + rows, 0), self.count() - 1))


class CombatantChoice(DropDown):
    def __init__(self, name: str, nobody: str = "") -> None:
        super().__init__(name)
        self._nobody = nobody
        self.currentTextChanged.connect(lambda text: self.setToolTip(tip(text)))
        self._listed: list[tuple[str, int | None]] = []

    @property
    def who(self) -> int | None:
        return self._listed[self.currentIndex()][1] if self._listed else None

    def offer(self, combatants: Iterable[Combatant]) -> None:
        """Replace the choices, and keep the current one if it is still among them."""
        listed: list[tuple[str, int | None]] = [(self._nobody, None)] if self._nobody else []
        listed += [(who.name, who.id) for who in combatants]
        if listed != self._listed:
            chosen, self._listed = self.who, listed
            self.clear()
            self.addItems([name for name, _ in listed])
            self.choose(chosen)

    def choose(self, who: int | None) -> None:
        self.setCurrentIndex(next((n for n, (_, other) in enumerate(self._listed) if other == who), 0))


def captioned(caption: str, widget: QWidget) -> QVBoxLayout:
    return column(label(caption, "dim"), widget, gap=2)


def typed_choice(name: str, choices: Iterable[str], hint: str = "") -> DropDown:
    """Any other text may be typed into it."""
    choice = DropDown(name, ["", *choices])
    choice.accept_typing(hint)
    return choice


def paint_entry(painter: QPainter, box: QRect, name: str, detail: str, ink: str = "text") -> None:
    """Paint a name, and as much of its detail as fits."""
    taken = painting.text(painter, box, name, ink, 13, 700) + theme.px(6)
    if box.width() - taken > theme.px(24):
        painting.text(painter, box.adjusted(taken, 1, 0, 0), detail, "dim", 12)
