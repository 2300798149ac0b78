"""A combatant's token as a widget, for the rows of an encounter."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from flatfoot.library.shelves import Library
from flatfoot.rules.combatant import Combatant
from flatfoot.views.tokens import Token, token_of
from flatfoot_ui.theme.current import theme
from flatfoot_ui.tokens.token_pixmap import draw_token

_GAP = 5  # after the token


class TokenView(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.token, self._size = Token("enemy", ""), size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        theme.changed.connect(self.updateGeometry)

    def show_combatant(self, who: Combatant, library: Library) -> None:
        self.token = token_of(who, library)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(self._size + _GAP), theme.px(self._size))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_token(painter, QRect(0, 0, self.height(), self.height()), self.token)
