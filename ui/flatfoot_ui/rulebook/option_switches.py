"""Every option of a rule set, each with its sentence and source. Only those that apply are shown."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QGridLayout, QLabel, QWidget

from flatfoot.fight.state import Fight
from flatfoot.forecast.wear_pace import pace_assumptions, pace_sentence, party_paces
from flatfoot.rules.armor.systems.registry import SYSTEMS
from flatfoot.rules.rule_options import applies, bounds, choices, offered, options, value_in_force, value_text
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.rulebook.rule_sentences import TABLES, choice_name, sentence, sentences, table_keys, table_of
from flatfoot_ui.rulebook.weapon_table import WeaponTable
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, frame, holder, label, row, tip
from flatfoot_ui.widgets.controls import Dial
from flatfoot_ui.widgets.drop_down import DropDown

_WEAR = ("wear", "wear-trigger", "wear-crit", *table_keys("limit"))
_PREP = ("difficulty",)
_OWNED = {key for system in SYSTEMS.values() for key in system.options}
_CONTROL_WIDTH = 236
_SIDE_BY_SIDE = 540  # with less, a control goes under its sentence
_USUAL_NUMBERS = [str(n) for n in range(11)]  # offered where an option takes a word or a number


class OptionMeaning(QLabel):
    """An option's sentence. It keeps the room of its longest one, so that a change moves no row below it."""

    def __init__(self, possible: list[str]) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._possible = possible
        self.setProperty("role", "dim")
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def heightForWidth(self, width: int) -> int:
        metrics, wraps = self.fontMetrics(), Qt.TextFlag.TextWordWrap
        return max(metrics.boundingRect(0, 0, width, 0, wraps, text).height() for text in self._possible)


class OptionSwitches(QWidget):
    edited = Signal(str, str)  # a key, and its value as it is typed

    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[str, QWidget] = {}
        self._rows: dict[str, tuple[QWidget, LineLabel, QLabel]] = {}  # a table is under its first key
        self._sized: list[tuple[QWidget, QBoxLayout]] = []
        self._showing = False
        self._captions: list[tuple[QWidget, list[str]]] = []
        self.pace = label(wrap=True)
        self._pace_row = frame("above", column(self.pace, margins=(0, 7, 0, 8)))
        sections = {
            "Game and armor": ["game", "system", *(key for key in options() if key in _OWNED)],
            "Turns and hits": [key for key in options() if key not in ("game", "system", *_OWNED, *_WEAR, *_PREP)],
            "Wear": list(_WEAR),
            "Preparing encounters": list(_PREP),
        }
        layout = column(gap=0)
        for title, keys in sections.items():
            caption = holder(row(label(title, "caption"), margins=(0, 12, 0, 6)))
            self._captions.append((caption, keys))
            layout.addWidget(caption)
            for key in keys:
                if key not in self.controls:
                    layout.addWidget(self._row(key))
            if "wear" in keys:
                layout.addWidget(self._pace_row)
        layout.addStretch(1)
        self.setLayout(layout)
        theme.changed.connect(self._fit)
        self._fit()
        self._chain()

    def show_rules(self, rules: RuleSet, in_force: RuleSet) -> None:
        self._showing = True
        for key, control in self.controls.items():
            text = value_in_force(rules, key)
            if isinstance(control, QCheckBox):
                control.setChecked(text == "on")
                control.setText(text.capitalize())
            elif isinstance(control, DropDown):
                if not bounds(key) and control.count() != len(offered(key, rules)):
                    control.clear()
                    for value in offered(key, rules):
                        control.addItem(choice_name(key, value), value)
                if control.findData(text) < 0:
                    control.addItem(text, text)
                control.setCurrentIndex(control.findData(text))
            elif isinstance(control, WeaponTable):
                control.show_table(rules.good_against, rules.weapons)
            elif isinstance(control, Dial) and control.value() != int(text):
                control.setValue(int(text))
        for key, (line, title, meaning) in self._rows.items():
            table = table_of(key)
            keys = table_keys(table) if table else [key]
            name, said = TABLES[table] if table else (options()[key].title, sentence(key, rules))
            changed = any(value_text(rules, each) != value_text(in_force, each) for each in keys)
            sources = "; ".join(dict.fromkeys(options()[each].source for each in keys))
            title.show_line(
                (("strong", name), ("heading", "  changed" if changed else ""), ("dim em", f"  ·  {sources}"))
            )
            meaning.setText(said)
            line.setVisible(applies(key, rules))
            for each in keys:
                self.controls[each].setAccessibleDescription(said)
        for caption, keys in self._captions:
            caption.setVisible(any(applies(key, rules) for key in keys))
        self._showing = False

    def show_pace(self, fight: Fight, rules: RuleSet) -> None:
        self._pace_row.setVisible(rules.wear)
        if rules.wear:
            self.pace.setText(pace_sentence(party_paces(fight, rules)))
            self.pace.setToolTip(tip(pace_assumptions(fight, rules)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _row(self, key: str) -> QWidget:
        title, meaning = (
            LineLabel(14, "book"),
            OptionMeaning([TABLES[table_of(key)][1]] if table_of(key) else sentences(key)),
        )
        control = self._table(table_of(key)) if table_of(key) else self._control(key)
        layout = row(margins=(0, 7, 0, 8))
        self._sized.append((control, layout))
        layout.addLayout(column(title, meaning, None, gap=1), 1)
        layout.addWidget(control, 0, Qt.AlignmentFlag.AlignVCenter)
        self._rows[key] = frame("above", layout), title, meaning
        return self._rows[key][0]

    def _table(self, table: str) -> QWidget:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(4)
        grid.setVerticalSpacing(2)
        for n, key in enumerate(table_keys(table)):
            grid.addWidget(label(key.partition("-")[2], "dim"), 0, n, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(self._control(key), 1, n)
            grid.setColumnStretch(n, 1)
        return frame("", grid)

    def _control(self, key: str) -> QWidget:
        control: QCheckBox | DropDown | Dial | WeaponTable
        if key == "crit-range":
            control = DropDown(key)
            for face in range(20, 14, -1):
                control.addItem(choice_name(key, str(face)), str(face))
            control.currentIndexChanged.connect(partial(self._note, key))
        elif bounds(key) and not choices(key):
            control = Dial(*bounds(key) or (0, 0))
            control.valueChanged.connect(partial(self._note, key))
        elif choices(key) == ("on", "off"):
            control = QCheckBox()
            control.toggled.connect(partial(self._note, key))
        elif choices(key):
            control = DropDown(key)
            for value in (*choices(key), *(_USUAL_NUMBERS if bounds(key) else ())):
                control.addItem(choice_name(key, value), value)
            control.currentIndexChanged.connect(partial(self._note, key))
        else:
            control = WeaponTable()
            control.edited.connect(partial(self._note, key))
            control.rebuilt.connect(self._chain)
        control.setAccessibleName(options()[key].title)
        self.controls[key] = control
        return control

    def _note(self, key: str, value: object) -> None:
        control = self.controls[key]
        if isinstance(control, DropDown):
            value = control.currentData()
        if not self._showing:
            self.edited.emit(key, str(value))

    def _chain(self) -> None:
        groups = (c.controls if isinstance(c, WeaponTable) else [c] for c in self.controls.values())
        for first, second in pairwise(control for group in groups for control in group):
            QWidget.setTabOrder(first, second)

    def _fit(self) -> None:
        wide = self.width() >= theme.px(_SIDE_BY_SIDE)
        for control, layout in self._sized:
            beside = wide or isinstance(control, QCheckBox)
            tick = theme.width("Off", 14) + theme.px(32)
            control.setFixedWidth(tick if beside and not wide else theme.px(_CONTROL_WIDTH))
            layout.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)
            layout.setSpacing(16 if beside else 5)
