"""The editor's printed lines and lore, typed as a book has them."""

from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from flatfoot.exchange.editing import edit_header
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, field, label

_USUAL_TITLE = "Saving Throws"  # a longer one takes two lines, so that the fields keep their room
_HINTS = {
    "Type": "humanoid (goblinoid)",
    "Hit point roll": "2d6+2",
    "Speed": "30 ft., fly 60 ft.",
    "Saving Throws": "Dex +4, Con +2",
    "Resistances": "cold, fire",
    "Senses": "darkvision 60 ft.",
    "Spell slots": "4, 3, 2",
    "Attacks": "2 × claw (1d4), 1 × bite (1d8)",
    "Saves": "F3, or D12 W13 P14 B15 S16",
}


class ProseField(QPlainTextEdit):
    left = Signal()

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setProperty("role", "book")

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


class HeaderEditor(QWidget):
    typed = Signal()
    edited = Signal()

    def __init__(self, rules: RuleSet) -> None:
        super().__init__()
        self.inputs: dict[str, QLineEdit] = {}
        self._rules, self._form = rules, QGridLayout()
        self._form.setHorizontalSpacing(8)
        self._form.setVerticalSpacing(5)
        self._form.setColumnStretch(1, 1)
        self._form.setColumnMinimumWidth(0, theme.width(_USUAL_TITLE, 13) + 4)
        self._shown: dict[str, str] = {}
        self._lore = ""
        self.another = field("Another line", "Another line, such as Habitat: swamp")
        self.lore = ProseField("Lore", "What it looks like, and how it fights")
        self.lore.setFixedHeight(theme.px(130))
        self.another.editingFinished.connect(self.edited)
        self.lore.textChanged.connect(self.typed)
        self.lore.left.connect(self.edited)
        captions = label("Stat block lines", "caption"), label("Lore", "caption")
        self.setLayout(column(captions[0], self._form, self.another, captions[1], self.lore, gap=6))

    def show_creature(self, creature: Creature) -> None:
        self._shown = dict.fromkeys(self.inputs, "") | edit_header.printed_lines(creature, self._rules)
        for name, text in self._shown.items():
            edit = self.inputs.get(name) or self._add(name)
            if edit.text() != text:
                edit.setMaxLength(max(edit.maxLength(), 2 * len(text)))
                edit.setText(text)
                edit.setCursorPosition(0)
        self.lore.show_text(creature.lore)
        self.another.clear()
        self._lore = self.lore.toPlainText()

    def revised(self, creature: Creature, remarks: list[str]) -> Creature:
        typed = [(name, edit.text()) for name, edit in self.inputs.items() if edit.text() != self._shown[name]]
        if self.lore.toPlainText() != self._lore:
            typed.append((edit_header.LORE, self.lore.toPlainText()))
        if self.another.text().strip():
            typed.append(edit_header.another_line(self.another.text(), creature, self._rules))
        for name, text in typed:
            try:
                creature = edit_header.with_line(creature, name, text, remarks)
            except Refusal as refusal:
                remarks.append(str(refusal))
        return creature

    def _add(self, name: str) -> QLineEdit:
        edit = self.inputs[name] = field(name, f"such as {_HINTS[name]}" if name in _HINTS else "")
        edit.textEdited.connect(self.typed)
        edit.editingFinished.connect(self.edited)
        title = label(name if len(name) < 24 else name[:22] + "…", "dim", wrap=True)
        title.setMaximumWidth(max(theme.width(word, 13) for word in (_USUAL_TITLE, *title.text().split())) + 4)
        self._form.addWidget(title, len(self.inputs), 0)
        self._form.addWidget(edit, len(self.inputs), 1)
        # The lore holds this form's place in the window's order, so the lines go after it and it then moves last.
        for first, second in pairwise((self.lore, *self.inputs.values(), self.another, self.lore)):
            QWidget.setTabOrder(first, second)
        return edit
