"""The right-hand pane: a stat block, its actions, and the selected combatant."""

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from flatfoot.fight.effects.limited_uses import uses_left_text
from flatfoot.fight.state import Fight
from flatfoot.phrases import listed
from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import next_step_text, wear_of
from flatfoot.rules.attack import Attack, AttackOptions, default_attack
from flatfoot.rules.breakdown import COVER, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.views.styled_text import Line
from flatfoot_ui.fight.grid import tooltips
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.grid.row_view import is_caught
from flatfoot_ui.fight.pane.attack_box import AttackBox
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.statblock.spell_panel import SpellPanel
from flatfoot_ui.statblock.stat_block_view import StatBlockView
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import LineLabel, column, frame, row
from flatfoot_ui.widgets.buttons import Button, action_button
from flatfoot_ui.widgets.paragraph import Paragraph

ELSE = 410  # the height that is not for the list of actions, with the head of a stat block


class SidePane(QFrame):
    attacking: AttackBox

    def __init__(self, window: WindowContext, grid: FightGrid) -> None:
        super().__init__()
        self._window, self._session, self._grid = window, window.session, grid
        actions = window.menus.actions
        self._read: Combatant | None = None
        self._turn: int | None = None
        grid.clicked.connect(self._take_up)
        self.setProperty("role", "side")
        self.acting = Button("Acting", lambda: self.read_selected(False), look="tab", checkable=True)
        self.picked = Button("Selected", lambda: self.read_selected(True), look="tab", key="B", checkable=True)
        self._reading_selected = False
        self.block, self.attacking = StatBlockView(self._session, usable=True), AttackBox(self._session, grid)
        self.block.setPlaceholderText("Select a row to read its stat block.")
        self.block.used.connect(self._use)
        self.block.spell.connect(self._show_spell)
        self.name, self.facts = LineLabel(15), Paragraph(lines=3)
        more = Button(icon="ellipsis", name="Everything else for the selected")
        more.setMenu(window.menus.combatant_menu())
        buttons = row(
            *(action_button(actions[key], key.capitalize()) for key in ("damage", "heal", "condition")),
            more,
            None,
            gap=5,
        )
        self._selected = frame(
            "above",
            column(self.name, self.facts, buttons, gap=1, margins=(16, 5, 8, 8)),
        )
        upper = column(row(self.acting, self.picked, None, gap=2), gap=5, margins=(16, 6, 4, 4))
        upper.addWidget(self.block, 1)
        layout = column(gap=0, margins=(1, 0, 0, 0))
        layout.addLayout(upper, 1)
        layout.addWidget(self.attacking)
        layout.addWidget(self._selected)
        self.setLayout(layout)
        theme.style(self)
        theme.changed.connect(self._fit)
        self.attacking.option_chips.changed.connect(self._show_defense)

    def read_selected(self, wanted: bool | None = None) -> None:
        """Shows the selected combatant's stat block until the turn passes, or the acting one's again."""
        self._reading_selected = not self._reading_selected if wanted is None else wanted
        self.follow()

    def forget_click(self) -> None:
        """The attacker is again whoever has the turn."""
        self._session.core.pick_attacker(None)
        self.follow()

    def follow(self) -> None:
        if self._session.fight.turn != self._turn:
            self._turn = self._session.fight.turn
            self._reading_selected = False
        fight = self._session.core.acting_fight
        picked = [fight.combatants[who] for who in self._grid.selected() if who in fight.combatants]
        selected = fight.actor is None or (self._reading_selected and bool(picked))
        self._read = (picked[0] if picked else None) if selected else fight.actor
        self.acting.setChecked(not selected)
        self.acting.setEnabled(fight.actor is not None)
        self.picked.setChecked(selected)
        self.block.show_block(self._read)
        self.attacking.follow(fight.actor)
        names = listed([who.name for who in picked])
        self.name.show_line((("strong", names) if picked else ("", "Nobody is selected"),))
        self._show_defense()
        self._grid.point_at(fight.turn if initiative_of(fight.rules).by_side else None)

    def _show_defense(self) -> None:
        """Show, here and in the grid, the defense that the actor's first attack meets with the ticked chips."""
        fight, options = self._session.core.acting_fight, self.attacking.option_chips.options
        action = default_attack(fight.actor)
        touch = fight.rules.touch and "touch" in (options.flags | action.forms if action else options.flags)
        if touch != self._grid.rows.touch:
            self._grid.rows.set_touch(touch)
            self._grid.fit()
        picked = [fight.combatants[who] for who in self._grid.selected() if who in fight.combatants]
        alone = len(picked) == 1 and picked[0].state != "dead"
        self.facts.show_line((*_defense(picked[0], fight, options, touch), *_wear(picked[0], fight)) if alone else ())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.attacking.actions_list.allow(self.height() - theme.px(ELSE))

    def _take_up(self, index: QModelIndex) -> None:
        who = self._grid.rows.who(index.row())
        if self._session.fight.acting(who) and who.up and len(self._grid.selected()) == 1:
            self._session.core.pick_attacker(who.id)
            self.follow()

    def _use(self, action: Action) -> None:
        if self._read:
            self.attacking.use(self._read.id, action)

    def _show_spell(self, name: str) -> None:

        if who := self._read:
            spell = next(action for action in who.creature.actions if (action.kind, action.name) == ("spell", name))

            def cast() -> None:
                self._window.close_panel()
                if who.id in self._session.fight.combatants:
                    self.attacking.cast(who.id, spell)

            left = uses_left_text(who, spell)
            self._window.show_panel(SpellPanel(self._session, name, who.creature.source, cast, left))


def _wear(who: Combatant, fight: Fight) -> Line:
    wear = wear_of(who, fight.rules)
    return (("", f"\n{next_step_text(wear, fight.rules)}"),) if fight.rules.wear and wear.most else ()


def _defense(who: Combatant, fight: Fight, options: AttackOptions, touch: bool) -> Line:
    rules, caught = fight.rules, is_caught(who, fight)
    met = who if caught else system_of(rules).defended(who, Attack(spend=options.spend), rules)[0]
    number = defenses(met, rules).against(touch=touch, caught=caught).plus(Term(COVER, "cover", options.cover))
    name = "Flat" if caught else system_of(rules).defense_name
    if touch:
        name = "Flat-footed touch" if caught else "Touch"
    style = "accent" if caught or touch else "strong"
    return (style, f"{name} {defense_text(number, rules)}"), ("", tooltips.sum_of(number, fight))
