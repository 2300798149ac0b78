"""The chance that a rule keeps a combatant up when damage would drop it."""

from flatfoot.fight.state import Fight
from flatfoot.forecast.odds.hit_chance import passing
from flatfoot.rules.combat.save_modifiers import check_at
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.features.outcomes import SetHitPoints
from flatfoot.rules.features.rule import MakeSave, Outcome
from flatfoot.rules.hit_points import effective_hit_points, max_hp
from flatfoot.rules.moments.moment import Moment, candidates, holds


def may_stay_up(fight: Fight, who: Combatant) -> bool:
    return not who.at_zero and any(candidates(fight, Moment("zero", who)))


def chance_to_stay_up(fight: Fight, who: Combatant, damage: Damage, loss: int, divisor: int) -> float:
    """Return the chance that its rules leave it with hit points after this loss, which is the damage once divided."""
    means = frozenset([*(part.type for part in damage.parts), *(["crit"] if damage.crit else [])])
    if loss >= (effective_hit_points(who, fight.rules) or 0) + (max_hp(who, fight.rules) or 0):
        means |= {"massive"}
    moment, drops = Moment("zero", who, means=means, amount=loss * divisor), 1.0
    for one in candidates(fight, moment):
        rule = one.held.rule
        if rule.optional or rule.reaction or not one.held.is_ready(one.me):
            continue
        if holds(rule.test, one.me, one.other, moment, fight):
            drops *= 1 - max((_keeps_up(outcome, fight, moment) for outcome in rule.then), default=0.0)
    return 1 - drops


def _keeps_up(outcome: Outcome, fight: Fight, moment: Moment) -> float:
    if isinstance(outcome, MakeSave) and any(_keeps_up(one, fight, moment) for one in outcome.success):
        dc = outcome.dc and outcome.dc + (moment.amount if outcome.plus else 0)
        return passing(check_at(fight, Moment("save", moment.who, ability=outcome.ability), dc))
    return float(isinstance(outcome, SetHitPoints) and outcome.hp > 0)
