"""A short list of files, each with a line about it."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import wrapped
from flatfoot_ui.widgets.basics import tip
from flatfoot_ui.widgets.model_index import Index

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole


class FileList(QListWidget):
    chosen = Signal()  # by Enter or a double click

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_Cards(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(self.chosen)

    def fill(self, entries: Iterable[tuple[str, str]]) -> None:
        self.clear()
        for title, detail in entries:
            item = QListWidgetItem(title, self)
            item.setData(_DETAIL, detail)
            item.setToolTip(tip(title, detail))
        self.setCurrentRow(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit()
        else:
            super().keyPressEvent(event)


class _Cards(QStyledItemDelegate):
    def __init__(self, view: FileList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, theme.px(34 + 16 * len(self._detail(index))))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = option.rect.adjusted(0, 1, 0, -1)
        if option.state & QStyle.StateFlag.State_Selected:
            painting.block(
                painter, box, "selected", 6, "character" if option.state & QStyle.StateFlag.State_HasFocus else ""
            )
        line = QRect(box.left() + theme.px(10), box.top() + theme.px(5), box.width() - theme.px(20), theme.px(20))
        painting.text(painter, line, index.data(), "text", 14, 600)
        for n, words in enumerate(self._detail(index)):
            # The end of a path says the most.
            words = theme.metrics(12).elidedText(words, Qt.TextElideMode.ElideMiddle, line.width())
            painting.text(painter, line.translated(0, theme.px(19 + 16 * n)), words, "dim", 12)

    def _detail(self, index: Index) -> list[str]:
        return wrapped(index.data(_DETAIL) or "", self._view.width() - theme.px(30), 12)
