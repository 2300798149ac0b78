"""Hit points, derived from what a combatant has lost."""

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.breakdown import BASE, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.outcomes import MaximumChange
from flatfoot.rules.held_rules import lasting_modifiers
from flatfoot.rules.ruleset import RuleSet


def max_hp_breakdown(who: Combatant, rules: RuleSet) -> Breakdown | None:
    system = system_of(rules)
    given = who.creature.overrides.max_hp.get(system.scale)
    maximum = system.hit_points(who, rules) if given is None else Breakdown(()).override(given)
    if maximum is None:
        return None
    changes = lasting_modifiers(who, MaximumChange, rules)
    maximum = maximum.plus(*(Term(BASE, held.name, int(m.amount / system.scale)) for held, m in changes if m.amount))
    if halver := next((held.name for held, m in changes if m.halved), ""):
        return maximum.plus(Term(BASE, halver.lower(), maximum.total // 2 - maximum.total))
    return maximum


def max_hp(who: Combatant, rules: RuleSet) -> int | None:
    maximum = max_hp_breakdown(who, rules)
    return None if maximum is None else max(1, maximum.total)


def hp(who: Combatant, rules: RuleSet) -> int | None:
    """Return the current hit points, or None if unknown.

    Whoever is up has at least 1, however its maximum has moved.
    """
    maximum = max_hp(who, rules)
    if maximum is None:
        return None
    return max(1, maximum - who.lost) if who.up else 0


def effective_hit_points(who: Combatant, rules: RuleSet) -> int | None:
    """Return the damage that would drop this combatant to 0: its hit points, temporary ones included."""
    left = hp(who, rules)
    return None if left is None else left + who.temp


def missing_hp(who: Combatant, rules: RuleSet) -> int:
    """Return the hit points that would make it whole. With no maximum, that is the damage taken."""
    most = max_hp(who, rules)
    return who.lost if most is None else most - (hp(who, rules) or 0)
