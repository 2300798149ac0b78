"""The editor's traits, actions and spells, each beside what the program understood of it."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QSizePolicy, QWidget

from flatfoot.bestiary import catalog, describe
from flatfoot.bestiary.building import Passage
from flatfoot.exchange.editing import edit_entries
from flatfoot.fight.facts.parse_values import whole
from flatfoot.rules.creatures.action import Action, Kind
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.creatures.header_editor import ProseField
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, field, frame, label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.column_list import ColumnList
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.flow_layout import FlowLayout

KINDS: tuple[Kind, ...] = ("trait", "action", "bonus", "reaction", "legendary", "lair")
_HINT = "As the book has it: “Melee Weapon Attack: +4 to hit. Hit: 5 (1d6 + 2) slashing damage.” Or just “+4, 1d6+2”."
_NUMBERS = {"bonus": "To hit", "dc": "DC", "uses": "Per day"}


class EntriesEditor(QWidget):
    typed = Signal()
    edited = Signal()
    revise = Signal(object)  # a function from the stored creature to the next

    def __init__(self, rules: RuleSet) -> None:
        super().__init__()
        self._rules, self._creature, self._at = rules, Creature(""), -1
        self._opened = Passage("", "")
        self.rows = QStandardItemModel(0, 3, self)
        self.rows.setHorizontalHeaderLabels(["Entry", "Kind", "Played as"])
        self.list = ColumnList("Entries", self.rows, (172, 96, 0), spare=(1,))
        self.name, self.kind = (
            field("Entry's name", "such as Fire Breath (Recharge 5–6)"),
            DropDown("Kind", map(str.title, KINDS)),
        )
        self.text, self.reading = ProseField("Entry's text", _HINT), label("", "dim", wrap=True)
        self.spell = field("Spell", "A spell of the SRD")
        self.numbers = {key: field(f"Spell: {name}", name) for key, name in _NUMBERS.items()}
        names = QCompleter(catalog.spell_names(rules.game.source), self.spell, filterMode=Qt.MatchFlag.MatchContains)
        names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.spell.setCompleter(names)
        self._lay_out()
        self.list.selectionModel().currentRowChanged.connect(self._turn_to_row)
        self.list.entered.connect(self.name.setFocus)
        self.list.deleted.connect(self._remove)
        self.name.textEdited.connect(self._typing)
        self.text.textChanged.connect(self._typing)
        self.name.returnPressed.connect(self.text.setFocus)
        for signal in (self.name.editingFinished, self.text.left, self.kind.activated):
            signal.connect(self._leave)
        for edit in (self.spell, *self.numbers.values()):
            edit.returnPressed.connect(self._add_spell)

    def show_creature(self, creature: Creature) -> None:
        """List the creature's entries, and keep the open one open wherever it has moved to."""
        was = self._passage() if self._at >= 0 else None
        self._creature, listed = creature, edit_entries.in_order(creature)
        at, self._at = self._at, -1
        self.list.selectionModel().blockSignals(True)
        self.rows.setRowCount(len(listed))
        for n, action in enumerate(listed):
            cells = describe.entry_heading(action), action.kind.title(), edit_entries.entry_summary(action)
            for column_number, text in enumerate(cells):
                cell = QStandardItem(text)
                cell.setToolTip(tip(text))
                self.rows.setItem(n, column_number, cell)
        alike = [
            n for n, a in enumerate(listed) if was and (describe.entry_heading(a), a.kind) == (was.heading, was.kind)
        ]
        self.list.go_to(min(alike, key=lambda n: abs(n - at), default=at))
        self.list.selectionModel().blockSignals(False)
        self.list.viewport().update()
        self._open(self.list.row)

    def revised(self, creature: Creature) -> Creature:
        entry, typed = self._entry(), self._passage()
        if not entry or entry.kind == "spell" or typed == self._opened:
            return creature
        return edit_entries.with_entry_rewritten(creature, self._at, typed, self._rules)

    def _lay_out(self) -> None:
        adding = [
            Button(kind.title(), partial(self._add, kind), icon="plus", name=f"Add {words}")
            for kind, words in ((KINDS[0], "a trait"), (KINDS[1], "an action"))
        ]
        self._tools = [
            Button("", partial(self._move, -1), icon="arrow-up", name="Move the entry up"),
            Button("", partial(self._move, 1), icon="arrow-down", name="Move the entry down"),
            Button("", self._remove, icon="trash", name="Remove the entry"),
        ]
        self.kind.setFixedWidth(max(theme.width(kind.title(), 14) for kind in KINDS) + theme.px(40))
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        for edit in (self.spell, *self.numbers.values()):
            edit.setFixedWidth(theme.width(edit.placeholderText(), 14) + theme.px(24))
        self._writing = frame("pane", column(row(self.name, self.kind), self.text))
        spells = FlowLayout(self.spell, *self.numbers.values(), Button("Add spell", self._add_spell))
        self._spells = frame("pane", column(label("Spells", "caption"), spells, gap=6))
        layout = column(row(*adding, None, *self._tools, gap=5), self.list, self._writing, self.reading, self._spells)
        layout.setStretch(1, 5)
        layout.setStretch(2, 3)
        self.setLayout(layout)

    def _entry(self) -> Action | None:
        return edit_entries.in_order(self._creature)[self._at] if self._at >= 0 else None

    def _passage(self) -> Passage:
        return Passage(self.name.text(), self.text.toPlainText(), KINDS[self.kind.currentIndex()])

    def _open(self, at: int) -> None:
        self._at = -1
        entry = edit_entries.in_order(self._creature)[at] if at >= 0 else None
        heading = describe.entry_heading(entry) if entry else ""
        if heading != self.name.text():
            self.name.setText(heading)
            self.name.setCursorPosition(0)
        self.text.show_text(describe.entry_text(entry) if entry else "")
        self.kind.setCurrentIndex(KINDS.index(entry.kind) if entry and entry.kind in KINDS else 1)
        self._at, self._opened = at, self._passage()
        self._writing.setVisible(bool(entry and entry.kind != "spell"))
        for tool in self._tools:
            tool.setEnabled(bool(entry))
        self._explain(entry)

    def _explain(self, entry: Action | None) -> None:
        words = entry and f"Played as: {edit_entries.entry_summary(entry)}"
        self.reading.setText(words or "Add an action or a trait, and type or paste its text.")

    def _typing(self) -> None:
        if self._at >= 0:
            entry, typed = self._entry(), self._passage()
            self._explain(edit_entries.preview_entry(self._creature, self._at, typed, self._rules) if entry else None)
            self.typed.emit()

    def _leave(self) -> None:
        self.edited.emit()

    def _turn_to_row(self) -> None:
        wanted = self.list.row
        if self._at >= 0 and self._passage() != self._opened:
            self.edited.emit()
        self._go_to(wanted)

    def _go_to(self, at: int) -> None:
        self._open(min(at, self.rows.rowCount() - 1))
        self.list.go_to(self._at)

    def _add(self, kind: Kind) -> None:
        self.revise.emit(lambda creature: edit_entries.with_new_entry(creature, kind))
        kinds = [entry.kind for entry in edit_entries.in_order(self._creature)]
        self._go_to(max((n for n, known in enumerate(kinds) if known == kind), default=-1))
        self.name.setFocus()
        self.name.selectAll()

    def _move(self, step: int) -> None:
        self.edited.emit()
        at, before = self._at, self._creature
        self.revise.emit(lambda creature: edit_entries.with_entry_moved(creature, at, step))
        self._go_to(at + step * (self._creature != before))

    def _remove(self) -> None:
        if self._at >= 0:
            self.revise.emit(lambda creature: edit_entries.with_entry_rewritten(creature, self._at, None, self._rules))

    def _add_spell(self) -> None:
        def add(creature: Creature) -> Creature:
            typed = {key: text for key, edit in self.numbers.items() if (text := edit.text().strip())}
            numbers = {key: whole(_NUMBERS[key], text, -20 * (key == "bonus"), 99) for key, text in typed.items()}
            creature = edit_entries.with_spell(creature, self.spell.text(), self._rules, **numbers)
            QTimer.singleShot(0, self.spell, self.spell.clear)  # after Enter, the completer writes its choice again
            return creature

        if self.spell.text().strip():
            self.revise.emit(add)
            self.list.scrollToBottom()
        self.spell.setFocus()
