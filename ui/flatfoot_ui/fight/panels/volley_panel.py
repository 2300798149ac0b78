"""Many attackers against one target, with the table's dice typed as lists."""

import re

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QSpinBox

from flatfoot.fight.combat.attack_commands import Volley, build_attack
from flatfoot.fight.combat.volley import armor_roll, can_attack, face_needed, volley_of
from flatfoot.fight.command import Command
from flatfoot.fight.facts.parse_values import whole
from flatfoot.phrases import counted, listed
from flatfoot.rules.armor.defenses import defenses
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import MAX_NUMBER
from flatfoot.rules.refusal import Refusal
from flatfoot.views.statblock.action_numbers import numbers_text
from flatfoot_ui.fight.fight_context import FightContext
from flatfoot_ui.fight.keypad import offer_digits
from flatfoot_ui.fight.panels.duration_fields import stepper
from flatfoot_ui.fight.panels.selection_panel import AttackPanel, foes_first
from flatfoot_ui.widgets.basics import LineLabel, column, field, holder, label, row, scrolling
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.pick_list import CombatantChoice, captioned


class VolleyPanel(AttackPanel):
    def __init__(self, window: FightContext, attackers: list[Combatant], target: Combatant | None) -> None:
        super().__init__(window, "Volley")
        lead, rules = attackers[0], self.session.rules
        self._attackers, self._attacks, self._seen = attackers, lead.creature.attacks, window.selected()
        self.count, self.names = QSpinBox(minimum=1, maximum=len(attackers), value=len(attackers)), LineLabel()
        attacks = [f"{action.name} {numbers_text(lead, action, rules)}" for action in self._attacks]
        self.attack, self.target = (
            DropDown("Attack", attacks or ["Whatever the table rolls"]),
            CombatantChoice("Target"),
        )
        self.need = label("", "heading", wrap=True)
        self.d20s = field("The d20s, or the number of hits", "4 17 12 9…, or 5 for five hits", "large")
        self.damage, self.soak = field("Damage dice", "3 1 4…"), field("Armor dice", "2 6 1…")
        for edit in (self.d20s, self.damage, self.soak):
            offer_digits(edit, " ")
        self._armor = label("", "dim", wrap=True)
        self._soak = holder(column(self._armor, self.soak, gap=2))
        form = column(
            row(stepper(self.count, "Attackers"), self.names),
            captioned("Attack", self.attack),
            captioned("Target: or click its row", self.target),
            self.option_chips,
            self.need,
            captioned("The d20s, or the number of hits", self.d20s),
            captioned("What each hit's damage dice show", self.damage),
            self._soak,
            label("Leave out whatever you have not rolled. The volley stops when the target drops.", "dim", wrap=True),
            None,
            gap=10,
            margins=(0, 0, 4, 0),
        )
        self.body.addWidget(scrolling(form), 1)
        self.body.addLayout(self.go_buttons("Attack"))
        self.option_chips.offer(replace(lead, creature=replace(lead.creature, extras=())), rules)
        self.setFocusProxy(self.d20s)
        self.follow()
        self.target.choose(target.id if target else None)
        for signal in (
            self.count.valueChanged,
            self.attack.activated,
            self.target.activated,
            self.option_chips.changed,
        ):
            signal.connect(self._explain)
        self._explain()

    def follow(self) -> None:
        fight = self.session.fight
        left = (fight.combatants.get(who.id) for who in self._attackers)
        self._attackers = [who for who in left if who and can_attack(who, fight)]
        if not self._attackers:
            self.closed.emit()
            return
        self.count.setMaximum(len(self._attackers))
        self.target.offer(foes_first(self._attackers[0], fight))
        foes = [who for who in self.picked if who.friendly != self._attackers[0].friendly]
        if foes and self._window.selected() != self._seen:
            self.target.choose(foes[-1].id)
        self._seen = self._window.selected()
        self._explain()

    def command(self) -> Command:
        if self.target.who is None:
            raise Refusal("There is nobody to attack.")
        attackers = tuple(who.id for who in self._attackers[: self.count.value()])
        faces = _numbers(self.d20s, "A d20, or the number of hits,")
        hits = faces[0] if len(faces) == 1 and (len(attackers) > 1 or not faces[0]) else None
        name = self._attacks[self.attack.currentIndex()].name if self._attacks else ""
        dice = _numbers(self.damage, "Damage"), _numbers(self.soak, "An armor die")
        if hits is not None:
            faces = ()
        option_chips = self.option_chips
        return Volley(
            attackers,
            self.target.who,
            name,
            faces,
            hits,
            *dice,
            option_chips.flags,
            option_chips.cover,
            option_chips.spend,
        )

    def _explain(self) -> None:
        fight, attackers = self.session.fight, self._attackers[: self.count.value()]
        target, face = fight.combatants.get(self.target.who or 0), None
        self.retitle(f"Volley of {counted(len(attackers), 'attacker')}")
        self.names.show_line((("", listed([who.name for who in attackers])),))
        action = self._attacks[self.attack.currentIndex()] if self._attacks else None
        attack = build_attack(
            self._attackers[0], self.target.who or 0, action, fight.rules, self.option_chips.options
        ).attack
        if target:
            faces = {face_needed(attack, who, target, fight) for who in attackers}
            face = faces.pop() if len(faces) == 1 else None
        self.need.setText(f"Each hits on a {face}{'' if face == 20 else ' or more'}." if face else "")
        if target and defenses(target, fight.rules).normal.lacks:
            self.need.setText("Its defense is an estimate. Give the number of hits, or be asked about each.")
        self.need.setVisible(bool(self.need.text()))
        armor = armor_roll(attack, target, fight.rules) if target else ""
        self._armor.setText(f"The target's {armor}, for each hit")
        self._soak.setVisible(bool(armor))


def _numbers(edit: QLineEdit, what: str) -> tuple[int, ...]:
    return tuple(whole(what, word, 0, MAX_NUMBER) for word in re.findall(r"[^,\s]+", edit.text()))


def show_volley(window: FightContext) -> None:
    fight = window.session.fight
    attackers, target = volley_of([fight.combatants[who] for who in window.selected()], fight)
    if attackers:
        window.show_panel(VolleyPanel(window, attackers, target))
    else:
        window.session.told.emit("Select the attackers first. One stands for all its copies.", True)
