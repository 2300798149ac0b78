"""Escaping from a grapple, and what ends with its source."""

import re
from functools import partial

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.d20_rolls import check_request, roll_d20
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import is_orphan, lose_effects
from flatfoot.fight.rolls import Roll
from flatfoot.fight.state import Fight, Question
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice
from flatfoot.rules.effect import Effect, net_advantage
from flatfoot.rules.features.modifiers import modifiers_at
from flatfoot.rules.features.moment import Moment
from flatfoot.rules.features.scene import EmptyScene
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

ESCAPED = ("Escaped", "Held")
_SKILL = re.compile(r"(?:athletics|acrobatics) ([-+]\d{1,2})\b", re.IGNORECASE)


class Escape(Command, frozen=True):
    """One try at escaping from a grappler: the one named, or else the first."""

    who: int
    called: Roll | None = None
    grappler: int | None = None

    def apply(self, draft: FightDraft) -> str:
        who = draft[self.who]
        grapple = grapple_on(who, self.grappler)
        if not grapple:
            raise Refusal(f"{who.name} is not grappled.")
        if grapple.escape is None and (not self.called or self.called.passed is None):
            raise Refusal(f"The grapple on {who.name} has no escape DC. Say “pass” or “fail”.")
        draft.log(events.EscapeTried(who.id))
        check = escape_check(who, grapple, draft.rules)
        request = check_request(who, "escape", f"Athletics or Acrobatics against {check.target}", check, ESCAPED)
        result = roll_d20(draft.dice, request, check.bonus, self.called)
        if result.roll:
            draft.log(events.SaveRolled(result.roll, check.target))
        passed = (result.total or 0) >= check.target if result.passed is None else result.passed
        draft.dice.used[-1].passed = passed
        draft.log(events.EscapeSettled(passed))
        draft.withdraw_all(lambda question: question.kind == "escape" and question.who == who.id)
        if passed:
            lose_effects(draft, who.id, lambda effect: effect.label == "grappled" and effect.source == grapple.source)
        return f"{who.name}'s escape"


def grapple_on(who: Combatant, grappler: int | None = None) -> Effect | None:
    return next((e for e in who.effects if e.label == "grappled" and grappler in (None, e.source)), None)


def escape_check(who: Combatant, grapple: Effect, rules: RuleSet) -> D20Check:
    """Return the better of Strength (Athletics) and Dexterity (Acrobatics), against the grapple's DC."""
    creature = who.creature
    skills = map(int, _SKILL.findall(creature.lines.get("Skills", "")))
    bonus = Dice((), max(rules.game.ability(creature, "str"), rules.game.ability(creature, "dex"), *skills))
    modifiers = modifiers_at(EmptyScene(rules), Moment("check", who, means=frozenset(["escape"])))
    bonus = bonus.plus(modifiers.bonus)
    advantage = net_advantage(modifiers.advantages) if rules.game.advantage else 0
    return D20Check(bonus, advantage, grapple.escape or 0)


def offer_escapes(draft: FightDraft, who: Combatant) -> None:
    for effect in who.effects:
        if effect.escape is not None and not who.has("incapacitated", draft.rules):
            draft.ask(Question("escape", who.id, by=effect.source))


def end_with_sources(draft: FightDraft) -> None:
    """End the grapples whose grappler is incapacitated, down or gone, and immunities to those who have left."""
    for who in [who for who in draft.combatants.values() if who.effects]:
        if any(effect.cause for effect in who.effects):
            lose_effects(draft, who.id, partial(_has_lost_its_hold, who, draft.fight))
            lose_effects(draft, who.id, lambda e: e.immunity and e.source not in draft.combatants, quietly=True)


def _has_lost_its_hold(bearer: Combatant, fight: Fight, effect: Effect) -> bool:
    if effect.escape is None:
        return is_orphan(effect, bearer.effects)
    grappler = fight.combatants.get(effect.source or 0)
    return not grappler or not grappler.standing or grappler.has("incapacitated", fight.rules)
