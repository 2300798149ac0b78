"""Checks with the spellcasting ability: against a spell of a higher level, or in a contest."""

from flatfoot.bestiary.spell_use import caster_of
from flatfoot.fight import events
from flatfoot.fight.d20_rolls import check_request, roll_d20
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.grapples import check_name, escape_check
from flatfoot.fight.features.interpreter import pay_for
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.effect import Effect, net_advantage
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.terms import EscapeCheck

_DC_BASE = 10


def passes_spell_check(draft: FightDraft, by: int, spell: str, level: int) -> bool:
    """Roll and log a check with the spellcasting ability, against 10 plus the spell's level."""
    draft.log(events.SpellCheckBegan(by, spell))
    return _passes(draft, by, _DC_BASE + level)


def wins_contest(draft: FightDraft, by: int, other: int, against: EscapeCheck) -> bool:
    """Roll and log the other's check, and then the caster's, which must be higher."""
    hold = Effect("", check=against)
    check = escape_check(draft[other], hold, draft.fight)
    draft.log(events.ContestRolled(other, check_name(hold)))
    request = check_request(draft[other], "contest", f"{check_name(hold)} check in a contest", check)
    result = roll_d20(draft.dice, request, check.bonus, None)
    draft.log(events.RuleApplied(str(result.total or 0)))
    pay_for(draft, check.modifiers)
    draft.log(events.ContestRolled(by, "spellcasting"))
    return _passes(draft, by, (result.total or 0) + 1)


def _passes(draft: FightDraft, by: int, dc: int) -> bool:
    who, rules = draft[by], draft.rules
    modifiers = modifiers_at(draft.fight, Moment("check", who))
    bonus = modifiers.bonus.plus(caster_of(who.creature, rules.game).modifier)
    check = D20Check(bonus, net_advantage(modifiers.advantages), dc)
    request = check_request(who, "spell check", f"spellcasting check against {check.target}", check, ("Pass", "Fail"))
    result = roll_d20(draft.dice, request, check.bonus, None)
    if result.roll:
        draft.log(events.SaveRolled(result.roll, check.target))
    passed = (result.total or 0) >= check.target if result.passed is None else result.passed
    draft.log(events.SpellCheckSettled(passed))
    pay_for(draft, modifiers)
    return passed
