"""A message that floats over the window for a few seconds, and blocks nothing."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from flatfoot_ui.theme.current import theme


class Toast(QLabel):
    def __init__(self, over: QWidget, above: QWidget) -> None:
        super().__init__(over)
        self._over, self._above = over, above
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def tell(self, message: str, refusal: bool) -> None:
        self.setProperty("role", "alarm" if refusal else "toast")
        theme.style(self)
        self.setText(message)
        width = min(self.fontMetrics().horizontalAdvance(message) + theme.px(48), theme.px(620), self._over.width())
        height = self.heightForWidth(width)
        self.setGeometry((self._over.width() - width) // 2, self._floor() - height - theme.px(10), width, height)
        self.show()
        self.raise_()
        self._timer.start(2000 + 40 * len(message) * (1 + refusal))

    def settle(self) -> None:
        """Another view has another floor."""
        self.move(self.x(), self._floor() - self.height() - theme.px(10))

    def _floor(self) -> int:
        """Clear of the log, and of the strips under it that wait for an answer."""
        if self._above.isVisible():
            return self._above.mapTo(self._over, QPoint()).y()
        return self._over.height() - theme.px(74)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()
