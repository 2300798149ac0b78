"""Carries digits to the field that waits for a roll, from wherever else the focus is."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

_TYPED_INTO = (QLineEdit, QAbstractSpinBox, QComboBox)


class DigitForwarder(QObject):
    """It listens only while it is on, as a filter in Python slows every event of its widget."""

    moved = Signal(QWidget)  # the focus, to this widget

    def __init__(self, field: QLineEdit) -> None:
        super().__init__(field)
        self._field, self._on = field, False

    def switch(self, on: bool) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if on and not self._on:
            app.focusChanged.connect(self._follow)
        elif self._on and not on:
            app.focusChanged.disconnect(self._follow)
        self._on = on
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self._on:
            watched.removeEventFilter(self)
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and _is_digit(event):
            self._field.setFocus()
            self._field.insert(event.text())
            return True
        return False

    def _follow(self) -> None:
        focused: QWidget | None = self._field.window().focusWidget()
        if self._on and focused:
            self.moved.emit(focused)
            if not isinstance(focused, _TYPED_INTO):
                focused.installEventFilter(self)


def _is_digit(event: QKeyEvent) -> bool:
    return event.text().isdecimal() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
