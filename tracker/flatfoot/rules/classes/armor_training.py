"""The armor that a character is trained in, and the penalties for wearing other or too heavy armor."""

from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.creatures.gear import CATEGORIES, Category
from flatfoot.rules.editions import Edition


def heaviest_armor(creature: Creature, features: list[Feature], game: Edition) -> Category:
    """Return the heaviest category that it is trained in. A class after the first gives less than it does alone."""
    first, *later = (classes()[name].under(game.key) for name in creature.class_levels)
    trained = [first.armor, *(known.later_armor for known in later), *(feature.training for feature in features)]
    return max(trained, key=CATEGORIES.index)


def armor_penalties(creature: Creature, features: list[Feature], game: Edition) -> list[str]:
    """Return the names of those features of armor.toml that apply."""
    armor, penalties = game.armor(creature), []
    if armor and CATEGORIES.index(armor.category) > CATEGORIES.index(heaviest_armor(creature, features, game)):
        penalties.append("Untrained Armor")
    if creature.shield and not any(classes()[name].shields for name in creature.class_levels):
        penalties.append("Untrained Shield")
    if armor and creature.scores.get("str", armor.strength) < armor.strength:
        penalties.append("Armor Too Heavy")
    return penalties
