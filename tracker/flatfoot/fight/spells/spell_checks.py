"""Checks with the spellcasting ability: against a spell of a higher level, or in a contest."""

import re

from flatfoot.bestiary.spell_use import caster_of
from flatfoot.fight import events
from flatfoot.fight.d20_rolls import check_request, roll_d20
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.grapples import check_name, escape_check
from flatfoot.fight.features.interpreter import pay_for
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.combat.spell_dc import assumed_casting_ability
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot.rules.effect import Effect, net_advantage
from flatfoot.rules.features.magic_words import LeastFace
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.terms import EscapeCheck

_DC_BASE = 10
_NAMES_ABILITY = re.compile(
    r"spellcasting ability is (Int|Wis|Cha)|(Int|Wis|Cha)\w+ as (?:the|its) spellcasting ability"
)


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


def _casting_ability(creature: Creature, game: Edition) -> str:
    """Return the ability that its stat block names for its spells, or else the one that its class or scores give."""
    named = (found[1] or found[2] for action in creature.actions if (found := _NAMES_ABILITY.search(action.text)))
    return next(named, "").lower() or assumed_casting_ability(creature, game)


def _passes(draft: FightDraft, by: int, dc: int) -> bool:
    who, rules = draft[by], draft.rules
    modifiers = modifiers_at(draft.fight, Moment("check", who, ability=_casting_ability(who.creature, rules.game)))
    bonus = modifiers.bonus.plus(caster_of(who.creature, rules.game).modifier)
    check = D20Check(bonus, net_advantage(modifiers.advantages), dc)
    request = check_request(who, "spell check", f"spellcasting check against {check.target}", check, ("Pass", "Fail"))
    result = roll_d20(draft.dice, request, check.bonus, None)
    total = result.total or 0
    if result.roll:
        draft.log(events.SaveRolled(result.roll, check.target))
    for name, least in modifiers.named(LeastFace) if result.roll else ():
        face = total - check.bonus.modifier if result.face is None else result.face
        if face < least.face:
            total += least.face - face
            draft.log(events.RuleApplied(f"{name}: the d20 counts as {least.face}, for {total}"))
    passed = total >= check.target if result.passed is None else result.passed
    draft.log(events.SpellCheckSettled(passed))
    pay_for(draft, modifiers)
    return passed
