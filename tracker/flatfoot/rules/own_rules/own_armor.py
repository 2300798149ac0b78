"""Keeps a creature's copy of an armor of the GM's in step with the rule set."""

from msgspec.structs import replace

from flatfoot.rules.armor.printed_ac import book_ac
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.ruleset import RuleSet


def with_current_armor(creature: Creature, rules: RuleSet) -> Creature:
    """Return the creature in its armor as these rules define it. Under rules that lack the armor it keeps its copy."""
    armor = rules.armors.get(creature.armor or "") if creature.own_armor else None
    if not armor or armor == creature.own_armor:
        return creature
    new = replace(creature, own_armor=armor)
    if creature.ac is None:
        return new
    return replace(new, ac=creature.ac + book_ac(new, rules.game) - book_ac(creature, rules.game))
