"""The rule editor's page of the GM's own rules: a list with examples, or the form of one of them."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QStackedLayout, QWidget

from flatfoot.rules.creatures.gear import Armor, Weapon
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.own_rules.checks import check_rule_set, idle_reason
from flatfoot.rules.own_rules.examples import examples
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.own_items import OwnItem, example_items, items_of, with_free_name, with_item
from flatfoot_ui.rulebook.own.item_forms import ItemForm, RulesForm, form_for
from flatfoot_ui.rulebook.own.rule_window import write_combatant_rule
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import ErrorLabel, LineLabel, column, holder, label, literal, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Offer, offering
from flatfoot_ui.widgets.flow_layout import FlowLayout

_TABLES = {"On a critical hit": "Crit table", "On a natural 1": "Fumble table", "On dropping to 0": "Lingering injury"}
_WIDER_CRITS = 19
_MOST_LISTED = 24
_NOBODY = "Add the creature to the fight, or open it in the creature editor and click Write a rule."


class OwnRulesPage(QWidget):
    """Each change that can be played goes into the editor's draft at once, so that the example follows it."""

    edited = Signal(object)  # the rule set with the change

    def __init__(self, window: WindowContext) -> None:
        super().__init__()
        self._window = window
        self.rules = RuleSet()
        self.form: ItemForm | None = None
        self.picked: OwnItem | None = None  # for the example to show
        self._opened: OwnItem | None = None  # as it was, if it was in the set
        self._rows: dict[object, tuple[OwnItem, QWidget]] = {}
        self._none = label("None of your own yet.", "dim")
        self.error, self._own = ErrorLabel(), column(gap=0)
        self.switches: dict[str, QCheckBox] = {}
        self._adders = (
            Button("Rule", self._add_rule, icon="plus", name="Write a rule"),
            offering(Button("Table", icon="plus", name="Write a table to roll on"), self._tables),
            self._adder("Armor", OwnItem("my armor", Armor("medium", 4, 50, metal=True))),
            self._adder("Weapon", OwnItem("my weapon", Weapon("1d8", "slashing"))),
            self._adder("Free text", OwnItem("My rule", NamedRules("My rule"))),
            offering(Button("For one creature", icon="plus", name="Write a rule for one creature"), self._creatures),
        )
        crits = self._switch("Crits on 19", "A d20 that shows 19 is a critical hit too.", self._widen_crits)
        others = (
            self._switch(own.title, own.sentence(self.rules), partial(self._turn, own)) for own in example_items()
        )
        layout = column(
            holder(FlowLayout(*self._adders)),
            self.error,
            label("Examples to switch on", "caption"),
            column(crits, *others, gap=5),
            label("In these rules", "caption"),
            self._none,
            self._own,
            None,
            margins=(16, 12, 12, 8),
            gap=10,
        )
        self._list, self._pages = scrolling(layout), QStackedLayout()
        self._pages.addWidget(self._list)
        self.setLayout(self._pages)

    def show_rules(self, rules: RuleSet) -> None:
        self.rules, own = rules, items_of(rules)
        if self.picked not in own and not self.form:
            self.picked = None
        self.switches["Crits on 19"].setChecked(rules.crit_range == _WIDER_CRITS)
        self.switches["Crits on 19"].setEnabled(rules.crit != "none")
        for example in example_items():
            self.switches[example.title].setChecked(any(one.is_named_as(example) for one in own))
        if not self.form:
            self._list_items(own)

    def _list_items(self, own: list[OwnItem]) -> None:
        """Build only the rows that have changed, since there may be hundreds."""
        settings = self.rules.game_key, self.rules.crit, self.rules.descending
        wanted = {(type(one.item), one.name, settings): one for one in own}
        if list(wanted.items()) == [(key, one) for key, (one, _) in self._rows.items()]:
            return
        old, self._rows = self._rows, {}
        for at, (key, one) in enumerate(wanted.items()):
            self._rows[key] = old.pop(key) if key in old and old[key][0] == one else (one, self._row(one))
            if self._own.indexOf(line := self._rows[key][1]) != at:
                self._own.removeWidget(line)
                self._own.insertWidget(at, line)
        for _, line in old.values():
            self._own.removeWidget(line)
            line.hide()
            line.deleteLater()
        self._none.setVisible(not own)
        chain(self._pages)

    def write(self, own: OwnItem, *, is_new: bool, first: str = "") -> None:
        """Open an item's form. With a `first` moment, it starts with a blank rule."""
        own = with_free_name(own, self.rules) if is_new else own
        self._opened = self.picked = None if is_new else own
        form = self.form = form_for(own, self.rules)
        if first and isinstance(form, RulesForm) and isinstance(own.item, NamedRules):
            form.start_from(own.item, first)
        form.head.addWidget(Button("Cancel", self.cancel, key="Esc", name="Leave this as it was"))
        form.head.addWidget(Button("Done", self.finish, look="primary"))
        self._pages.addWidget(form)
        self._pages.setCurrentWidget(form)
        chain(self._pages)
        form.edited.connect(self._follow_form)
        self._follow_form()
        form.name.setFocus()
        form.name.selectAll()

    def finish(self) -> bool:
        """Close the form, unless what it holds is refused. Return whether none is open now."""
        if self.form:
            self.form.settle()
            if not self.form.item:
                return False
            self._close_form(self.rules)
        return True

    def cancel(self) -> None:
        if self.form:
            self._close_form(self._as_opened())

    def _as_opened(self) -> RuleSet:
        """Take what the form has written out of the draft."""
        rules, self.picked = with_item(self.rules, self.picked, self._opened), self._opened
        return rules

    def _close_form(self, rules: RuleSet) -> None:
        assert self.form
        form, self.form = self.form, None
        self._pages.setCurrentWidget(self._list)
        self._adders[0].setFocus()
        self._pages.removeWidget(form)
        form.hide()
        form.deleteLater()
        self.edited.emit(rules)

    def _follow_form(self) -> None:
        if self.form and self.form.item and (refusal := self._put(self.picked, self.form.item)):
            self.form.refuse(refusal)
        if self.form and not self.form.item:  # or the example would show an earlier state of the rule
            self.edited.emit(self._as_opened())

    def _put(self, old: OwnItem | None, new: OwnItem | None) -> str:
        """Put one item in the place of another. Return the refusal, if there is one."""
        try:
            rules = with_item(self.rules, old, new)
            check_rule_set(rules, self.rules)
        except Refusal as refusal:
            return str(refusal)
        self.picked = new
        self.edited.emit(rules)
        return ""

    def _adder(self, text: str, blank: OwnItem) -> Button:
        return Button(text, partial(self.write, blank, is_new=True), icon="plus", name=f"Add: {text.lower()}")

    def _add_rule(self) -> None:
        self.write(OwnItem("My rule", NamedRules("My rule")), is_new=True, first="attack")

    def _tables(self) -> list[Offer]:
        named = {one.name: OwnItem(one.name, one) for one in examples().everyone}
        return [(title, partial(self.write, named[name], is_new=True)) for title, name in _TABLES.items()]

    def _creatures(self) -> list[Offer]:
        living = (who for who in self._window.session.fight.combatants.values() if who.state != "dead")
        listed = sorted(living, key=lambda who: (who.friendly, -(who.creature.hp or 0)))[:_MOST_LISTED]
        if not listed:
            return [("Nobody is in the fight yet", partial(self.error.say, _NOBODY))]
        return [(who.name, partial(write_combatant_rule, self._window, who.id)) for who in listed]

    def _switch(self, title: str, sentence: str, turn: Callable[[bool], None]) -> QWidget:
        box = self.switches[title] = QCheckBox(literal(title))
        box.setAccessibleDescription(sentence)
        box.clicked.connect(lambda: turn(box.isChecked()))
        words = LineLabel()
        words.show_line((("", sentence),))
        box.setMinimumWidth(theme.px(150))
        return holder(row(box, words))

    def _widen_crits(self, is_on: bool) -> None:
        self.edited.emit(replace(self.rules, crit_range=_WIDER_CRITS if is_on else 20))

    def _turn(self, example: OwnItem, is_on: bool) -> None:
        """Switch an example on or off. One that the GM has changed is removed only from the list."""
        present = next((one for one in items_of(self.rules) if one.is_named_as(example)), None)
        if present and present != example:
            self.error.say(f"You have changed {example.title}. Remove it from the list below, if you mean to.")
        else:
            self.error.say(self._put(present, example if is_on else None))
        self.show_rules(self.rules)

    def _remove(self, own: OwnItem) -> None:
        self._adders[0].setFocus()
        self.error.say(self._put(own, None))

    def _row(self, own: OwnItem) -> QWidget:
        words = column(label(own.title, "heading", wrap=True), label(own.sentence(self.rules), "dim", wrap=True), gap=1)
        if isinstance(own.item, NamedRules) and (idle := idle_reason(own.item, self.rules)):
            words.addWidget(label(f"Some or all of it does nothing here. {idle}", "error", wrap=True))
        line = row(margins=(0, 7, 0, 8), gap=2)
        text = holder(words)
        text.setMinimumWidth(1)
        line.addWidget(text, 1)
        edit = Button("Edit", partial(self.write, own, is_new=False), look="chip", name=f"Edit {own.title}")
        remove = Button("", partial(self._remove, own), look="quiet", icon="trash", name=f"Remove {own.title}")
        for button in (edit, remove):
            line.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
        return holder(line)
