"""Carries digits to the prompt, from wherever else the focus is."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

_TYPED_INTO = (QLineEdit, QAbstractSpinBox, QComboBox)


class DigitForwarder(QObject):
    """It listens only while it is on, as a filter in Python slows every event of its widget."""

    moved = Signal()  # the focus
    caught = Signal(object)  # the QKeyEvent of a digit

    def __init__(self, prompt: QWidget) -> None:
        super().__init__(prompt)
        self._prompt, self._on = prompt, False

    @property
    def is_forwarding(self) -> bool:
        return self._on and not isinstance(self._prompt.window().focusWidget(), _TYPED_INTO)

    def switch(self, on: bool) -> None:
        if on == self._on:
            return
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if on:
            app.focusChanged.connect(self._follow)
        else:
            app.focusChanged.disconnect(self._follow)
        self._on = on
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self._on:
            watched.removeEventFilter(self)
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and _is_digit(event):
            self.caught.emit(event)
            return True
        return False

    def _follow(self) -> None:
        focused: QWidget | None = self._prompt.window().focusWidget()
        if self._on and focused:
            self.moved.emit()
            if not isinstance(focused, _TYPED_INTO) and not self._prompt.isAncestorOf(focused):
                focused.installEventFilter(self)


def _is_digit(event: QKeyEvent) -> bool:
    return event.text().isdecimal() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
