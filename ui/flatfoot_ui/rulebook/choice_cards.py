"""A row of cards, of which one is chosen."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from flatfoot_ui.theme import painting
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, label, row


class ChoiceCard(QAbstractButton):
    """A choice with a title and what it means. A tick marks the chosen one, as well as its color."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.meaning = label("", "dim", wrap=True)
        heading = row(label(title, "heading", wrap=True), margins=(0, 0, 16, 0))
        self._layout = column(heading, self.meaning, None, gap=1, margins=(11, 7, 9, 8))
        self.setLayout(self._layout)

    def describe(self, meaning: str) -> None:
        self.meaning.setText(meaning)
        self.setAccessibleDescription(meaning)

    def sizeHint(self) -> QSize:
        """Ask only for the width of the longest word, since the texts wrap."""
        return self._layout.minimumSize()

    def nextCheckState(self) -> None:
        """Leave the card as it is on a click: the row checks it once the choice is in force."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        fill, edge = "panel", "dim" if self.underMouse() else "line"
        if self.isChecked():
            fill, edge = "selected", "character"
        with QPainter(self) as painter:
            painting.block(painter, self.rect(), fill, 5, "character" if self.hasFocus() else edge)
            if self.hasFocus():
                painting.block(painter, self.rect().adjusted(1, 1, -1, -1), fill, 4, "character")
            if self.isChecked():
                painting.glyph(painter, self.width() - theme.px(24), theme.px(17), "check", "text", 15)


class ChoiceCards(QWidget):
    chosen = Signal(str)

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        self.cards = {key: ChoiceCard(title) for key, title in titles.items()}
        layout = row()
        for key, card in self.cards.items():
            layout.addWidget(card, 1)
            card.clicked.connect(partial(self._choose, key))
        self.setLayout(layout)

    def offer(self, meanings: Mapping[str, str], chosen: str) -> None:
        """Show just the cards that have a meaning here."""
        for key, card in self.cards.items():
            card.setVisible(key in meanings)
            card.setChecked(key == chosen)
            card.describe(meanings.get(key, ""))

    def _choose(self, key: str, _checked: bool = False) -> None:
        if not self.cards[key].isChecked():
            self.chosen.emit(key)
