"""Hit points, derived from what a combatant has lost."""

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.breakdown import BASE, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.ruleset import RuleSet


def max_hp_breakdown(who: Combatant, rules: RuleSet) -> Breakdown | None:
    system = system_of(rules)
    given = who.creature.overrides.max_hp.get(system.scale)
    most = system.hit_points(who, rules) if given is None else Breakdown(()).override(given)
    if most is None:
        return None
    effects = who.effects_in_force(rules)
    most = most.plus(*(Term(BASE, e.label, int(e.max_hp / system.scale)) for e in effects if e.max_hp))
    if any(effect.halves_max for effect in effects):
        return most.plus(Term(BASE, "exhaustion", most.total // 2 - most.total))
    return most


def max_hp(who: Combatant, rules: RuleSet) -> int | None:
    most = max_hp_breakdown(who, rules)
    return None if most is None else max(1, most.total)


def hp(who: Combatant, rules: RuleSet) -> int | None:
    """Whoever is up has at least 1, however its maximum has moved."""
    most = max_hp(who, rules)
    if most is None:
        return None
    return max(1, most - who.lost) if who.up else 0


def effective_hit_points(who: Combatant, rules: RuleSet) -> int | None:
    """The loss that drops it."""
    left = hp(who, rules)
    return None if left is None else left + who.temp
