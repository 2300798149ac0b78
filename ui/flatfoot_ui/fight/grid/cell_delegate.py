"""The editors of the grid's cells. The grid paints its rows itself."""

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from flatfoot_ui.fight.grid.cell_painting import TALLEST, name_indent
from flatfoot_ui.fight.grid.grid_model import NAME, FightModel
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import field
from flatfoot_ui.widgets.model_index import Index

ROOMY = TALLEST + 4  # the height of the party's rows


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: FightModel) -> None:
        super().__init__()
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = field(self._model.heading(index.column()))
        editor.setParent(parent)
        editor.setAlignment(Qt.AlignmentFlag.AlignLeft if index.column() == NAME else Qt.AlignmentFlag.AlignCenter)
        editor.setFont(theme.font(14, 700))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and not editor.isModified():
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        inset = max(1, (option.rect.height() - theme.px(28)) // 2)
        left = name_indent(option.rect.height()) - theme.px(4) if index.column() == NAME else theme.px(2)
        editor.setGeometry(option.rect.adjusted(left, inset, -1, -inset))
