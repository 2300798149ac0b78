"""The facts of a character: its classes, its level and its features."""

from msgspec.structs import replace

from flatfoot.fight.facts.field_types import Field, number
from flatfoot.fight.facts.parse_values import MAX_LEVEL, class_levels
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.refusal import Refusal, within
from flatfoot.rules.ruleset import RuleSet

_ONE_LEVEL = number("Level", "creature.level", 1, MAX_LEVEL)


def _classes(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    stated = class_levels(text)
    levels = {name: level for name, level in stated.items() if level}
    total = within("Level", sum(levels.values()), 1, MAX_LEVEL) if levels else who.creature.level
    several = levels if len(levels) > 1 else {}
    return replace(
        who, creature=replace(who.creature, class_name=next(iter(stated), None), level=total, levels=several)
    )


def _classes_text(who: Combatant, rules: RuleSet) -> str:
    several = ", ".join(f"{name} {level}" for name, level in who.creature.levels.items())
    return several or who.creature.class_name or ""


def _level(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """The level of several classes is their sum, so it cannot be given as anything else."""
    new = _ONE_LEVEL.give(who, text, rules)
    if not who.creature.levels:
        return new
    if new.creature.level not in (None, who.creature.level):
        classes_text = _classes_text(who, rules)
        raise Refusal(f"The classes, {classes_text}, add up to level {who.creature.level}. Change a level there.")
    return who


CLASS = Field("Class", _classes, _classes_text, choices=tuple(classes()))
LEVEL = replace(_ONE_LEVEL, give=_level)
