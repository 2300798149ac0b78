"""Completes an attack that is named as a spell or weapon with the words that its name implies."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit


class AttackCompletion(QObject):
    """Adds the implied words, selected, behind what is typed. Typing goes over them, and Backspace removes them."""

    def __init__(self, edit: QLineEdit, completed: Callable[[str], str]) -> None:
        super().__init__(edit)
        self._edit, self._completed = edit, completed
        self._typed = self._offered = ""  # the last text that was typed, and the last that was completed
        edit.textEdited.connect(self._typing)
        edit.editingFinished.connect(self._finish)

    def _typing(self, text: str) -> None:
        erased, self._typed = self._typed.startswith(text), text
        if not erased and self._edit.cursorPosition() == len(text):
            whole = self._completed(text)
            if whole.startswith(text):  # a word that belongs in the middle waits until the line is left
                self._show(text, whole)

    def _finish(self) -> None:
        text = self._edit.text()
        if self._edit.isModified() and text.strip() != self._offered:
            self._show(text, self._completed(text))
        self._typed = self._edit.text()

    def _show(self, text: str, whole: str) -> None:
        if whole != text:
            self._offered = text.strip()
            self._edit.setText(whole)
            self._edit.setModified(True)
            self._edit.setSelection(len(text), len(whole) - len(text))
