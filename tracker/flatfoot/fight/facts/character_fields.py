"""The facts of a character: its classes, its level and its features."""

from collections.abc import Iterable

from msgspec.structs import replace

from flatfoot.bestiary.describe import classes_text
from flatfoot.fight.facts.field_types import Field, number
from flatfoot.fight.facts.parse_values import MAX_LEVEL, UNSTATED, class_levels, whole
from flatfoot.rules.classes.feature_files import CHOICES, feature_file, feature_named, find_feature, name_key
from flatfoot.rules.classes.gather_features import features_of, own_files
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal, quoted, unknown, within
from flatfoot.rules.ruleset import RuleSet

_ATTACKS = number("Attacks a turn", "creature.attacks_per_turn", 1)
_ONE_LEVEL = number("Level", "creature.level", 1, MAX_LEVEL)


def _classes(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    stated = class_levels(text)
    levels = {name: level for name, level in stated.items() if level}
    total = within("Level", sum(levels.values()), 1, MAX_LEVEL) if levels else who.creature.level
    several = levels if len(levels) > 1 else {}
    return replace(
        who, creature=replace(who.creature, class_name=next(iter(stated), None), level=total, levels=several)
    )


def _level(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """The level of several classes is their sum, so it cannot be given as anything else."""
    new = _ONE_LEVEL.give(who, text, rules)
    if not who.creature.levels:
        return new
    if new.creature.level not in (None, who.creature.level):
        several = classes_text(who.creature)
        raise Refusal(f"The classes, {several}, add up to level {who.creature.level}. Change a level there.")
    return who


def _feature(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """Switch one of its features on again, or add a choice by its name."""
    creature = who.creature
    if not rules.game.has_class_features:
        raise Refusal(f"{rules.game.title} has no features to choose.")
    has = _names(feature.name for feature in features_of(creature, rules.game))
    name = has.get(name_key(text)) or feature_named(text, own_files(creature))
    chosen = creature.features if name_key(name) in has or name in creature.features else (*creature.features, name)
    kind = creature.kind or _type_of_species(name)
    forgotten = _without(creature.forgotten, name)
    return replace(who, creature=replace(creature, features=chosen, forgotten=forgotten, kind=kind))


def _type_of_species(name: str) -> str:
    """Return a species' creature type, by which a ghoul knows an elf. Any other feature has none."""
    return f"humanoid ({name.lower()})" if name in feature_file(CHOICES).groups else ""


def _forget(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """Remove an entry, an extra or a choice, or switch off a feature. One that a stated extra stood for comes back."""
    creature, key = who.creature, name_key(text)
    features = _names(feature.name for feature in features_of(creature, rules.game))
    stated = _names([*(entry.name for entry in creature.actions), *(rider.label for rider in creature.extras)])
    known = features | _names(creature.features) | stated
    if key not in known and (found := find_feature(text, own_files(creature))):
        key = name_key(found[1])  # by one of its other names
    if key not in known:
        raise unknown("action or feature", text, known.values())
    new = replace(
        creature,
        actions=tuple(entry for entry in creature.actions if name_key(entry.name) != key),
        extras=tuple(rider for rider in creature.extras if name_key(rider.label) != key),
        features=_without(creature.features, key),
        kind="" if creature.kind == _type_of_species(known[key]) else creature.kind,
    )
    if key in features and new.extras == creature.extras:
        new = _switched_off(new, features[key], rules)
    return replace(who, creature=new)


def _switched_off(creature: Creature, name: str, rules: RuleSet) -> Creature:
    if name in creature.forgotten or all(feature.name != name for feature in features_of(creature, rules.game)):
        return creature
    return replace(creature, forgotten=(*creature.forgotten, name))


def _uses(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """Give a feature another number of uses, as in "Rage 5". "Rage auto" goes back to its own."""
    typed, _, count = text.replace(":", " ").strip().rpartition(" ")
    counted = _names(one.name for one in features_of(who.creature, rules.game) if one.uses)
    if not typed:
        raise Refusal(f"Uses are written as “Rage 5”, not {quoted(text)}.")
    if not (name := counted.get(name_key(typed))):
        raise unknown("feature with uses", typed.strip(), counted.values())
    uses = {other: n for other, n in who.creature.uses.items() if other != name}
    if count.lower() not in UNSTATED:
        uses[name] = whole(f"The uses of {name}", count, 1, 1000)
    return replace(who, creature=replace(who.creature, uses=uses))


def _attacks(who: Combatant, text: str, rules: RuleSet) -> Combatant:
    """One attack a turn is what a stat block has anyway, so stating it switches off the features that give more."""
    who = _ATTACKS.give(who, text, rules)
    creature = who.creature
    for name in (one.name for one in features_of(creature, rules.game) if one.attacks > 1):
        if creature.attacks_per_turn == 1 and text.lower() not in UNSTATED:
            creature = _switched_off(creature, name, rules)
        else:
            creature = replace(creature, forgotten=_without(creature.forgotten, name))
    return replace(who, creature=creature)


def _names(names: Iterable[str]) -> dict[str, str]:
    return {name_key(name): name for name in names}


def _without(names: tuple[str, ...], unwanted: str) -> tuple[str, ...]:
    return tuple(name for name in names if name_key(name) != name_key(unwanted))


def _unread(who: Combatant, rules: RuleSet) -> str:
    return ""


FEATURE = Field("Feature", _feature, _unread)
FORGET = Field("Forget an attack, extra or feature", _forget, _unread)
USES = Field("A feature's uses", _uses, _unread)
ATTACKS = replace(_ATTACKS, give=_attacks)
CLASS = Field("Class", _classes, lambda who, _: classes_text(who.creature), choices=tuple(classes()))
LEVEL = replace(_ONE_LEVEL, give=_level)
