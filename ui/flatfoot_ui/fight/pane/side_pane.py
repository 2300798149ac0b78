"""The right-hand pane: the stat block of whoever acts, or of whoever is selected."""

from itertools import chain, dropwhile

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QFrame

from flatfoot.commands.lookup import Match
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.views.statblock.block_parts import Link
from flatfoot.views.statblock.target_line import meets_touch
from flatfoot_ui.fight.grid.fight_grid import FightGrid
from flatfoot_ui.fight.pane.action_runner import ActionRunner
from flatfoot_ui.fight.pane.live_stat_block import LiveStatBlock
from flatfoot_ui.shell.window_context import WindowContext
from flatfoot_ui.statblock.lookup_panel import LookupPanel, match_of
from flatfoot_ui.theme.current import theme
from flatfoot_ui.widgets.basics import column
from flatfoot_ui.widgets.buttons import Button


class SidePane(QFrame):
    attacking: ActionRunner
    block: LiveStatBlock

    def __init__(self, window: WindowContext, grid: FightGrid) -> None:
        super().__init__()
        self._window, self._session, self._grid = window, window.session, grid
        self._turn: int | None = None
        self._reading_selected = False
        self.attacking = ActionRunner(self._session, grid)
        self.switch = Button("Show selected", self.read_selected, look="quiet", key="B")
        self.block = LiveStatBlock(self._session, self.attacking, self.switch)
        self.block.placeholder = "Select a row to read its stat block."
        self.setProperty("role", "side")
        self.setMinimumWidth(240)
        self.setLayout(column(self.block, margins=(1, 0, 0, 0)))
        theme.style(self)
        self._fit_switch()
        theme.changed.connect(self._fit_switch)
        grid.clicked.connect(self._pick_attacker)
        self.block.looked_up.connect(self._look_up)
        self.attacking.option_chips.changed.connect(self._show)

    def read_selected(self) -> None:
        """Show the selected combatant's stat block until the turn passes, or the acting one's again."""
        if not self._reading_selected and not self._grid.selected():
            self._session.told.emit("Select a row first, to read its stat block.", True)
            return
        self._reading_selected = not self._reading_selected
        self.follow()

    def forget_click(self) -> None:
        """Make whoever has the turn the attacker again."""
        self._session.core.pick_attacker(None)
        self.follow()

    def follow(self) -> None:
        """Bring the pane up to date with the fight and the selection."""
        if self._session.fight.turn != self._turn:
            self._turn = self._session.fight.turn
            self._reading_selected = False
        fight = self._session.core.acting_fight
        self.attacking.who = fight.actor
        if attacker := fight.actor or next(iter(self._selected(fight)), None):
            self.attacking.option_chips.offer(attacker, fight.rules)
        self._show()
        self._grid.point_at(fight.turn if initiative_of(fight.rules).by_side else None)

    def show_matches(self, matches: list[Match]) -> None:
        """Show what the command bar has looked up."""
        self._open(LookupPanel(self._session, matches), self.block.who.id if self.block.who else None)

    def _selected(self, fight: Fight) -> list[Combatant]:
        return [fight.combatants[who] for who in self._grid.selected() if who in fight.combatants]

    def _show(self) -> None:
        fight, chips = self._session.core.acting_fight, self.attacking.option_chips
        selected = self._selected(fight)
        shows_selected = bool(selected) and (self._reading_selected or not fight.actor)
        who = selected[0] if shows_selected else fight.actor
        chips.targets = [target for target in selected if target is not who]
        self.switch.setText("Show acting" if shows_selected and fight.actor else "Show selected")
        self.block.follow(fight, who, chips.targets, None if shows_selected else _up_next(fight))
        self.switch.setVisible(bool(fight.actor))
        touch = meets_touch(fight.actor, chips.flags, fight.rules)
        if touch != self._grid.rows.touch:
            self._grid.rows.set_touch(touch)
            self._grid.fit()

    def _fit_switch(self) -> None:
        """Give the switch the size of its longer label, so that the name beside it never moves."""
        self.switch.setText("Show selected")
        self.switch.resize(self.switch.sizeHint())
        self._show()

    def _pick_attacker(self, index: QModelIndex) -> None:
        who = self._grid.rows.who(index.row())
        if self._session.fight.acting(who) and who.up and len(self._grid.selected()) == 1:
            self._session.core.pick_attacker(who.id)
            self.follow()

    def _look_up(self, link: Link) -> None:
        if not (who := self.block.who):
            return
        if link.kind == "rule":
            from flatfoot_ui.rulebook.own.rule_window import write_combatant_rule

            write_combatant_rule(self._window, who.id, link.entry, link.target)
        else:
            self._open(LookupPanel(self._session, [match_of(link)], who.creature.source), who.id)

    def _open(self, panel: LookupPanel, caster: int | None) -> None:
        from flatfoot_ui.fight.pane.cast_controls import CastControls

        controls = CastControls(self._session, self.attacking, self._grid, caster)
        controls.cast.connect(panel.closed)
        panel.offer_casting(controls, controls.show_spell, controls.go)
        panel.searching.connect(self._window.menus.actions["command"].trigger)
        self._window.show_panel(panel)


def _up_next(fight: Fight) -> Combatant | None:
    """Return who most likely acts next. A wrong guess only costs time."""
    everyone = fight.combatants.values()
    later = dropwhile(lambda who: who.id != fight.turn, everyone)
    waiting = (who for who in chain(later, everyone) if who.state != "dead" and not who.away and not fight.acting(who))
    return next(waiting, None)
