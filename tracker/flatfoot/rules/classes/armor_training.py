"""The armor that a character is trained in, and the penalties for wearing other armor, or gear that is too heavy."""

from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.creatures.gear import CATEGORIES, Category, weapon_of
from flatfoot.rules.editions import Edition

_HEAVY_WEAPON_SCORE = 13
UNTRAINED_ARMOR, UNTRAINED_SHIELD = "Untrained Armor", "Untrained Shield"


def heaviest_armor(creature: Creature, features: list[Feature], game: Edition) -> Category:
    """Return the heaviest category that it is trained in. A class after the first gives less than it does alone."""
    first, *later = (classes()[name].under(game.key) for name in creature.class_levels)
    trained = [first.armor, *(known.later_armor for known in later), *(feature.training for feature in features)]
    return max(trained, key=CATEGORIES.index)


def gear_penalties(creature: Creature, features: list[Feature], game: Edition) -> list[str]:
    """Return the names of those features of armor.toml that apply, if it has the weapons that they name."""
    armor, penalties = game.armor(creature), []
    if armor and CATEGORIES.index(armor.category) > CATEGORIES.index(heaviest_armor(creature, features, game)):
        penalties.append(UNTRAINED_ARMOR)
    if creature.shield and not any(classes()[name].shields for name in creature.class_levels):
        penalties.append(UNTRAINED_SHIELD)
    if armor and creature.scores.get("str", armor.strength) < armor.strength:
        penalties.append("Armor Too Heavy")
    if creature.size in ("tiny", "small"):
        penalties.append("Too Small for Heavy Weapons")
    for ability, name in (("str", "Too Weak for Heavy Weapons"), ("dex", "Too Clumsy for Heavy Bows")):
        if creature.scores.get(ability, _HEAVY_WEAPON_SCORE) < _HEAVY_WEAPON_SCORE:
            penalties.append(name)
    return penalties


def bears_on(penalty: Feature, creature: Creature) -> bool:
    """Return whether a penalty names no weapons, or one that the creature has."""
    named = {weapon for rule in penalty.rules for weapon in rule.test.weapon}
    held = (weapon_of(entry.name, entry.attack.own_weapon)[0] for entry in creature.actions if entry.attack)
    return not named or not named.isdisjoint(held)
