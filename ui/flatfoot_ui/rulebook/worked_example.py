"""One attack on one defender, under the rules in force and under the rules being edited."""

from collections.abc import Iterable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QGridLayout, QLabel, QWidget

from flatfoot.commands.preview import percent
from flatfoot.fight.combat.attack_commands import MakeAttack
from flatfoot.fight.rolls import ProgramDice
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.forecast.result import Odds
from flatfoot.forecast.worker.worker_jobs import OddsJob, with_rules
from flatfoot.library.creature_search import all_entries, find_creature
from flatfoot.rules.armor.defenses import bonus_text
from flatfoot.rules.attack import Attack, attack_of
from flatfoot.rules.combat.weapon_attack import weapon_action
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.gear import Armor, Weapon
from flatfoot.rules.features.rule import NamedRules
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.own_rules.own_items import Item, OwnItem
from flatfoot.views.own_rules.rule_trial import ATTACKING, Trial
from flatfoot_ui.forecast.charts import BarChart
from flatfoot_ui.forecast.damage_chart_panel import damage_bars
from flatfoot_ui.forecast.worker_client import WorkerClient
from flatfoot_ui.rulebook.defense_numbers import DefenseNumber, numbers
from flatfoot_ui.rulebook.own.trial_log import TrialLog
from flatfoot_ui.shell.qt_session import QtSession
from flatfoot_ui.widgets.basics import ErrorLabel, LineLabel, column, frame, label, tip
from flatfoot_ui.widgets.buttons import Button
from flatfoot_ui.widgets.drop_down import DropDown
from flatfoot_ui.widgets.flow_layout import FlowLayout

_BY, _TARGET = 1, 2
_ROWS = {
    "hp": "Hit points",
    "defense": "Defense",
    "touch": "Touch",
    "flat": "Flat-footed",
    "figure": "Armor",
    "wear": "Armor marks",
    "hit": "Chance to hit",
    "crit": "Chance to crit",
    "mean": "Average damage",
    "share": "Share of hit points",
}
_USUAL = ("Ogre", "Knight")


def _asks_for_ally(items: Iterable[Item]) -> bool:
    rules = (rule for item in items if isinstance(item, NamedRules) for rule in item.rules)
    return any(part.ally_near_target for rule in rules for part in rule.predicates())


class ExampleCombatant(DropDown):
    """Someone in the fight or in the bestiary, found by typing a part of the name."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.accept_typing()
        if completer := self.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)

    def offer(self, names: list[str], usual: str) -> None:
        chosen = self.currentText()
        self.clear()
        self.addItems(names)
        self.setCurrentIndex(self.findText(chosen if chosen in names else usual))
        if typed := self.lineEdit():
            typed.setCursorPosition(0)


class WorkedExample(QWidget):
    def __init__(self, session: QtSession) -> None:
        super().__init__()
        self._session, self._rules, self.asker = session, session.rules, WorkerClient(self)
        self._names: list[str] = []
        self._attacks: list[Attack] = []
        self._fights: list[Fight] = []
        self._own: OwnItem | None = None
        self.trial, self._gear_note = TrialLog(), label("", "dim", wrap=True)
        self.attacker, self.attack, self.defender = (
            ExampleCombatant("Attacker"),
            DropDown("Attack"),
            ExampleCombatant("Defender"),
        )
        chips = {"adv": "Advantage", "touch": "Touch", "crit": "Crit", "caught": "Caught flat-footed"}
        chips["near"] = "Ally beside the target"
        self.flags = {flag: Button(text, self._work_out, look="chip", checkable=True) for flag, text in chips.items()}
        self.error, self.bars = ErrorLabel(), BarChart("Hit points lost", 100)
        self.error.setMinimumWidth(1)
        self.cells: dict[str, tuple[QLabel, LineLabel, LineLabel]] = {}
        picks, table = QGridLayout(), QGridLayout()
        for n, choice in enumerate((self.attacker, self.attack, self.defender)):
            picks.addWidget(label(choice.accessibleName(), "dim"), n, 0)
            picks.addWidget(choice, n, 1)
            choice.activated.connect(self._work_out)
        picks.setColumnStretch(1, 1)
        for who in (self.attacker, self.defender):
            if typed := who.lineEdit():
                typed.editingFinished.connect(self._work_out)
        table.setContentsMargins(0, 4, 0, 4)
        table.setVerticalSpacing(4)
        table.setHorizontalSpacing(14)
        for n, heading in enumerate(("In force", "These rules"), 1):
            table.addWidget(label(heading, "column"), 0, n)
            table.setColumnStretch(n, 1)
        for line, (key, title) in enumerate(_ROWS.items(), 1):
            self.cells[key] = label(title, "dim"), LineLabel(14), LineLabel(14)
            for n, cell in enumerate(self.cells[key]):
                table.addWidget(cell, line, n)
        self._legend = label("", "dim", wrap=True)
        self._table, self._chart = frame("", table), frame("", column(self._legend, self.bars, gap=8))
        top = (label("Example", "caption"), picks, FlowLayout(*self.flags.values()), self.error)
        self.setLayout(column(*top, self._table, self._gear_note, self._chart, self.trial, None))
        self.asker.answered.connect(self._show_odds)
        self.asker.refused.connect(self._refuse)

    def show_rules(self, rules: RuleSet, own: OwnItem | None = None) -> None:
        """Compare the rules with those in force. `own` is one of the GM's own in them, to be shown at work."""
        if own and _asks_for_ally([own.item]) and not (self._own and _asks_for_ally([self._own.item])):
            self.flags["near"].setChecked(True)
        self._own = own
        self._rules, everyone = rules, list(self._session.fight.combatants.values())
        known = sorted({entry.name for entry in all_entries(self._session.library)})
        names = list(dict.fromkeys([*(who.name for who in everyone), *known]))
        if names != self._names:
            self._names = names
            enemies = (who.name for who in everyone if not who.friendly and who.creature.attacks)
            self.attacker.offer(names, next(enemies, _USUAL[0]))
            self.defender.offer(names, next((who.name for who in everyone if who.character), _USUAL[1]))
        pair = rules, self._session.rules
        used = {
            "adv": any(one.game.advantage for one in pair),
            "touch": any(one.touch for one in pair),
            "caught": any(one.flat_footed for one in pair),
            "near": any(_asks_for_ally(one.house_rules) for one in pair),
        }
        for flag, shown in used.items():
            self.flags[flag].setVisible(shown)
            self.flags[flag].setChecked(shown and self.flags[flag].isChecked())
        self._work_out()

    def _work_out(self) -> None:
        try:
            by, target = self._picked(self.attacker, _BY), self._picked(self.defender, _TARGET)
        except Refusal as refusal:
            for part in (self._table, self.trial, self._gear_note):
                part.hide()
            self._refuse(str(refusal))
            return
        flags = {flag for flag, chip in self.flags.items() if chip.isChecked()}
        fight = Fight({_BY: by, _TARGET: replace(target, surprised=int("caught" in flags))}, self._session.rules)
        self._fights = [fight, with_rules(fight, self._rules)]
        own_attack = self._show_own()
        self._show_numbers()
        self._offer_attacks(by)
        if not self._attacks:
            self._refuse(f"{by.name} has no attack that deals damage. Choose another attacker.")
            return
        chosen = self._attacks[self.attack.currentIndex()]
        attacks = (replace(one, flags=one.flags | flags - {"caught"}) for one in (chosen, own_attack or chosen))
        made = (MakeAttack(_BY, _TARGET, attack) for attack in attacks)
        self.asker.ask(OddsJob(tuple(zip(self._fights, made, strict=True))))

    def _show_own(self) -> Attack | None:
        """Try the GM's rule, or put its armor on the defender. Return the attack with its weapon, if it is one."""
        own, fight, note, attack = self._own, self._fights[1], "", None
        by, target = fight.combatants[_BY], fight.combatants[_TARGET]
        named = own.item if own and isinstance(own.item, NamedRules) and own.item.rules else None
        if named:
            me, other = (by, target) if named.rules[0].when in ATTACKING else (target, by)
            self.trial.show_trial(Trial(me, other, self._rules), named)
        elif own and isinstance(own.item, Armor):
            self._fights[1] = run_command(fight, EditCombatant(_TARGET, (("armor", own.name),)), ProgramDice()).fight
            note = f"Under these rules, {target.name} wears the {own.name}."
        elif own and isinstance(own.item, Weapon) and (action := weapon_action(own.name, by.creature, self._rules)):
            attack, note = attack_of(action), f"Under these rules, {by.name} attacks with the {own.name}."
        self.trial.setVisible(bool(named))
        self._chart.setVisible(self._chart.isVisible() and not named)
        self._gear_note.setText(note)
        self._gear_note.setVisible(bool(note))
        return attack

    def _picked(self, choice: ExampleCombatant, number: int) -> Combatant:
        """Return the chosen combatant unhurt and with no effects, but with its armor's wear."""
        session, name = self._session, choice.currentText().strip()
        for who in session.fight.combatants.values():
            if who.name.casefold() == name.casefold():
                return Combatant(number, who.creature, who.side, nickname=who.name, marks=who.marks, steps=who.steps)
        if not name:
            raise Refusal(f"Choose the {choice.accessibleName().lower()}.")
        creature = find_creature(name, session.rules, session.library)
        choice.setCurrentText(creature.name)
        return Combatant(number, creature, "character" if creature.character else "enemy")

    def _offer_attacks(self, by: Combatant) -> None:
        attacks = [attack_of(action) for action in by.creature.attacks if action.attack and action.attack.damage]
        chosen = self.attack.currentIndex() if attacks == self._attacks else 0
        self._attacks = attacks
        self.attack.clear()
        self.attack.addItems([f"{s.name}  {bonus_text(s.bonus or 0, self._rules)} · {s.known}" for s in attacks])
        self.attack.setCurrentIndex(chosen)

    def _show_numbers(self) -> None:
        both = [numbers(fight.combatants[_TARGET], fight.rules) for fight in self._fights]
        for key in ("hp", "defense", "touch", "flat", "figure", "wear"):
            pair = [found.get(key) for found in both]
            named = key in ("defense", "figure")
            self._fill(key, [n and n._replace(text=f"{n.heading} " * named + n.text) for n in pair])
        self._table.show()

    def _show_odds(self, answer: tuple[Odds, Odds]) -> None:
        most = [max_hp(fight.combatants[_TARGET], fight.rules) for fight in self._fights]
        self._fill("hit", [DefenseNumber("", percent(odds.hit), f"Crits: {percent(odds.crit)}") for odds in answer])
        crits = [DefenseNumber("", percent(odds.crit)) for odds in answer]
        self._fill("crit", [*crits] if crits[0] != crits[1] else [None, None])
        self._fill(
            "mean", [DefenseNumber("", f"{odds.mean:.1f}", "Hit points lost, misses counted") for odds in answer]
        )
        shares = zip(answer, most, strict=True)
        self._fill("share", [DefenseNumber("", f"{odds.mean / hp:.1%}") if hp else None for odds, hp in shares])
        same = answer[0].spread == answer[1].spread
        self._legend.setText("Hit points lost" + ": gray in force, blue under these rules" * (not same))
        self.bars.show_items(damage_bars(answer[same:]))
        self.error.say("")
        self._chart.setVisible(self.trial.isHidden())

    def _fill(self, key: str, pair: list[DefenseNumber | None]) -> None:
        title, *cells = self.cells[key]
        texts = [number.text if number else "–" for number in pair]
        for cell, number, text in zip(cells, pair, texts, strict=True):
            cell.show_line((("heading" if text != texts[0] else "plain", text),))
            cell.setToolTip(tip(text, number.detail if number else ""))
        for widget in (title, *cells):
            widget.setVisible(any(pair))

    def _refuse(self, refusal: str) -> None:
        self.asker.cancel()
        for key in ("hit", "crit", "mean", "share"):
            self._fill(key, [None, None])
        self._chart.hide()
        self.error.say(refusal)
