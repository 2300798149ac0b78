"""The rule form in a window of its own, for the rule of one creature, one sentence or one effect."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox

from flatfoot.bestiary.played.sentence_states import split_sentences
from flatfoot.exchange.editing.save_creature import SaveTarget, SaveToCombatant
from flatfoot.exchange.editing.write_rules import place_for, with_written_rules
from flatfoot.fight.command import Command, StoreRecords
from flatfoot.library.creature_search import find_creature
from flatfoot.library.shelves import EFFECTS
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.own_rules.examples import examples
from flatfoot.rules.refusal import Refusal
from flatfoot.views.own_rules.plain_sentences import BEARER
from flatfoot.views.own_rules.rule_trial import Trial
from flatfoot_ui.rulebook.own.item_forms import RuleHolder, RulesForm
from flatfoot_ui.rulebook.own.trial_log import TrialLog
from flatfoot_ui.shell.tool_window import ToolWindow
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column, frame, holder, label, row, scrolling
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.flow_layout import FlowLayout

_ME, _OTHER = 1, 2
_SPARRING_PARTNERS = ("Bugbear", "Ogre")  # which every game has
# Gives the step that stores the rules, or with None removes them. It is given the sentences that they play.
Store = Callable[[NamedRules | None, tuple[str, ...]], Command]


class RuleWindow(ToolWindow):
    kept = Signal()

    def __init__(
        self, window: WindowContext, named: NamedRules, whose: RuleHolder, bearer: Creature | None, store: Store
    ) -> None:
        super().__init__(window, "rule", 1120, 620)
        self._store, self._bearer, self._campaign = store, bearer, self.session.campaign
        self.form, self.trial = RulesForm(named, self.session.rules, whose), TrialLog()
        self.covers: dict[str, QCheckBox] = {}
        self.starts, self._covered = FlowLayout(), column(gap=6)
        self.scope = label("", "dim", wrap=True)
        self.keep = Button("Keep this rule", self._keep, look="primary", key="Ctrl+Enter")
        remove = Button("Remove the rule", partial(self._finish, None), icon="trash")
        if not named.rules:
            self.form.start_from(named, "hit")
        self._starts = holder(column(label("Start from", "caption"), self.starts))
        beside = scrolling(column(self._covered, self._starts, self.trial, None, margins=14, gap=14))
        side = frame("side", column(beside, margins=(1, 0, 0, 0)))
        side.setFixedWidth(theme.px(330))
        buttons = row(self.scope, remove, Button("Cancel", self.close, key="Esc"), self.keep)
        buttons.setStretch(0, 1)
        foot = frame("above", column(self.error, buttons, margins=(16, 9, 16, 9)))
        layout = column(row(self.form, side, gap=0), foot, gap=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        remove.setVisible(bool(named.rules))
        self._starts.hide()
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(keys, self).activated.connect(self.keep.click)
        self.form.edited.connect(self._try)
        self.session.changed.connect(self._follow)
        self._try()

    def offer_examples(self) -> None:
        for named in examples().creature:
            self.starts.addWidget(Button(named.name, partial(self._start_from, named), look="chip"))
        self._starts.show()

    def offer_sentences(self, sentences: tuple[str, ...], ticked: tuple[str, ...]) -> None:
        """List sentences that are the GM's to apply. Those that are ticked lose their mark."""
        if sentences:
            self._covered.addWidget(label("This rule plays", "caption"))
        for sentence in sentences:
            box = self.covers[sentence] = QCheckBox()
            box.setAccessibleName(sentence)
            box.setChecked(sentence in ticked)
            words = label(sentence, wrap=True)
            words.setMinimumWidth(1)
            box.setMinimumHeight(theme.px(20))
            line = row(box, words)
            line.setStretch(1, 1)
            self._covered.addLayout(line)

    def _start_from(self, named: NamedRules) -> None:
        if self.form.name.isEnabled():
            self.form.name.setText(named.name)
        self.form.start_from(named)

    def _rules(self) -> NamedRules | None:
        item = self.form.item.item if self.form.item else None
        return item if isinstance(item, NamedRules) else None

    def _try(self) -> None:
        named, session = self._rules(), self.session
        self.trial.setVisible(bool(named))
        self.complain("")
        if named:
            first, second = (find_creature(name, session.rules, session.library) for name in _SPARRING_PARTNERS)
            me = self._bearer or first
            other = first if me.name == second.name else second
            self.trial.show_trial(Trial(Combatant(_ME, me), Combatant(_OTHER, other, "ally"), session.rules), named)

    def _keep(self) -> None:
        self.form.settle()
        if named := self._rules():
            self._finish(named)
        else:
            self.complain("The rule cannot be kept yet. The line above says why.")

    def _finish(self, named: NamedRules | None) -> None:
        covers = tuple(sentence for sentence, box in self.covers.items() if box.isChecked())
        try:
            refusal = self.session.attempt(self._store(named, covers))
        except Refusal as error:
            refusal = str(error)
        self.complain(refusal)
        if not refusal:
            self.kept.emit()
            self.close()

    def _follow(self) -> None:
        if self.session.campaign is not self._campaign:
            self.close()


def write_creature_rule(window: WindowContext, kept: SaveTarget, entry: str = "", passage: str = "") -> None:
    """Open the form for a new trait, for an entry's rule, or for a passage that is marked as the GM's."""
    session = window.session
    creature = kept.find(session.fight, session.library)
    if not creature:
        return
    place = place_for(creature, entry)

    def store(named: NamedRules | None, covers: tuple[str, ...]) -> Command:
        now = kept.find(session.fight, session.library)
        if not now:
            raise Refusal(f"{creature.name} is no longer there.")
        return kept.command(with_written_rules(now, place, named, covers), session.library)

    named = NamedRules(place.name, place.rules)
    editor = RuleWindow(window, named, RuleHolder(place.holder, creature.name), creature, store)
    editor.setWindowTitle(f"A rule for {creature.name} – Flatfoot")
    editor.scope.setText(kept.scope)
    editor.form.name.setEnabled(place.is_trait_of_its_own)
    sentences = tuple(split_sentences(passage))
    editor.offer_sentences(tuple(dict.fromkeys((*place.covers, *sentences))), (*place.covers, *sentences[:1]))
    if place.holder == "trait" and not place.rules:
        editor.offer_examples()
        if place.is_used:
            editor.form.start_from(named, "use")
    editor.bring_up(editor.form.name if place.is_trait_of_its_own else editor.keep)


def write_combatant_rule(window: WindowContext, who: int, entry: str = "", passage: str = "") -> None:
    write_creature_rule(window, SaveToCombatant(who), entry, passage)


def write_effect_rule(window: WindowContext, effect: Effect) -> RuleWindow:
    """Open the form for an effect's rules. It is kept among the GM's own effects."""

    def store(named: NamedRules | None, covers: tuple[str, ...]) -> Command:
        kept = replace(effect, rules=named.rules if named else ())
        return StoreRecords(f"the rule of {effect.label}", {(EFFECTS.kind, effect.label.casefold()): kept})

    editor = RuleWindow(window, NamedRules(effect.label, effect.rules), RuleHolder("effect", BEARER), None, store)
    editor.setWindowTitle(f"A rule for {effect.label} – Flatfoot")
    editor.scope.setText("For whoever you give this effect to from now on.")
    editor.form.name.setEnabled(False)
    if not effect.rules:
        editor.offer_examples()
    editor.bring_up(editor.keep)
    return editor
