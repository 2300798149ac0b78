"""What an empty view says, and the buttons that fill it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy

from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, label
from flatfoot_ui.widgets.buttons import Button

_GAP, _MARGIN = 8, 24


class EmptyState(QFrame):
    def __init__(self, title: str, advice: str, *buttons: Button) -> None:
        super().__init__()
        self.setProperty("role", "base")
        texts = label(title, "title", wrap=True), label(advice, "dim", wrap=True)
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons, self._grid, self._across = buttons, QGridLayout(), 0
        self._grid.setSpacing(_GAP)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(None, *texts, self._grid, None, gap=12, margins=_MARGIN))
        theme.changed.connect(self._fit)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Put the buttons in one line, or else in two."""
        wanted = sum(button.sizeHint().width() + _GAP for button in self._buttons) + 2 * _MARGIN
        across = len(self._buttons) if wanted <= self.width() else (len(self._buttons) + 1) // 2
        if across != self._across:
            self._across = across
            for n, button in enumerate(self._buttons):
                self._grid.addWidget(button, *divmod(n, across), Qt.AlignmentFlag.AlignCenter)
