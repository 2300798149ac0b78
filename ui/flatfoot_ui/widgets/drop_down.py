"""The drop-down list."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyle, QStyleOptionComboBox, QStylePainter

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme


class DropDown(QComboBox):
    """The wheel scrolls past it instead of changing it. A long name keeps its end, where a copy has its number."""

    def __init__(self, name: str, choices: Iterable[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(20)
        self.addItems(list(choices))

    def accept_typing(self, hint: str = "") -> QLineEdit:
        """Lets any other text be typed, into the field that is returned."""
        typed = QLineEdit(placeholderText=hint)
        self.setLineEdit(typed)
        typed.editingFinished.connect(partial(typed.setCursorPosition, 0))  # or a long text would lose its start
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        return typed

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - theme.px(28)
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
            painting.glyph(painter, self.width() - theme.px(18), self.height() // 2, "chevron-down", "dim", 13)
