"""Plays a rule once between two combatants, as if its conditions held, for the rule editor's example."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.combat.attack_commands import DealDamage, MakeAttack
from flatfoot.fight.combat.saving_throws import Saver, SavingThrow
from flatfoot.fight.command import Command
from flatfoot.fight.damage.healing import GiveTempHp, Heal
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.interpreter import Playing, run
from flatfoot.fight.rolls import ProgramDice, Roll
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.rules.attack import Attack, first_attack_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.features.rule import NamedRules, Rule
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.own_rules.what_is_known import DAMAGE_TYPES
from flatfoot.rules.ruleset import RuleSet
from flatfoot.views.log_wording import lines_of
from flatfoot.views.styled_text import Line

ATTACKING = ("attack", "hit", "miss", "drops", "use")  # moments at which the rule's holder is the attacker
_ATTACKS = ("attack", "hit", "miss", "attacked", "struck")
_AMOUNT = 10  # of the damage or healing that sets a rule off
_PLAIN_ATTACK = Attack("Attack", 4, "1d8+2 slashing")


class _FollowRule(Command, frozen=True):
    held: HeldRule
    me: int
    other: int

    def apply(self, draft: FightDraft) -> str:
        moment = Moment(self.held.rule.when, draft[self.me], draft[self.other], amount=_AMOUNT)
        run(draft, Playing(self.held, self.me, (self.other,), moment))
        return self.held.name


class Trial(Struct, frozen=True):
    """A rule's holder, whose id differs from the other's, and the rules that they fight under."""

    me: Combatant
    other: Combatant
    rules: RuleSet
    seed: int = 1

    def log_of(self, named: NamedRules) -> list[Line]:
        """Return the log of each of the rules in turn. One that changes no roll or amount that is logged has none."""
        rules = replace(self.rules, house_rules=tuple(one for one in self.rules.house_rules if one.name != named.name))
        return [line for rule in named.rules for line in self._lines(named.name, rule, rules)]

    def _lines(self, name: str, rule: Rule, rules: RuleSet) -> list[Line]:
        sure = Rule(rule.when, rule.then, magic=rule.magic)
        me, other = (replace(who, lost=(max_hp(who, rules) or 0) // 3, begun=True) for who in (self.me, self.other))
        command = self._real_step(rule)
        if command:
            entries = (*(one for one in me.creature.actions if one.name != name), Action(name, "trait", rules=(sure,)))
            me = replace(me, creature=replace(me.creature, actions=entries))
        elif sure.changes:
            command = _FollowRule(HeldRule(name, sure), me.id, other.id)
        else:
            return []
        draft = run_command(Fight({me.id: me, other.id: other}, rules), command, ProgramDice(self.seed))
        return lines_of(draft.events, {who.id: who.name for who in (me, other, *draft.combatants.values())})

    def _real_step(self, rule: Rule) -> Command | None:
        """Return the step that brings the rule's moment about, where its roll or its amount is worth seeing."""
        me, kind = self.me.id, next((word for word in rule.test.by if word in DAMAGE_TYPES), "fire")
        if rule.when in _ATTACKS:
            by, target = (self.me, self.other) if rule.when in ATTACKING else (self.other, self.me)
            attack = first_attack_of(by)
            face = 20 if "crit" in rule.test.by else {"miss": 1, "attack": 12, "attacked": 12}.get(rule.when, 18)
            return MakeAttack(by.id, target.id, attack if attack.known else _PLAIN_ATTACK, Roll(face, faces=(face,)))
        if not rule.modifiers:
            return None
        if rule.when in ("save", "saved", "save-failed"):
            ability = (*rule.test.ability, *self.rules.game.saves)[0]
            dc = None if self.rules.game.has_thac0 else 13
            called = None if rule.when == "save" else Roll(passed=rule.when == "saved")
            return SavingThrow(Save(ability, dc, f"3d6 {kind}", half=True), (Saver(me, called),))
        steps: dict[str, Command] = {
            "damaged": DealDamage((me,), (f"{_AMOUNT} {kind}",), from_actor=False),
            "healed": Heal((me,), parse_dice("2d4+2")),
            "given-temp": GiveTempHp((me,), parse_dice(str(_AMOUNT))),
        }
        return steps.get(rule.when)
