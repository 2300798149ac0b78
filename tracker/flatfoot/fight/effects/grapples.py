"""Escaping from a grapple or the like, and what ends with its source."""

from functools import partial

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.d20_rolls import check_request, roll_d20
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import is_orphan, lose_effects
from flatfoot.fight.features.interpreter import pay_for
from flatfoot.fight.rolls import Roll
from flatfoot.fight.state import Fight, Question
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect, net_advantage
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.terms import EscapeCheck

ESCAPED = ("Escaped", "Held")
_ADVANTAGE_IS_WORTH = 4
_CHECKS: dict[EscapeCheck, tuple[str, tuple[tuple[str, str], ...]]] = {  # its name, and each ability with its skill
    "either": ("Athletics or Acrobatics", (("str", "athletics"), ("dex", "acrobatics"))),
    "athletics": ("Athletics", (("str", "athletics"),)),
    "str": ("Strength", (("str", "strength"),)),
    "int": ("Intelligence", (("int", "intelligence"),)),
    "investigation": ("Investigation", (("int", "investigation"),)),
    "medicine": ("Medicine", (("wis", "medicine"),)),
}


class Escape(Command, frozen=True):
    """One try at ending a grapple, a web or the like: the one that is named, or else the first."""

    who: int
    called: Roll | None = None
    grappler: int | None = None
    label: str = ""

    def apply(self, draft: FightDraft) -> str:
        who = draft[self.who]
        hold = hold_on(who, self.grappler, self.label)
        if not hold:
            raise Refusal(f"{who.name} is not grappled.")
        if freed_by := freeing_rule(who, hold, draft.fight):
            draft.log(events.EscapeTried(who.id))
            draft.log(events.RuleApplied(freed_by))
            draft.log(events.EscapeSettled(passed=True))
            passed = True
        elif hold.escape is None and (not self.called or self.called.passed is None):
            raise Refusal(f"The grapple on {who.name} has no escape DC. Say “pass” or “fail”.")
        elif hold.check == "none":
            passed = not (self.called and self.called.passed is False)
        else:
            passed = self._roll(draft, hold)
        draft.withdraw_all(lambda question: question.kind == "escape" and question.who == who.id)
        if passed:
            lose_effects(draft, who.id, lambda effect: (effect.label, effect.source) == (hold.label, hold.source))
        return f"{who.name}'s escape"

    def _roll(self, draft: FightDraft, hold: Effect) -> bool:
        who = draft[self.who]
        draft.log(events.EscapeTried(who.id))
        check = escape_check(who, hold, draft.fight)
        request = check_request(who, "escape", f"{check_name(hold)} against {check.target}", check, ESCAPED)
        result = roll_d20(draft.dice, request, check.bonus, self.called)
        if result.roll:
            draft.log(events.SaveRolled(result.roll, check.target))
        passed = (result.total or 0) >= check.target if result.passed is None else result.passed
        draft.dice.used[-1].passed = passed
        draft.log(events.EscapeSettled(passed))
        pay_for(draft, check.modifiers)
        return passed


def hold_on(who: Combatant, source: int | None = None, label: str = "") -> Effect | None:
    """Return an effect that its bearer can try to end as an action, a grapple before any other."""
    holds = (effect for effect in who.effects if effect.label == "grappled" or effect.escape is not None)
    found = [effect for effect in holds if source in (None, effect.source) and label in ("", effect.label)]
    return min(found, key=lambda effect: effect.label != "grappled", default=None)


def freeing_rule(who: Combatant, hold: Effect, fight: Fight) -> str:
    """Return the name of a rule by which it escapes with no roll, or ""."""
    means = frozenset(["escape"] if hold.spell_level is None else ["escape", "magic"])
    return modifiers_at(fight, Moment("check", who, means=means, conditions=(hold.label,))).verdict("pass")


def check_name(hold: Effect) -> str:
    return _CHECKS[hold.check][0]


def escape_check(who: Combatant, hold: Effect, fight: Fight) -> D20Check:
    """Return the best check that the hold allows, against its DC."""
    checks = [_check(who, ability, skill, hold.escape or 0, fight) for ability, skill in _CHECKS[hold.check][1]]
    return max(checks, key=lambda check: check.bonus.mean + _ADVANTAGE_IS_WORTH * check.advantage)


def _check(who: Combatant, ability: str, skill: str, dc: int, fight: Fight) -> D20Check:
    game = fight.rules.game
    modifiers = modifiers_at(fight, Moment("check", who, means=frozenset(["escape"]), entry=skill, ability=ability))
    bonus = modifiers.bonus.plus(who.creature.skill(skill, game.ability(who.creature, ability)))
    return D20Check(bonus, net_advantage(modifiers.advantages) if game.advantage else 0, dc, modifiers=modifiers)


def offer_escapes(draft: FightDraft, who: Combatant) -> None:
    for effect in who.effects:
        if effect.escape is not None and who.up and not who.has("incapacitated", draft.rules):
            draft.ask(Question("escape", who.id, effect.label, by=effect.source))


def end_with_sources(draft: FightDraft) -> None:
    """End what is tied to a source that can no longer hold it, and immunities to those who have left."""
    for who in [who for who in draft.combatants.values() if who.effects]:
        if any(effect.cause for effect in who.effects):
            lose_effects(draft, who.id, partial(_has_lost_its_hold, who, draft.fight))
            lose_effects(
                draft, who.id, lambda e: e.immunity and e.source not in (None, *draft.combatants), quietly=True
            )


def _has_lost_its_hold(bearer: Combatant, fight: Fight, effect: Effect) -> bool:
    if not effect.tie:
        return is_orphan(effect, bearer.effects)
    source = fight.combatants.get(effect.source or 0)
    if not source:
        return effect.tie != "not-dead"
    if source.state == "dead":
        return True
    if effect.tie == "awake":
        return not source.up or source.has("unconscious", fight.rules)
    return effect.tie == "able" and (not source.standing or source.has("incapacitated", fight.rules))
