"""A combatant's maximum hit points as text."""

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import max_hp, max_hp_breakdown
from flatfoot.rules.ruleset import RuleSet


def max_hp_text(who: Combatant, rules: RuleSet) -> str:
    """Its maximum hit points, marked if they are an estimate."""
    parts = max_hp_breakdown(who, rules)
    return "" if parts is None else f"{max_hp(who, rules)}{'?' * bool(parts.lacks)}"
