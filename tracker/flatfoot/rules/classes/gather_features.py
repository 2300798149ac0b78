"""Gathers a character's features: those of its classes and levels, those chosen by name, and its gear's penalties."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from flatfoot.phrases import listed
from flatfoot.rules.classes.armor_training import bears_on, gear_penalties
from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.classes.feature_files import ARMOR, CHOICES, Listing, feature_file, find_feature, name_key
from flatfoot.rules.classes.fill_feature import filled
from flatfoot.rules.classes.spell_slots import spell_slots
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.creatures.character_classes import HIGHEST_CLASS_LEVEL, classes
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot.rules.record import table

SAVING_THROWS, SPELLCASTING = "Saving Throws", "Spellcasting"


def features_of(creature: Creature, game: Edition) -> list[Feature]:
    """Return all of a creature's features, those that are switched off too. Of two with one name, the better counts."""
    if not game.has_class_features:
        return _old_school_features().get(creature.class_name or "", []) if creature.level else []
    found = [*_of_class_tables(creature, game), *_of_classes(creature, game), *_chosen(creature, game)]
    names = {feature.name for feature in found}
    found = [feature for feature in found if names.isdisjoint(feature.options)]
    if has_srd_classes(creature):
        penalties = gear_penalties(creature, switched_on(found, creature), game)
        listings = (one for one in feature_file(ARMOR).listings if one.name in penalties and one.is_in(game))
        suffered = (filled(listing, 1, creature, game, "its gear") for listing in listings)
        found += [penalty for penalty in suffered if bears_on(penalty, creature)]
    best: dict[str, Feature] = {}
    for feature in found:
        best[feature.name] = max(best.get(feature.name, feature), feature, key=lambda one: (one.attacks, one.uses))
    return list(best.values())


def switched_on(features: Iterable[Feature], creature: Creature) -> list[Feature]:
    off = set(map(name_key, creature.forgotten))
    return [feature for feature in features if not off or name_key(feature.name) not in off]


def has_srd_classes(creature: Creature) -> bool:
    """Return whether it has a class and a level, and the features of each of its classes are known."""
    return bool(creature.class_levels) and len(own_files(creature)) == len(creature.class_levels)


def own_files(creature: Creature) -> tuple[str, ...]:
    return tuple(name for name in creature.class_levels if name in classes() and classes()[name].has_features)


@cache
def _old_school_features() -> dict[str, list[Feature]]:
    return table("old-school/features", dict[str, list[Feature]])


def _of_class_tables(creature: Creature, game: Edition) -> Iterator[Feature]:
    """Yield the proficient saves, which only the first class gives, and the spell slots."""
    levels = {name: creature.class_levels[name] for name in own_files(creature)}
    if creature.class_name in levels:
        saves = classes()[creature.class_name].saves
        text = f"It is proficient in {listed([SAVE_NAMES[ability] for ability in saves])} saves."
        yield Feature(SAVING_THROWS, creature.class_name, text=text, saves=saves, listed=False)
    if slots := spell_slots(levels, game):
        casters = ", ".join(f"{name} {level}" for name, level in levels.items() if classes()[name].slots)
        yield Feature(SPELLCASTING, casters, text="Its spell slots, from level 1 up.", slots=slots, listed=False)
    for name in (name for name in creature.class_levels if name not in levels):
        yours = f"All the features of the {name}, which is not a class of the SRD."
        yield Feature(name.capitalize(), name, yours=yours)


def _of_classes(creature: Creature, game: Edition) -> Iterator[Feature]:
    for name in own_files(creature):
        level = creature.class_levels[name]
        for listing in feature_file(name).listings:
            if listing.comes_with_class and listing.is_in(game) and listing.level_in(game) <= level:
                yield _as_worn(listing, level, creature, game, f"{name} {listing.level_in(game)}")


def _chosen(creature: Creature, game: Edition) -> Iterator[Feature]:
    """Yield what each chosen name is, and what it brings by the level in its class, or else by the total level."""
    for text in creature.features:
        if not (found := find_feature(text, own_files(creature))):
            yield Feature(text, "not in the SRD", yours="All that it does.")
            continue
        file, name = found
        level = creature.class_levels.get(file) or creature.level or 1
        named = [listing for listing in feature_file(file).listings if listing.name == name]
        for listing in _in_edition(named, game):
            yield _as_worn(listing, level, creature, game, listing.choice or "chosen")
        brought = [listing for listing in feature_file(file).listings if name in listing.of]
        if brought and file != CHOICES and file not in creature.class_levels:
            yield Feature(name, "subclass", yours=f"It gives nothing until a {file}'s level is given.")
            continue
        for listing in _in_edition(brought, game):
            if listing.level_in(game) <= level:
                yield _as_worn(listing, level, creature, game, name)


def _in_edition(listings: list[Listing], game: Edition) -> list[Listing]:
    """Return those of this edition. What only the other edition has is played as it is there."""
    return [listing for listing in listings if listing.is_in(game)] or listings


def _open_choice(listing: Listing, game: Edition, origin: str) -> Feature:
    """Return a feature that gives nothing until one of this edition's options has been added."""
    named = [one for one in feature_file(listing.file).listings if one.name.partition(" (")[0] in listing.choose]
    offered = list(dict.fromkeys(one.name for one in _in_edition(named, game)))
    yours = f"It gives nothing until its choice is added as a feature: {listed(offered, 'or')}."
    return Feature(listing.name, origin, yours=yours, options=tuple(one.name for one in named))


def _as_worn(listing: Listing, level: int, creature: Creature, game: Edition, origin: str) -> Feature:
    """Return the feature filled in. In armor or with a shield that rules it out, it keeps only its words."""
    if listing.choose:
        return _open_choice(listing, game, origin)
    feature = filled(listing, min(level, HIGHEST_CLASS_LEVEL), creature, game, origin)
    armor = game.armor(creature)
    category = armor.category if armor else "none"
    is_unknown = creature.armor is None and creature.ac is not None and "none" not in listing.wearing
    if listing.no_shield and creature.shield:
        worn = "with a shield"
    elif listing.wearing and category not in listing.wearing and not is_unknown:
        worn = f"in {creature.armor}" if category != "none" else "with no armor"
    else:
        return feature
    bare = Feature(feature.name, origin, feature.kind, f"It does nothing {worn}.")
    return replace(bare, uses=feature.uses, rest=feature.rest)
