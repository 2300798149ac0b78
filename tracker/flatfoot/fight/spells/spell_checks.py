"""The ability check against a spell of a higher level, which dispelling or countering it takes."""

from flatfoot.bestiary.spell_use import caster_of
from flatfoot.fight import events
from flatfoot.fight.d20_rolls import check_request, roll_d20
from flatfoot.fight.draft import FightDraft
from flatfoot.rules.combat.save_modifiers import D20Check
from flatfoot.rules.effect import net_advantage
from flatfoot.rules.moments.modifiers import modifiers_at
from flatfoot.rules.moments.moment import Moment

_DC_BASE = 10


def passes_spell_check(draft: FightDraft, by: int, spell: str, level: int) -> bool:
    """Roll and log a check with the spellcasting ability, against 10 plus the spell's level."""
    who, rules = draft[by], draft.rules
    modifiers = modifiers_at(draft.fight, Moment("check", who))
    bonus = modifiers.bonus.plus(caster_of(who.creature, rules.game).modifier)
    check = D20Check(bonus, net_advantage(modifiers.advantages), _DC_BASE + level)
    draft.log(events.SpellCheckBegan(by, spell))
    request = check_request(who, "spell check", f"spellcasting check against {check.target}", check, ("Pass", "Fail"))
    result = roll_d20(draft.dice, request, check.bonus, None)
    if result.roll:
        draft.log(events.SaveRolled(result.roll, check.target))
    passed = (result.total or 0) >= check.target if result.passed is None else result.passed
    draft.log(events.SpellCheckSettled(passed))
    return passed
