"""Digits to click, for a GM who has only a mouse or a touch screen at hand."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QWidget

from flatfoot_ui.shell.panel import Panel
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

_GAP, _MARGIN = 4, 5


class Keypad(QWidget):
    """It types into the field and never takes the focus from it. `signs` are the keys that it has besides digits."""

    def __init__(self, field: QLineEdit, signs: str = "") -> None:
        super().__init__()
        self._field = field
        jobs = {sign.strip() or "Space": partial(field.insert, sign) for sign in f"1234567890{signs}"}
        keys = [Button(words, job, look="chip") for words, job in jobs.items()]
        keys += [Button("Erase", field.backspace, look="chip"), Button("Enter", self._enter, look="chip")]
        for key in keys:
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(FlowLayout(*keys, gap=_GAP))
        self.wanted = sum(key.sizeHint().width() + _GAP for key in keys)  # for one line

    def _enter(self) -> None:
        press = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self._field, press)


class FloatingKeypad(QFrame):
    """Lies on the field's line, between `left` and `right` of the window, until the focus moves."""

    def __init__(self, field: QLineEdit, left: int, right: int, signs: str = "", *, to_right: bool = False) -> None:
        window = field.window()
        for earlier in window.findChildren(FloatingKeypad, options=Qt.FindChildOption.FindDirectChildrenOnly):
            earlier.close()
        super().__init__(window)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        keypad = Keypad(field, signs)
        self.setLayout(column(keypad, margins=_MARGIN))
        theme.style(self)
        self.ensurePolished()
        width = min(keypad.wanted + 2 * _MARGIN, right - left)
        height, middle = self.heightForWidth(width), field.mapTo(window, field.rect().center()).y()
        self.setGeometry(right - width if to_right else left, middle - height // 2, width, height)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._leave)
        self.show()

    def _leave(self) -> None:
        self.close()


class _Offer(QObject):
    def __init__(self, field: QLineEdit, signs: str) -> None:
        super().__init__(field)
        self._signs = signs

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease and isinstance(field, QLineEdit):
            panel: QWidget = field
            while not isinstance(panel, Panel) and (outer := panel.parentWidget()):
                panel = outer
            FloatingKeypad(field, 0, panel.mapTo(field.window(), QPoint()).x(), self._signs, to_right=True)
        return False


def offer_digits(field: QLineEdit, signs: str = "") -> None:
    """A click in this field of a panel brings digits. They lie beside the panel, and so cover none of it."""
    field.installEventFilter(_Offer(field, signs))
