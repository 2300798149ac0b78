"""One area effect on the selected: one roll of damage, and a save each."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox

from flatfoot.bestiary import catalog
from flatfoot.commands.damage_syntax import hits
from flatfoot.commands.effect_search import parse_typed_save, saves_for, split_trailing_number
from flatfoot.fight.combat.saving_throws import SavingThrow
from flatfoot.fight.command import Command
from flatfoot.fight.effects.limited_uses import uses_left_text
from flatfoot.fight.facts.parse_values import items
from flatfoot.fight.spells.spell_effects import usual_duration
from flatfoot.phrases import counted
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.creatures.creature import BX_SAVES
from flatfoot.rules.effect import conditions
from flatfoot.rules.refusal import Refusal
from flatfoot.session.session import Roller
from flatfoot.views.statblock.action_numbers import save_text
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.keypad import offer_digits
from flatfoot_ui.fight.pane.attack_options import AttackOptionChips
from flatfoot_ui.fight.panels.duration_fields import DurationFields, SaveFields
from flatfoot_ui.fight.panels.save_rows import SaveRows
from flatfoot_ui.fight.panels.selection_panel import SelectionPanel
from flatfoot_ui.widgets.arranging import chain
from flatfoot_ui.widgets.basics import column, field, holder, label, row, scrolling
from flatfoot_ui.widgets.buttons import action_button
from flatfoot_ui.widgets.pick_list import CombatantChoice, PickList, captioned, typed_choice
from flatfoot_ui.widgets.search_field import SearchField

SIDES = ("Party", "Enemies")


class AreaPanel(SelectionPanel):
    def __init__(self, window: FightContext) -> None:
        super().__init__(window, "Area effect")
        fight, game = window.session.core.acting_fight, self.session.rules.game
        self._offered: list[Action] = []
        hint = "fireball, or dex 15 8d6 fire half" if game.has_srd_spells else "breath 6d6 fire half"
        self.search, self.found = SearchField("Spell or action", hint), PickList("Spells and actions")
        self.search.setMaxLength(200)
        self.by, self.save = CombatantChoice("From", "Nobody"), SaveFields(game)
        self.damage, self.half = field("Damage", "dice, or the total"), QCheckBox("Half on a save")
        self.failure = typed_choice("Conditions on a failure", sorted(conditions(game)))
        offer_digits(self.damage, "d+")
        self.lasting, self.repeats, self.savers = DurationFields(), QCheckBox("A save each turn ends it"), SaveRows()
        self._afflicts = holder(column(self.lasting, self.repeats, gap=5))
        self.body.setSpacing(6)
        self.body.addWidget(self.search)
        self.body.addWidget(self.found, 1)
        for pair in (
            (captioned("From", self.by), captioned("Save", self.save)),
            (captioned("Damage", self.damage), captioned("On a failure", self.failure)),
        ):
            line = row()
            for cell in pair:
                line.addLayout(cell, 1)
            self.body.addLayout(line)
        self.option_chips = AttackOptionChips()
        self.option_chips.offer_for_saves(window.fight.pane.attacking.option_chips, fight.rules)
        halved = row(self.half)
        halved.addWidget(self.option_chips, 1)
        self.body.addLayout(halved)
        self.body.addWidget(self._afflicts)
        sides = (action_button(window.menus.actions[f"select-{side.lower()}"], side, look="chip") for side in SIDES)
        self.body.addLayout(row(label("Targets", "caption"), None, *sides, gap=4))
        self.body.addWidget(scrolling(column(self.savers, margins=(0, 0, 2, 0))), 2)
        self.body.addLayout(self.go_buttons("Resolve"))
        self.setFocusProxy(self.search)
        self.save.show_save(Save("dex" if "dex" in game.saves else "breath"))
        self.half.setChecked(True)
        self.follow()
        self.by.choose(fight.turn)
        self.search.textChanged.connect(self._look)
        self.search.stepped.connect(self.found.step)
        self.savers.grown.connect(self.follow)
        self.by.activated.connect(self._look)
        self.found.currentRowChanged.connect(self._fill)
        self.save.ability.currentIndexChanged.connect(self._show_savers)
        self.save.dc.textChanged.connect(self._show_savers)
        self.option_chips.changed.connect(self._show_savers)
        self.failure.currentTextChanged.connect(self._fit)
        self._look()
        self._fit()

    @property
    def action(self) -> Action | None:
        return self._offered[self.found.currentRow()] if self.found.currentRow() >= 0 else None

    @property
    def targets(self) -> list[Combatant]:
        """A range of rows often takes in the dead."""
        return [who for who in self.picked if who.state != "dead"]

    def follow(self) -> None:
        self.retitle(f"Area effect on {counted(len(self.targets), 'target')}")
        self.by.offer(self.session.fight.combatants.values())
        self.lasting.follow(self.session.fight)
        self._show_savers()
        chain(self.body)

    def command(self) -> Command:
        if not self.targets:
            raise Refusal("Select the targets: click the box at the left of each row.")
        save, text, action = self.save.save(), self.damage.text().strip(), self.action
        assert save
        damage, *more = hits(text) if text else ("",)
        if more:
            raise Refusal("An area effect has one roll of damage. Join its types with +.")
        names = tuple(items(self.failure.currentText()))
        save = replace(
            save, damage=damage, half=self.half.isChecked(), conditions=names, repeats=self.repeats.isChecked()
        )
        flags = self.option_chips.flags | action.forms if action else self.option_chips.flags
        savers, cover = self.savers.savers(), self.option_chips.cover
        return SavingThrow(save, savers, flags, cover, self.by.who, action, self.lasting.duration, anyway=True)

    def go(self, rolls: Roller = "") -> None:
        """The chips that it took over from the pane are used up with it."""
        super().go(rolls)
        if self.isHidden():
            self._window.fight.pane.attacking.option_chips.clear()

    def _look(self) -> None:
        text, game = self.search.text(), self.session.rules.game
        by, spelled = self.session.fight.combatants.get(self.by.who or 0), parse_typed_save(text, game)
        self._offered = saves_for(split_trailing_number(text)[0], by, game)
        self.found.show_picks((self._pick(action, by) for action in self._offered), 0 if text.strip() else -1)
        self.found.setVisible(bool(self._offered) or game.has_srd_spells)
        if spelled and not (self._offered and self._offered[0].name.lower().startswith(text.lower())):
            self.found.setCurrentRow(-1)
            self._show_save(*spelled)
        else:
            self._fill()

    def _pick(self, action: Action, by: Combatant | None) -> tuple[str, str, str]:
        save = action.save
        assert save
        spell = catalog.spell(action.name, self.session.rules.game.source) if action.kind == "spell" else None
        detail = " · ".join(filter(None, [save_text(save), uses_left_text(by, action) if by else ""]))
        return action.name, detail, spell.text if spell else action.text

    def _fill(self) -> None:
        if self.action and (save := self.action.save):
            dc = split_trailing_number(self.search.text())[1]
            self._show_save(replace(save, dc=dc or save.dc), save.damage)
            self.lasting.show_duration(usual_duration(self.action, self.session.rules.game))
        elif self.search.text().strip():  # what an earlier match filled in must not pass for this one
            self._show_save(Save(self.save.key, half=self.half.isChecked()), "")

    def _show_save(self, save: Save, damage: str) -> None:
        self.save.show_save(save)
        self.damage.setText(damage)
        self.damage.setCursorPosition(0)
        self.half.setChecked(save.half)
        self.failure.setEditText(", ".join(save.conditions))
        self.repeats.setChecked(save.repeats)
        self.complain("")

    def _show_savers(self) -> None:
        dc = self.save.dc.text().strip()
        known = dc.isdecimal() and len(dc) < 4 and self.save.key not in BX_SAVES
        save = Save(self.save.key, int(dc) if known else None)
        self.savers.follow(self.targets, save, self.option_chips.options, self.session.fight)

    def _fit(self) -> None:
        self._afflicts.setVisible(bool(self.failure.currentText().strip()))


def show_area(window: FightContext) -> None:
    window.show_panel(AreaPanel(window))
