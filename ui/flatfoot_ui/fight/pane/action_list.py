"""The acting combatant's actions, each with its chance against the selected target."""

from msgspec import Struct
from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyledItemDelegate, QStyleOptionViewItem

from flatfoot.rules.creatures.action import Action
from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.model_index import ROOT, Index
from flatfoot_ui.widgets.pick_list import paint_entry

ROW, FEWEST = 32, 3
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value


class Offer(Struct, frozen=True):
    action: Action | None  # None is an attack that the stat block does not have
    name: str
    detail: str
    ready: bool = True
    odds: str = ""


class OfferModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.offers: list[Offer] = []

    def show_offers(self, offers: list[Offer]) -> None:
        if len(offers) != len(self.offers):
            self.beginResetModel()
            self.offers = offers
            self.endResetModel()
        elif offers != self.offers:
            self.offers = offers
            self.dataChanged.emit(self.index(0), self.index(len(offers) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.offers)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role not in (_DISPLAY, _TIP) or not index.isValid():
            return None
        offer = self.offers[index.row()]
        if role == _DISPLAY:
            return f"{offer.name} {offer.detail} {offer.odds}".strip()
        odds = ""
        if "·" in offer.odds:
            odds = f"{offer.odds}: the chance, and the damage on average. Right-click for a chart."
        return tip(f"{offer.name} {offer.detail}", offer.action.text if offer.action else "", odds)


class _ActionDelegate(QStyledItemDelegate):
    def __init__(self, view: "ActionList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, theme.px(ROW))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        offer, px, view = self._view.offers.offers[index.row()], theme.px, self._view
        hovered = view.underMouse() and option.rect.contains(view.viewport().mapFromGlobal(QCursor.pos()))
        fill, edge = ("raised", "") if offer.ready else ("", "line")
        if view.hasFocus() and view.currentIndex() == index:
            edge = "character"
        elif hovered:
            edge = "dim"
        box = option.rect.adjusted(0, 0, 0, -px(4))
        painting.block(painter, box, fill, 6, edge)
        if index.row() < 9:
            painting.text(painter, box.adjusted(px(8), 1, 0, 0), f"Ctrl {index.row() + 1}", "dim", 10, 600)
        inner: QRect = box.adjusted(px(14) + theme.width("Ctrl 8", 10, 600), 0, -px(8), 0)
        odds = painting.text(painter, inner, offer.odds, "text", 12, 600, painting.RIGHT)
        inner.setRight(inner.right() - (odds + px(6) if odds else 0))
        paint_entry(painter, inner, offer.name, offer.detail, "text" if offer.ready else "dim")


class ActionList(QListView):
    offers: OfferModel

    def __init__(self) -> None:
        super().__init__()
        self.offers, self._room = OfferModel(), 0
        self.setModel(self.offers)
        self.setItemDelegate(_ActionDelegate(self))
        self.setAccessibleName("Actions")
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def allow(self, height: int) -> None:
        self._room = height
        self._fit()

    def show_offers(self, offers: list[Offer]) -> None:
        self.offers.show_offers(offers)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        """Three rows at least, so that most turns move nothing else in the pane. Half a row shows that more follow."""
        row = theme.px(ROW)
        wanted, most = max(len(self.offers.offers), FEWEST), max(self._room // row, FEWEST)
        self.setFixedHeight(row * wanted if wanted <= most else row * most - row // 2)
