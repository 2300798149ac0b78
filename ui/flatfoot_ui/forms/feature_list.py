"""The form's list of features: what the class and level give, each with a switch and a number, and a field for more."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QCompleter, QWidget

from flatfoot.fight.facts.feature_lines import FeatureLine, feature_lines
from flatfoot.fight.facts.set_facts import Facts
from flatfoot.rules.classes.feature_files import choices_for
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, field, label, literal, row, tip
from flatfoot_ui.widgets.drop_down import DropDown

_NUMBER_WIDTHS = {"saves": 112, "slots": 112, "extra": 84}


class FeatureRow(QWidget):
    switched = Signal(str, str)  # a fact
    numbered = Signal(object, str)  # the line, and what was typed for its number

    def __init__(self, line: FeatureLine) -> None:
        super().__init__()
        self.line = line
        self.switch, self.remark = QCheckBox(literal(line.name)), LineLabel(11)
        self.caption, self.number = label("", "dim"), field(line.name)
        self.setLayout(row(self.switch, self.remark, self.caption, self.number, gap=6))
        self.setMinimumHeight(self.number.sizeHint().height())  # so that the rows are evenly spaced
        self.switch.clicked.connect(lambda on: self.switched.emit(*self.line.switch(on)))
        self.number.editingFinished.connect(self.commit)

    def show_line(self, line: FeatureLine) -> None:
        self.line, number = line, line.number
        self.switch.setChecked(line.on)
        share = "partly yours" if line.text else "yours"
        self.remark.show_line((("dim em", share),) if line.yours else (("", line.origin),))
        about = tip(f"{line.name} ({line.origin})", line.text, f"Yours to apply: {line.yours}" if line.yours else "")
        for widget in (self.switch, self.remark):
            widget.setToolTip(about)
        self.caption.setVisible(number is not None and number.field not in _NUMBER_WIDTHS)
        self.number.setVisible(bool(number))
        self.number.setEnabled(line.on)
        if number:
            self.caption.setText(number.caption)
            self.number.setAccessibleName(f"{line.name}: {number.caption}")
            self.number.setToolTip(tip(f"By the rules: {number.derived}. Type over it, or empty it to follow them."))
            self.number.setFixedWidth(theme.px(_NUMBER_WIDTHS.get(number.field, 44)))
            self.number.setPlaceholderText(number.derived)
            if not self.number.isModified():
                self.number.setText(number.stated)

    def commit(self) -> None:
        if self.line.number and self.number.isModified():
            self.number.setModified(False)
            self.numbered.emit(self.line, self.number.text().strip())


class FeatureList(QWidget):
    """Each change is a fact, which the form holds among its others until they are stored."""

    changed = Signal()

    def __init__(self, game: Edition) -> None:
        super().__init__()
        self.rows: dict[str, FeatureRow] = {}
        self._switches: Facts = ()
        self._numbers: dict[str, tuple[str, str]] = {}  # by line
        self._stated: set[str] = set()  # the lines whose numbers are stored
        self._game = game
        self._classes: tuple[str, ...] | None = None
        self._list = column(gap=2)
        self.choice = DropDown("Add a feature")
        self.typed = self.choice.accept_typing("Add a subclass, style, feat, species…")
        self._note = label("A class and a level bring their features.", "dim", wrap=True)
        self.setLayout(column(self._note, self._list, self.choice, gap=4))
        completer = self.choice.completer()
        assert completer
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.choice.activated.connect(self._add)
        self.typed.editingFinished.connect(self._add)

    @property
    def facts(self) -> Facts:
        typed = self.typed.text().strip()
        numbers = [fact for name, fact in self._numbers.items() if name in self.rows]
        return (*self._switches, *([("feature", typed)] if typed else []), *numbers)

    @property
    def controls(self) -> list[QWidget]:
        """Its controls, in the order of Tab."""
        return [*(widget for one in self.rows.values() for widget in (one.switch, one.number)), self.choice]

    def start_from(self, stored: Creature, facts: Facts = ()) -> None:
        """Drop every change, and take up these, which an earlier form was left with."""
        lines = feature_lines(stored, self._game)
        self._stated = {line.name for line in lines if line.number and line.number.stated}
        self._switches, self._numbers = facts, {}
        self.choice.setCurrentIndex(-1)

    def keep_typed(self) -> None:
        """Take the typed name, which has been found good, out of its field."""
        self._switches += (("feature", self.typed.text().strip()),)
        self.choice.setCurrentIndex(-1)

    def show_features(self, stated: Creature) -> None:
        """Show a creature's features. A row that stays keeps its widgets, and so the focus."""
        lines = {line.name: line for line in feature_lines(stated, self._game)}
        for name in self.rows.keys() - lines.keys():
            gone = self.rows.pop(name)
            if gone.isAncestorOf(self.window().focusWidget()):
                self.choice.setFocus()
            gone.hide()
            self._list.removeWidget(gone)
            gone.deleteLater()
        self.rows = {name: self.rows.get(name) or self._row(line) for name, line in lines.items()}
        for place, (name, one) in enumerate(self.rows.items()):
            if self._list.indexOf(one) != place:
                self._list.removeWidget(one)
                self._list.insertWidget(place, one)
            one.show_line(lines[name])
        self._note.setVisible(not lines)
        self._offer(tuple(stated.class_levels))

    def _row(self, line: FeatureLine) -> FeatureRow:
        made = FeatureRow(line)
        made.switched.connect(self._note_switch)
        made.numbered.connect(self._note_number)
        return made

    def _offer(self, classes: tuple[str, ...]) -> None:
        if classes != self._classes:
            self._classes, typed = classes, self.typed.text()
            self.choice.clear()
            for n, (name, kind) in enumerate(choices_for(classes, self._game).items()):
                self.choice.addItem(name)
                self.choice.setItemData(n, tip(kind.capitalize()), Qt.ItemDataRole.ToolTipRole)
            self.choice.setCurrentIndex(-1)
            self.typed.setText(typed)

    def _note_switch(self, key: str, text: str) -> None:
        self._switches += ((key, text),)
        self.changed.emit()

    def _note_number(self, line: FeatureLine, typed: str) -> None:
        """A number takes the place of an earlier one for its line. Emptying one that was never stored is no fact."""
        self._numbers[line.name] = line.change(typed)
        if not typed and line.name not in self._stated:
            del self._numbers[line.name]
        self.changed.emit()

    def _add(self) -> None:
        if self.typed.text().strip():
            self.changed.emit()
