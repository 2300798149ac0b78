"""The rule editor. It holds a draft, which touches the fight only when the GM puts it to use."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from flatfoot.fight.change_rules import SetRules
from flatfoot.fight.command import Command, StoreRecords, Together
from flatfoot.library.shelves import RULE_SETS
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.rule_options import name_of, presets, with_option
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.rulebook.option_switches import OptionSwitches
from flatfoot_ui.rulebook.own.own_rules_page import OwnRulesPage
from flatfoot_ui.rulebook.worked_example import WorkedExample
from flatfoot_ui.shell.file_dialogs import chooser
from flatfoot_ui.shell.save_file import last_folder, save
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, field, frame, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import UndoPass
from flatfoot_ui.widgets.drop_down import DropDown

_FILES = "Rule sets (*.toml);;All files (*)"
_LONGEST_NAME = 60


class RuleEditor(ToolWindow):
    lasting = True  # so that Esc loses no draft

    def __init__(self, window: WindowContext) -> None:
        super().__init__(window, "rules", 1230, 690)
        session = self.session
        self.rules = self._in_force = session.rules
        self.setWindowTitle("Rules – Flatfoot")
        self.start = DropDown("Start from")
        self.start.setMinimumContentsLength(26)
        self.start.setPlaceholderText("Changed rules")
        self.switches, self.example = OptionSwitches(), WorkedExample(session)
        self.own, self._pages = OwnRulesPage(window), QStackedWidget()
        self.tabs = [
            Button(title, partial(self.show_page, n), look="tab", checkable=True)
            for n, title in enumerate(("Options", "Your own rules"))
        ]
        self.name = field("Name of the rule set", "Name these rules")
        self.name.setMaxLength(_LONGEST_NAME)
        UndoPass(self.name)
        self.keep = Button("Save by name", self._keep)
        self.forget = Button("Delete", self._forget, name="Delete the saved rule set of this name")
        self.use = Button("Use these rules", self._use, look="primary", key="Ctrl+Enter")
        self.note = label("", "dim", wrap=True)
        files = Button("Import…", self._import), Button("Export…", self._export)
        top = row(*self.tabs, None, label("Start from", "dim"), self.start, *files, margins=(8, 2, 16, 2))
        self._side = frame(
            "side", column(scrolling(column(self.example, margins=(15, 12, 12, 8))), margins=(1, 0, 0, 0))
        )
        self._pages.addWidget(scrolling(column(self.switches, margins=(16, 0, 12, 8))))
        self._pages.addWidget(self.own)
        middle = row(self._pages, self._side, gap=0)
        saving = row(self.name, self.keep, self.forget, None, Button("Close", self.close, key="Esc"), self.use)
        saving.setStretch(0, 9)
        bottom = frame("above", column(self.note, self.error, saving, margins=(16, 9, 16, 9)))
        self.setLayout(column(frame("bar", top), middle, bottom, gap=0))
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(keys, self).activated.connect(self.use.click)
        self.start.textActivated.connect(self._start_from)
        self.switches.edited.connect(self._set)
        self.own.edited.connect(self._show)
        self.name.textChanged.connect(self._offer_saving)
        self.name.returnPressed.connect(self._keep)
        session.changed.connect(self._follow)
        theme.changed.connect(self._fit)
        self._fit()
        self._say("")
        self.tabs[0].setChecked(True)
        self.start.setFocus()

    def show_page(self, number: int) -> None:
        """Turn to the options or to the GM's own rules. A form that is refused stays open."""
        number = number if self.own.finish() else 1
        self._pages.setCurrentIndex(number)
        for n, tab in enumerate(self.tabs):
            tab.setChecked(n == number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.own.form:
            self.own.cancel()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _named(self) -> dict[str, RuleSet]:
        saved = dict(sorted(self.session.library.all(RULE_SETS).items()))
        named = {preset.label: preset.rules.with_own_of(self.rules) for preset in presets().values()} | saved
        return named if self.session.rules in named.values() else {"The rules in force": self.session.rules} | named

    def _follow(self) -> None:
        """Show the draft again. One with no changes of its own follows the rules in force."""
        if self.isVisible():
            untouched, self._in_force = self.rules == self._in_force and not self.own.form, self.session.rules
            if untouched:
                self._name_saved_rules()
            self._show(self._in_force if untouched else self.rules)

    def _name_saved_rules(self) -> None:
        """Fill in the saved name of the rules in force, and take out that of any other saved rule set."""
        saved, typed = self.session.library.all(RULE_SETS), self.name.text().strip()
        if not typed or saved.get(typed, self._in_force) != self._in_force:
            self.name.setText(next((name for name, rules in saved.items() if rules == self._in_force), ""))

    def _show(self, rules: RuleSet) -> None:
        self.rules = rules
        named, chosen = self._named(), self.start.currentText()
        self.start.clear()
        self.start.addItems(list(named))
        likely = (self.name.text().strip(), chosen, name_of(rules, self.session.library.all(RULE_SETS)), *named)
        self.start.setCurrentIndex(next((list(named).index(n) for n in likely if named.get(n) == rules), -1))
        self.switches.show_rules(rules, self._in_force)
        self.switches.show_pace(self.session.fight, rules)
        self.own.show_rules(rules)
        self.example.show_rules(rules, self.own.picked)
        self._offer_saving()

    def _start_from(self, name: str) -> None:
        self.own.cancel()
        self.name.setText(name if name in self.session.library.all(RULE_SETS) else "")
        self._say(next((preset.sentence for preset in presets().values() if preset.label == name), ""))
        self._show(self._named()[name])

    def _set(self, key: str, text: str) -> None:
        self._say("")
        self._show(with_option(self.rules, key, text))

    def _use(self) -> None:
        """Put the draft in force, and save it under the name in the field, if there is one."""
        if not self._is_written():
            return
        typed, name = self.name.text().strip(), self.start.currentText() if self.start.currentIndex() >= 0 else ""
        command: Command = SetRules(self.rules, name)
        if self._use_saves():
            command = Together((SetRules(self.rules, typed), self._saving(typed)))
        self._say("", refusal := self.session.attempt(command))
        if not refusal:
            self.close()
            self.session.told.emit("These rules are in force. Undo takes them back.", False)

    def _is_written(self) -> bool:
        """Close the form of a rule of the GM's, or say that it is not finished."""
        if not self.own.finish():
            self._say("", "Finish the rule that you are writing first, or cancel it.")
        return not self.own.form

    def _use_saves(self) -> bool:
        typed = self.name.text().strip()
        return bool(typed) and not _is_preset(typed) and self.session.library.all(RULE_SETS).get(typed) != self.rules

    def _saving(self, name: str) -> StoreRecords:
        return StoreRecords(f"saving of {name}", {(RULE_SETS.kind, name): self.rules})

    def _offer_saving(self) -> None:
        saved = self.session.library.all(RULE_SETS).get(self.name.text().strip())
        self.keep.setEnabled(saved != self.rules)
        self.keep.setText("Save by name" if saved is None else "Saved" if saved == self.rules else "Replace")
        self.forget.setEnabled(saved is not None)
        self.use.setText("Save and use" if self._use_saves() else "Use these rules")
        self.use.setEnabled(self._use_saves() or self.rules != self._in_force)

    def _keep(self) -> None:
        name = self.name.text().strip()
        if not self._is_written():
            return
        if not name:
            self._say("", "Give these rules a name first.")
            self.name.setFocus()
        elif _is_preset(name):
            self._say("", f"{quoted(name)} is the name of a preset. Choose another.")
        elif self.keep.isEnabled():
            refusal = self.session.attempt(self._saving(name))
            self._say(f"{quoted(name)} is saved, and is in the Rules menu.", refusal)

    def _forget(self) -> None:
        name = self.name.text().strip()
        refusal = self.session.attempt(StoreRecords(f"deletion of {name}", {(RULE_SETS.kind, name): None}))
        self._say(f"{quoted(name)} is deleted. {key_name('Ctrl+Z')} brings it back.", refusal)

    def _import(self) -> None:
        from flatfoot.exchange.rule_files import read_rules

        if chosen := chooser().getOpenFileName(self, "Import a rule set", str(last_folder(self.main)), _FILES)[0]:
            try:
                rules = read_rules(Path(chosen))
            except Refusal as refusal:
                self._say("", f"{refusal} Nothing was changed.")
                return
            self.own.cancel()
            self.name.setText(Path(chosen).stem)
            self._show(rules)
            self._say(f"Read {Path(chosen).name}. Look it over, then use it or save it.")

    def _export(self) -> None:
        from flatfoot.exchange.rule_files import to_toml

        name, writers = self.name.text().strip() or "Rules", {".toml": lambda: to_toml(self.rules)}
        save(self.main, "Export these rules", name, writers, lambda said, refused: self._say(said, said * refused))

    def _say(self, note: str, refusal: str = "") -> None:
        self.name.setModified(False)  # so that Ctrl+Z does what the note promises, instead of undoing the typing
        for line, text in ((self.note, "" if refusal else note), (self.error, refusal)):
            line.setText(text)
            line.setMinimumWidth(1)  # a long path must not widen the window
            line.setVisible(bool(text))

    def _fit(self) -> None:
        self._side.setFixedWidth(min(theme.px(400), max(theme.px(350), self.width() * 2 // 5)))
        self.name.setMaximumWidth(theme.px(220))


def _is_preset(name: str) -> bool:
    return any(
        name.casefold() in (key, preset.title.casefold(), preset.label.casefold()) for key, preset in presets().items()
    )


def show_rule_editor(window: WindowContext, *, own_rules: bool = False) -> None:
    editor = window.tool_windows.get("rules")
    editor = editor if isinstance(editor, RuleEditor) else RuleEditor(window)
    editor.bring_up(editor.focusWidget() or editor.start)
    if own_rules:
        editor.show_page(1)
        editor.tabs[1].setFocus()
