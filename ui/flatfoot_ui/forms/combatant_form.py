"""A form for a combatant's facts, made from the table of fields. It shows what the rules in force use."""

from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QLineEdit, QSizePolicy, QWidget

from flatfoot.bestiary.spell_use import spell_of
from flatfoot.exchange.editing.attack_lines import complete_attack_line, refusal_with_advice
from flatfoot.fight.facts import parse_values
from flatfoot.fight.facts.field_table import FIELDS
from flatfoot.fight.facts.set_facts import Facts, with_facts
from flatfoot.fight.facts.spell_lines import line_of_spell
from flatfoot.rules.armor.sheet_ac import sheet_ac
from flatfoot.rules.classes.sheet import as_stated
from flatfoot.rules.combat.spell_dc import spell_dc
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot_ui.forms.attack_completion import AttackCompletion
from flatfoot_ui.forms.feature_list import FeatureList
from flatfoot_ui.forms.form_inputs import FormDraft, Input, show_text, text_of
from flatfoot_ui.forms.form_plan import (
    ABOUT,
    ABOUT_LISTS,
    BASICS,
    DERIVING,
    LISTS,
    MORE,
    SPELLS,
    USUAL,
    applies,
    caption,
    choices,
    hint,
    is_idle,
    next_hint,
)
from flatfoot_ui.widgets.basics import column, field, holder, label, row, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown


class CombatantForm(QWidget):
    edited = Signal()  # a field was left or chosen, with `facts()` not empty
    entered = Signal()  # Enter was pressed
    refused = Signal(str)  # why a feature cannot be added or changed, or "" once one has been

    def __init__(
        self, who: Combatant, rules: RuleSet, without: tuple[str, ...] = (), first: dict[str, int] = BASICS
    ) -> None:
        super().__init__()
        self.inputs: dict[str, Input] = {}
        self.lists: dict[str, list[QLineEdit]] = {key: [] for key in LISTS}
        self.rules, self._without, self._who = rules, without, replace(who, creature=as_stated(who.creature))
        self._shown: dict[str, str] = {}
        self._rows = {key: column(gap=4) for key in LISTS}
        hired = {"retainer": 2} if first is BASICS else {}
        basics = self._grid(first | hired | dict.fromkeys(ABILITIES, 1))
        self._basics = list(self.inputs.values())
        self._more, self._toggle = QWidget(), Button("More details", self.unfold, look="quiet", icon="chevron-down")
        self._more.hide()
        title = "Weapons and spells"
        attacks = () if "attack" in without else (_section(title), self._rows["attack"], self._grid(SPELLS))
        self._spells = [widget for widget in self.inputs.values() if widget not in self._basics]
        extras = (_section("Optional extra damage"), self._rows["extra"])
        self.features = FeatureList(rules.game)
        self.features.changed.connect(self._note_edit)
        self._features = holder(column(_section("Features"), self.features, gap=6))
        if not rules.game.has_class_features:
            self._features.hide()
        self.setLayout(column(basics, *attacks, *extras, self._features, self._toggle, self._more, None, gap=6))
        self.show_facts(who)

    def unfold(self) -> None:
        if self._more.layout():
            return
        layout = column(gap=6)
        for title, spans in MORE.items():
            if (grid := self._grid(spans)).count():
                layout.addLayout(_section(title))
                layout.addLayout(grid)
        self._more.setLayout(layout)
        self._more.show()
        self._toggle.hide()
        self._show_inputs([key for key in self.inputs if key not in self._shown])
        self._chain()

    def go_to(self, key: str) -> QWidget:
        if key not in self.inputs:
            self.unfold()
        target = self.inputs.get(key, self.inputs["name"])
        target.setFocus()
        return target

    def show_facts(self, who: Combatant) -> None:
        self._who = replace(who, creature=as_stated(who.creature))
        self.features.start_from(self._who.creature)
        self._show_inputs(list(self.inputs))
        for key, known in self._listed().items():
            edits, texts = self.lists[key], [*known, ""]
            while len(edits) < len(texts):
                self._add_line(key)
            for n, edit in enumerate(edits):
                edit.setText(texts[n] if n < len(texts) else "")
                edit.setCursorPosition(0)
                edit.setVisible(n < len(texts))
        self._show_derived(self._who)

    def follow(self, who: Combatant) -> None:
        """Show the combatant again if it has changed, and otherwise leave what is half typed."""
        who = replace(who, creature=as_stated(who.creature))
        if who.creature != self._who.creature or any(self._read(who, key) != self._shown[key] for key in self.inputs):
            self.show_facts(who)

    def draft(self) -> FormDraft:
        typed = {key: [edit.text() for edit in edits if edit.text()] for key, edits in self.lists.items()}
        lists = {key: [text for text in typed[key] if text not in known] for key, known in self._listed().items()}
        return FormDraft(self._changed(), lists, bool(self._more.layout()), self.features.facts)

    def take_over(self, draft: FormDraft) -> None:
        if draft.unfolded:
            self.unfold()
        for key in draft.texts.keys() & self.inputs.keys():
            show_text(self.inputs[key], draft.texts[key])
        for key, texts in draft.lists.items():
            for text in texts:
                self.lists[key][-1].setText(text)
                self._grow(key)
        self.features.start_from(self._who.creature, draft.features)
        self._preview()

    def advised(self, refusal: str) -> str:
        attacks = [edit.text().strip() for edit in self.lists["attack"] if edit.text().strip()]
        return refusal and refusal_with_advice(refusal, attacks, self._who.creature, self.rules)

    def facts(self) -> Facts:
        """Return the fields whose text differs from the combatant that is shown."""
        changed = self._changed().items()
        facts = [(key, text or ("off" if FIELDS[key].kind == "switch" else "auto")) for key, text in changed]
        for key, known in self._listed().items():
            typed = [edit.text().strip() for edit in self.lists[key] if edit.text().strip()]
            kept = {
                name for name in known.values() for text in typed if f"{text.lower()} ".startswith(f"{name.lower()} ")
            }
            facts += [("forget", name) for name in dict.fromkeys(known.values()) if name not in kept]
            facts += [(key, text) for text in typed if text not in known]
        return (*facts, *self.features.facts)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not self.features.isAncestorOf(self.window().focusWidget()):  # there, it adds or changes a feature
                self.entered.emit()
        else:
            super().keyPressEvent(event)

    def _changed(self) -> dict[str, str]:
        return {key: text for key, widget in self.inputs.items() if (text := text_of(widget)) != self._shown[key]}

    def _listed(self) -> dict[str, dict[str, str]]:
        creature = self._who.creature
        attacks = {parse_values.attack_text(a): a.name for a in creature.attacks if a.kind != "spell"}
        own_spells = (a for a in creature.actions if a.kind == "spell" and not spell_of(a, creature.source))
        listed = {
            "attack": attacks | {line: spell.name for spell in own_spells if (line := line_of_spell(spell))},
            "extra": {parse_values.extra_text(rider): rider.label for rider in creature.extras},
        }
        return {key: known for key, known in listed.items() if key not in self._without}

    def _grow(self, key: str) -> None:
        """Keep an empty line at the end of the list."""
        edits = self.lists[key]
        if all(edit.text() for edit in edits if not edit.isHidden()):
            (next((edit for edit in edits if edit.isHidden()), None) or self._add_line(key)).show()
            self._chain()

    def _add_line(self, key: str) -> QLineEdit:
        edit = field(key.capitalize(), (next_hint if self.lists[key] else hint)(key, self.rules))
        edit.setToolTip(tip(*ABOUT_LISTS[key]))
        if key == "attack":
            AttackCompletion(edit, lambda text: complete_attack_line(text, self._who.creature, self.rules))
        self._connect(edit)
        edit.textEdited.connect(lambda: self._grow(key))
        self._rows[key].addWidget(edit)
        self.lists[key].append(edit)
        return edit

    def _chain(self) -> None:
        basics = self._basics
        more = [widget for widget in self.inputs.values() if widget not in (*basics, *self._spells)]
        lists = [*self.lists["attack"], *self._spells, *self.lists["extra"]]
        order = [*basics, *lists, *self.features.controls, self._toggle, *more]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _read(self, who: Combatant, key: str) -> str:
        if key == "ac" and who.creature.ac is not None:
            who = replace(who, creature=replace(who.creature, ac=sheet_ac(who.creature, self.rules)))
        return FIELDS[key].read(who, self.rules) or USUAL.get(key, "")

    def _show_inputs(self, keys: list[str]) -> None:
        for key in keys:
            self._shown[key] = self._read(self._who, key)
            show_text(self.inputs[key], self._shown[key])

    def _grid(self, spans: dict[str, int]) -> QGridLayout:
        grid, line, at = QGridLayout(), 0, 0
        grid.setSpacing(6)
        for key, span in spans.items():
            if key in self.inputs or key in self._without or not applies(key, self.rules):
                continue
            if is_idle(key, self.rules) and self._read(self._who, key) in ("", "0"):
                continue
            if at + span > 6 or key == ABILITIES[0]:
                line, at = line + 1, 0
            name = caption(key, self.rules)
            widget = self.inputs[key] = self._input(key, name)
            widget.setToolTip(tip(ABOUT.get(key, "")))
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            cell = column(widget) if isinstance(widget, QCheckBox) else column(label(name, "dim"), widget, gap=2)
            grid.addLayout(cell, line, at, 1, span)
            at += span
        for n in range(6):
            grid.setColumnStretch(n, 1)
        return grid

    def _input(self, key: str, name: str) -> Input:
        known = FIELDS[key]
        if known.kind == "switch":
            box = QCheckBox(name)
            box.clicked.connect(self._note_edit)
            return box
        if not known.choices:
            edit = field(name, hint(key, self.rules))
            self._connect(edit)
            return edit
        choice = DropDown(name, choices(key, self.rules))
        choice.activated.connect(self._note_edit)
        if key in ("armor", "class"):
            typed = choice.accept_typing(hint(key, self.rules))
            self._connect(typed)
            typed.returnPressed.connect(self.entered)  # the field keeps an Enter that accepts its completion
        return choice

    def _connect(self, edit: QLineEdit) -> None:
        edit.editingFinished.connect(self._note_edit)

    def _note_edit(self) -> None:
        if self.facts():
            self.edited.emit()
        self._preview()

    def _preview(self) -> None:
        """Show what the facts that are not stored yet would derive. One that is refused leaves the list as it is."""
        try:
            who = with_facts(self._who, tuple(fact for fact in self.facts() if fact[0] in DERIVING), self.rules)
        except Refusal as refusal:
            if self.features.facts:
                self.refused.emit(str(refusal))
            return
        if self.features.typed.text():
            self.features.keep_typed()
            self.refused.emit("")
        self._show_derived(who)

    def _show_derived(self, who: Combatant) -> None:
        if self.rules.game.has_class_features:
            self.features.show_features(who.creature)
        if isinstance(edit := self.inputs.get("spell-dc"), QLineEdit):
            edit.setPlaceholderText(str(spell_dc(replace(who.creature, spell_dc=None), self.rules.game) or ""))
        self._chain()


def _section(title: str) -> QLayout:
    return row(label(title, "caption"), margins=(0, 6, 0, 0))
