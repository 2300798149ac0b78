"""Conditions, effects and concentration for the selected."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QGridLayout

from flatfoot.commands.effect_fields import effect_field_texts, with_effect_fields
from flatfoot.commands.effect_search import effects_for, split_trailing_number
from flatfoot.fight.command import Command, StoreRecords, Together
from flatfoot.fight.effects.apply_effects import LAST_EXHAUSTION, ApplyEffect, ClearEffect
from flatfoot.fight.effects.concentration import Concentrate
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.ready_made_effects import ready_apply
from flatfoot.library.saved_effects import known_effects
from flatfoot.library.shelves import EFFECTS
from flatfoot.phrases import listed
from flatfoot.rules.effect import EXHAUSTION, Effect, ReadyMade
from flatfoot.rules.refusal import Refusal
from flatfoot.views.effect_meaning import meaning
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.keypad import offer_digits
from flatfoot_ui.fight.panels.active_effects import ActiveEffects, VisibleToPlayersBox
from flatfoot_ui.fight.panels.duration_fields import DurationFields, SaveFields
from flatfoot_ui.fight.panels.selection_panel import SelectionPanel
from flatfoot_ui.forms.form_plan import is_idle
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import column, field, holder, label, row, scrolling, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.pick_list import CombatantChoice, PickList, captioned
from flatfoot_ui.widgets.search_field import SearchField

LONGEST_LABEL = 100
TRAITS_HEIGHT = 212  # all four lines; in a short window they scroll
# Each trait's caption and an example.
TRAITS = {
    "attacks": ("To attacks", "1d4"),
    "saves": ("To saves", "-2"),
    "damage": ("To damage", "1d6 fire"),
    "resist": ("Resists", "cold"),
    "harm": ("Damage a turn", "1d4 acid"),
    "heals": ("Healing a turn", "5"),
    "max": ("Maximum HP", "-5"),
    **{part: (part.capitalize(), "+2") for part in ("armor", "shield", "dodge", "deflection", "cover")},
}


class EffectsPanel(SelectionPanel):
    def __init__(self, window: FightContext) -> None:
        super().__init__(window, "Effects")
        game = self.session.rules.game
        self._offered: list[ReadyMade] = []
        self._chosen: set[str] = set()  # by the GM, so that an effect's usual ones do not replace them
        self.search = SearchField("Condition or effect", "poisoned 3, bless, or any text")
        self.found = PickList("Effects")
        self.search.setMaxLength(LONGEST_LABEL)
        self.lasting, self.save = DurationFields(), SaveFields(game, "No save")
        self.holder, self.anyway = CombatantChoice("Who concentrates on it", "Nobody"), QCheckBox()
        self.seen = VisibleToPlayersBox()
        self.level = DropDown("Level", ["One more level", *(f"Level {n + 1}" for n in range(LAST_EXHAUSTION))])
        self.traits = {key: field(caption) for key, (caption, _) in TRAITS.items()}
        self.more = Button("What it does", self._fit, look="quiet", icon="chevron-down", checkable=True)
        self.rule = Button("Rule…", self._write_rule, look="quiet", name="Write a rule for this effect")
        self.forget = Button("Forget it", self._forget, look="quiet", name="Do not offer this effect of yours again")
        self.concentrate = Button("Concentrate", self._concentrate, name="The selected concentrate on this")
        self.active_effects = ActiveEffects()
        grid = QGridLayout()
        grid.setSpacing(5)
        widest = max(theme.width(caption, 13) for caption, _ in TRAITS.values())
        across = 4 if widest <= theme.px(76) else 3
        grid.setContentsMargins(0, 0, 0, 0)
        in_use = {key: edit for key, edit in self.traits.items() if not is_idle(key, self.session.rules)}
        for n, (key, edit) in enumerate(in_use.items()):
            edit.setToolTip(tip(f"Such as {TRAITS[key][1]}"))
            offer_digits(edit, "d+-")
            grid.addLayout(captioned(TRAITS[key][0], edit), *divmod(n, across))
        self._traits = scrolling(grid)
        held = holder(captioned("Who concentrates on it", self.holder))
        ends = row()
        ends.addLayout(captioned("A save each turn ends it", self.save), 1)
        ends.addWidget(held, 1)
        self.body.addWidget(self.search)
        self.text = label("", "dim", wrap=True)
        self._text = scrolling(column(self.text, None, margins=(8, 0, 6, 0)))
        self._text.setMinimumHeight(1)
        self.body.addWidget(self.found, 2)
        self.body.addWidget(self._text, 1)
        self.body.addLayout(captioned("Lasts", self.lasting))
        self.body.addLayout(ends)
        for widget in (
            self.level,
            self.anyway,
            holder(row(self.more, self.rule, self.forget, None, self.seen, gap=2)),
            self._traits,
        ):
            self.body.addWidget(widget, 100 if widget is self._traits else 0)
        self.body.addLayout(row(Button("Apply", self.go, look="primary", key="Enter"), self.concentrate, None, gap=5))
        self.body.addWidget(label("Now in effect", "caption"))
        self.body.addWidget(self.active_effects)
        for widget in (held, self.concentrate):
            widget.setVisible(game.concentration)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._look)
        self.search.stepped.connect(self.found.step)
        self.found.currentRowChanged.connect(self._show_usual)
        self.found.doubleClicked.connect(lambda: self.go())
        self.lasting.chosen.connect(lambda: self._chosen.add("lasting"))
        self.holder.activated.connect(lambda: self._chosen.add("holder"))
        self.holder.activated.connect(self._follow_sight)
        self.active_effects.ended.connect(self._end)
        self.follow()
        self._look()

    @property
    def made(self) -> ReadyMade | None:
        return self._offered[self.found.currentRow()] if self.found.currentRow() >= 0 else None

    def follow(self) -> None:
        fight, picked = self.session.fight, self.picked
        self.retitle(f"Effects on {listed([who.name for who in picked])}")
        self.lasting.follow(fight)
        self.holder.offer(who for who in fight.combatants.values() if who.standing)
        self.active_effects.follow(picked, fight)
        self._show_holder(self._usual())
        self._fit()
        chain(self.body)

    def command(self) -> Command:
        ids, made = self._ids(), self.made
        if not made:
            raise Refusal("Type a condition or an effect, or pick one from the list.")
        effect = made.effect
        if effect.label == EXHAUSTION:
            effect = replace(effect, level=self.level.currentIndex())
        elif not effect.condition:
            effect = with_effect_fields(effect, {key: edit.text().strip() for key, edit in self.traits.items()})
        known = effect.condition or (effect == made.effect and self._key in known_effects(self.session.library))
        effect = replace(effect, save=self.save.save(), holder=self.holder.who)
        return ApplyEffect(
            self.seen.given(effect), ids, self.lasting.duration, self.anyway.isChecked(), remember=not known
        )

    @property
    def _key(self) -> str:
        return self.made.effect.label.casefold() if self.made else ""

    def _ids(self) -> tuple[int, ...]:
        if not self.picked:
            raise Refusal("Select who it is for: click a row.")
        return tuple(who.id for who in self.picked)

    def _look(self) -> None:
        words, library = split_trailing_number(self.search.text())[0], self.session.library
        self._offered = effects_for(words, self.session.rules.game, library)
        known, picks = known_effects(library), []
        for effect in (made.effect for made in self._offered):
            text, new = meaning(effect, self.session.fight), effect.label.casefold() not in known
            picks.append((effect.title, "condition" if effect.condition else "a new effect" if new else text, text))
        self.found.show_picks(picks, 0 if words else -1)
        self._show_usual()

    def _usual(self) -> ApplyEffect:
        ids = tuple(who.id for who in self.picked)
        return ready_apply(self.made or ReadyMade(Effect("")), ids, self.session.core.acting_fight)

    def _show_holder(self, usual: ApplyEffect) -> None:
        if "holder" not in self._chosen:
            self.holder.choose(usual.effect.holder)

    def _show_usual(self) -> None:
        usual = self._usual()
        number = split_trailing_number(self.search.text())[1]
        levels = usual.effect.label == EXHAUSTION
        self.level.setCurrentIndex(min(number or 0, LAST_EXHAUSTION) if levels else 0)
        if number and not levels:
            self.lasting.show_duration(Duration(number))
        elif "lasting" not in self._chosen:
            self.lasting.show_duration(usual.duration)
        self._show_holder(usual)
        if usual.effect.save or "save" in self._chosen:
            self.save.show_save(usual.effect.save)
            self._chosen = self._chosen | {"save"} if usual.effect.save else self._chosen - {"save"}
        for key, text in effect_field_texts(usual.effect).items():
            self.traits[key].setText(text)
        self.complain("")
        self._fit()

    def _fit(self) -> None:
        effect = self.made.effect if self.made else Effect("", condition=True)
        names = {effect.label} if effect.condition else set(effect.includes)
        immune = sum(not names.isdisjoint(who.creature.immune_conditions) for who in self.picked)
        self.anyway.setText(f"Apply it anyway: {'it is' if len(self.picked) == 1 else f'{immune} of them are'} immune")
        self.anyway.setVisible(bool(immune))
        self.text.setText(meaning(effect, self.session.fight) if self.made else "")
        self._text.setVisible(bool(self.text.text()) and (effect.condition or not self.more.isChecked()))
        self.found.fit(tight=not self._text.isHidden())
        self._follow_sight()
        self.level.setVisible(effect.label == EXHAUSTION)
        self.more.setEnabled(not effect.condition)
        self.rule.setVisible(not effect.condition)
        self.forget.setVisible(self._key in self.session.library.all(EFFECTS))
        self._traits.setMaximumHeight(theme.px(TRAITS_HEIGHT))
        self._traits.setVisible(self.more.isChecked() and not effect.condition)

    def _follow_sight(self) -> None:
        effect = self.made.effect if self.made else Effect("")
        self.seen.follow(replace(effect, holder=self.holder.who), self.picked, self.session.fight)

    def _concentrate(self) -> None:
        def job() -> None:
            words = self.made.effect.title if self.made else ""
            if not words:
                raise Refusal("Type what they concentrate on first.")
            self.finish(Together(tuple(Concentrate(who, words) for who in self._ids())))

        if refusal := self.session.guarded(job):
            self.complain(refusal)

    def _write_rule(self) -> None:
        from flatfoot_ui.rulebook.own.rule_window import write_effect_rule

        def job() -> None:
            assert self.made
            typed = {key: edit.text().strip() for key, edit in self.traits.items()}
            write_effect_rule(self._window, with_effect_fields(self.made.effect, typed)).kept.connect(self._look)

        self.complain(self.session.guarded(job))

    def _forget(self) -> None:
        if self.attempt(StoreRecords(f"forgetting {self._key}", {(EFFECTS.kind, self._key): None})):
            self._look()

    def _end(self, clear: ClearEffect) -> None:
        self.search.setFocus()
        self.attempt(clear)


def show_effects(window: FightContext) -> None:
    window.show_panel(EffectsPanel(window))
