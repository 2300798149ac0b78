"""A strip under the top bar for trouble that lasts. It takes no focus and blocks nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, empty, label, row
from flatfoot_ui.widgets.buttons import Button

Offers = Mapping[str, Callable[[], object]]  # the first is the one recommended


class TroubleBanner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.message, self._offers = label("", "heading", wrap=True), label(wrap=True), row()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for words in (self.heading, self.message):
            words.setMinimumWidth(1)  # a long path must not widen the window
        self._dismiss = Button("", self.hide, look="quiet", icon="x", name="Dismiss")
        layout = row(margins=(16, 8, 12, 9), gap=12)
        layout.addLayout(column(self.heading, self.message, gap=2), 1)
        layout.addLayout(row(self._offers, self._dismiss))
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        theme.style(self)

    def tell(self, heading: str, message: str, offers: Offers) -> None:
        self.heading.setText(heading)
        self.message.setText(message)
        self.setAccessibleName(f"{heading}. {message}")
        empty(self._offers)
        for n, (text, run) in enumerate(offers.items()):
            button = Button(text, run, look="plain" if n else "primary")
            self._offers.addWidget(button)
            self.setTabOrder(button, self._dismiss)
            button.show()
        self.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.color("danger_ground"))
            painter.fillRect(0, self.height() - 1, self.width(), 1, theme.color("danger"))
