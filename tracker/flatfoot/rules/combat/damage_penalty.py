"""What is subtracted from every damage roll, where no attack roll gathers it."""

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import DamageParts, parse_damage, with_first_dice
from flatfoot.rules.features.outcomes import ExtraDamage
from flatfoot.rules.features.predicate import ALWAYS
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.held_rules import held_rules
from flatfoot.rules.ruleset import RuleSet


def with_damage_penalty(damage: DamageParts, roller: Combatant, rules: RuleSet) -> DamageParts:
    """Return a combatant's damage that needs no attack roll, less what its effects take off every hit."""
    of_effects = (held.rule for held in held_rules(roller, "hit", rules) if held.effect)
    always = (rule for rule in of_effects if rule.test == ALWAYS and rule.of == "self" and not rule.optional)
    for extra in outcomes_of(always, ExtraDamage) if damage else ():
        if extra.dice.startswith("-"):
            damage = with_first_dice(damage, damage[0].dice.plus(parse_damage(extra.dice)[0].dice))
    return damage
