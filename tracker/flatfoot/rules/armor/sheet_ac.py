"""Reconciles a character sheet's AC, which may follow the table's rules and not the book's, with its parts."""

from msgspec.structs import replace

from flatfoot.rules.armor.printed_ac import book_ac
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.ruleset import RuleSet


def table_ac(character: Creature, rules: RuleSet) -> int | None:
    """Return what its parts make under the table's rules, with the armor intact. None if a part is not stated."""
    defense = system_of(rules).defense(Combatant(0, character, "character"), rules)
    return None if defense.lacks else defense.total


def reconciled(character: Creature, rules: RuleSet) -> Creature:
    """Drop what a split left over, if the table's rules explain the AC without it."""
    if not character.remainder or character.armor is None or character.inferred_dex is not None:
        return character
    stated = replace(character, remainder=0)
    explained = character.ac == table_ac(stated, rules) == book_ac(character, rules.game)
    return stated if explained else character


def sheet_ac(creature: Creature, rules: RuleSet) -> int:
    """Return the AC for its sheet: the one that was given while the table's rules make it, or else the book's."""
    if creature.ac is not None and not creature.remainder and creature.ac == table_ac(creature, rules):
        return creature.ac
    return book_ac(creature, rules.game)
