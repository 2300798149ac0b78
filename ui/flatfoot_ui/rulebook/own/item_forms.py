"""The forms for what a GM writes: rules under one name, an armor and a weapon. Each reads its item back in words."""

from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QLayout, QPlainTextEdit, QWidget

from flatfoot.rules.creatures.gear import CATEGORIES, Armor, Weapon
from flatfoot.rules.editions import flip_ac
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.own_rules.checks import MAX_NAME, WEAPON_TRAITS, check_armor, check_named, check_weapon
from flatfoot.rules.own_rules.what_is_known import DAMAGE_TYPES, Holder
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.offers import Offers
from flatfoot.views.own_rules.own_items import Item, OwnItem
from flatfoot.views.own_rules.plain_sentences import EVERYONE, armor_sentence, named_sentences, weapon_sentence
from flatfoot.views.own_rules.rule_draft import draft_of, named_rules_of
from flatfoot_ui.keyboard.mac_keys import key_name
from flatfoot_ui.rulebook.own.rule_rows import blank_rule, rule_rows
from flatfoot_ui.rulebook.own.value_controls import USUAL_DICE, Editing, choice, dice, number
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import ErrorLabel, column, empty, field, frame, holder, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.controls import Stepper
from flatfoot_ui.widgets.flow_layout import FlowLayout


class RuleHolder(Struct, frozen=True):
    """Whose rule is being written, and what its sentences call them."""

    kind: Holder = "everyone"
    name: str = EVERYONE


class ItemForm(QWidget):
    """A name, a body that scrolls, and under it the item in words or the reason why it cannot be played."""

    edited = Signal()

    def __init__(self, name: str, rules: RuleSet) -> None:
        super().__init__()
        self.rules = rules
        self.item: OwnItem | None = None  # None while it is refused
        self.name = field("Name", "Its name")
        self.name.setMaxLength(MAX_NAME)
        self.name.setText(name)
        self.name.setMaximumWidth(theme.px(320))
        self.sentence, self.error = label("", "reading", wrap=True), ErrorLabel()
        self.head, self.body = row(label("Name", "column"), self.name, None, gap=12), column()
        self.head.setStretch(1, 9)
        self._page = scrolling(column(self.body, None, margins=(16, 4, 12, 8)))
        self._page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)  # for a table, zoomed in
        for line in (self.sentence, self.error):
            line.setMinimumWidth(1)
            line.setMaximumHeight(theme.px(130))
        layout = column(holder(row(self.head, margins=(16, 10, 12, 2))), gap=4)
        layout.addWidget(self._page, 1)
        layout.addLayout(column(self.sentence, self.error, margins=(16, 0, 12, 10)))
        self.setLayout(layout)
        self.name.textEdited.connect(self.check)

    def read(self) -> tuple[OwnItem, str]:
        """Return the item and its words, or refuse it."""
        raise NotImplementedError

    def check(self) -> None:
        try:
            self.item, words = self.read()
        except Refusal as refusal:
            self.refuse(str(refusal))
        else:
            self.sentence.setText(words)
            self.sentence.show()
            self.error.say("")
        self.edited.emit()

    def refuse(self, reason: str) -> None:
        self.item = None
        self.sentence.hide()
        self.error.say(reason)

    def settle(self) -> None:
        """Take in a number that is still being typed."""
        for stepper in self.findChildren(Stepper):
            stepper.settle()


class RulesForm(ItemForm):
    """Rules under one name, or free text."""

    def __init__(self, named: NamedRules, rules: RuleSet, whose: RuleHolder) -> None:
        super().__init__(named.name, rules)
        self._whose = whose
        self.start_from(named)
        theme.changed.connect(self._reshape)

    def start_from(self, named: NamedRules, first: str = "") -> None:
        """Edit these rules. With a `first` moment, they are followed by a blank rule."""
        self._draft = draft_of(named)
        self._draft["rules"] = self._draft.get("rules", []) + [blank_rule(first)] * bool(first)
        self._reshape()

    def read(self) -> tuple[OwnItem, str]:
        named = named_rules_of(self._draft | {"name": self.name.text().strip()})
        check_named(named, self._whose.kind, self.rules)
        return OwnItem(named.name, named), named_sentences(named, self._whose.name)

    def _reshape(self) -> None:
        """Build the controls afresh, and keep the keyboard about where it was."""
        stops, focus = self._stops(), QApplication.focusWidget()
        at = next((n for n, stop in enumerate(stops) if focus and (stop is focus or stop.isAncestorOf(focus))), None)
        if at is not None:
            self._page.setFocus()
        empty(self.body)
        drafts = self._draft["rules"]
        for n, rule in enumerate(drafts):
            editing = Editing(Offers(rule, self._whose.kind, self._whose.name, self.rules), self.check, self._reshape)
            drop = Button("Remove this part", partial(self._remove, n), look="quiet", icon="trash")
            parts = column(rule_rows(editing), *([row(None, drop)] if len(drafts) > 1 else []), margins=(0, 8, 0, 0))
            self.body.addWidget(frame("above", parts) if n else holder(parts))
        if "text" in self._draft or not drafts:
            self.body.addLayout(self._free_text())
        if drafts:
            self.body.addLayout(row(Button("Add another part", self._add, look="quiet", icon="plus"), None))
        if layout := self.layout():
            chain(layout)
        if at is not None and (stops := self._stops()):
            stops[min(at, len(stops) - 1)].setFocus()
        self.check()

    def _stops(self) -> list[QWidget]:
        widgets = self._page.findChildren(QWidget)
        stops = (one for one in widgets if one.focusPolicy() & Qt.FocusPolicy.TabFocus and not one.focusProxy())
        return [one for one in stops if one.window() is self.window() and not _is_discarded(one, self._page)]

    def _free_text(self) -> QLayout:
        text = QPlainTextEdit(self._draft.get("text", ""), tabChangesFocus=True)
        text.setAccessibleName("The rule in your words")
        text.setPlaceholderText("The rule in your words")
        text.setProperty("role", "book")
        text.setFixedHeight(theme.px(130))

        def store() -> None:
            self._draft["text"] = text.toPlainText().strip()
            self.check()

        text.textChanged.connect(store)
        hint = f"Free text is yours to apply. It is on the handout and on the {key_name('F1')} sheet."
        return column(text, label(hint, "dim"))

    def _add(self) -> None:
        self._draft["rules"].append(blank_rule(self._draft["rules"][-1]["when"]))
        self._reshape()

    def _remove(self, at: int) -> None:
        del self._draft["rules"][at]
        self._reshape()


class _GearForm(ItemForm):
    def __init__(self, name: str, gear: Item, rules: RuleSet) -> None:
        super().__init__(name, rules)
        self.gear: Any = gear
        self.lines = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.lines.setHorizontalSpacing(12)
        self.body.addLayout(self.lines)

    def add_line(self, caption: str, *controls: QWidget) -> None:
        self.lines.addRow(label(caption, "column"), holder(FlowLayout(*controls, gap=12)))

    def store(self, key: str, value: object) -> None:
        self.gear = replace(self.gear, **{key: value})
        self.check()

    def tick(self, text: str, *, ticked: bool, store: Any) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(ticked)
        box.toggled.connect(store)
        return box


class ArmorForm(_GearForm):
    def __init__(self, name: str, armor: Armor, rules: RuleSet) -> None:
        super().__init__(name, armor, rules)
        shown = flip_ac if rules.descending else int
        weights: dict[str, str] = {word: word for word in CATEGORIES[1:]}
        low, high = sorted((shown(11), shown(30)))
        self.add_line("Weight", choice("Weight", weights, armor.category, partial(self.store, "category")))
        self.add_line(
            "AC", number("AC", shown(10 + armor.bonus), low, high, lambda ac: self.store("bonus", shown(ac) - 10))
        )
        self.add_line("Price in gp", number("Price in gp", armor.price, 0, 99_999, partial(self.store, "price")))
        if rules.game.family == "5e":
            self.add_line("Strength", number("Strength needed", armor.strength, 0, 30, partial(self.store, "strength")))
        self.add_line("", self.tick("It is made of metal", ticked=armor.metal, store=partial(self.store, "metal")))
        self.check()

    def read(self) -> tuple[OwnItem, str]:
        key = _key_of(self.name.text())
        check_armor(key, self.gear)
        return OwnItem(key, self.gear), armor_sentence(self.gear, self.rules)


class WeaponForm(_GearForm):
    def __init__(self, name: str, weapon: Weapon, rules: RuleSet) -> None:
        super().__init__(name, weapon, rules)
        rolls = dice("Damage", weapon.dice, (one for one in USUAL_DICE if "d" in one), partial(self.store, "dice"))
        kinds = choice("Damage type", {word: word for word in DAMAGE_TYPES}, weapon.type, partial(self.store, "type"))
        traits = [
            self.tick(trait.capitalize(), ticked=trait in weapon.traits, store=partial(self._set_trait, trait))
            for trait in WEAPON_TRAITS
        ]
        versatile = self.tick("Versatile", ticked=weapon.versatile, store=partial(self.store, "versatile"))
        self.add_line("Damage", rolls, kinds)
        self.add_line("Traits", *traits, versatile)
        self.check()

    def read(self) -> tuple[OwnItem, str]:
        key = _key_of(self.name.text())
        check_weapon(key, self.gear)
        return OwnItem(key, self.gear), weapon_sentence(self.gear)

    def _set_trait(self, trait: str, has_it: bool) -> None:
        self.store(
            "traits", tuple(one for one in WEAPON_TRAITS if (has_it if one == trait else one in self.gear.traits))
        )


def form_for(own: OwnItem, rules: RuleSet) -> ItemForm:
    if isinstance(own.item, Armor):
        return ArmorForm(own.title, own.item, rules)
    if isinstance(own.item, Weapon):
        return WeaponForm(own.title, own.item, rules)
    return RulesForm(own.item, rules, RuleHolder())


def _key_of(name: str) -> str:
    return " ".join(name.lower().split())


def _is_discarded(widget: QWidget, top: QWidget) -> bool:
    """Return whether a widget, or one that holds it, was hidden on purpose."""
    inner: QWidget | None = widget
    while inner and inner is not top:
        if inner.isHidden() and inner.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide):
            return True
        inner = inner.parentWidget()
    return False
