"""Adds a character's features to its stat block, and takes them off again. What the GM stated always wins.

A combatant in a fight has the stat block with its features. The campaign's file, forms and editors have it as stated.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from flatfoot.phrases import ordinal
from flatfoot.rules.armor.printed_ac import unarmored_ability
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.classes.armor_training import heaviest_armor
from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.classes.feature_files import name_key
from flatfoot.rules.classes.gather_features import features_of, has_srd_classes, switched_on
from flatfoot.rules.combat.weapon_attack import weapon_action
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, FromFeature, Rider
from flatfoot.rules.creatures.creature import Creature, Resistance
from flatfoot.rules.creatures.derived import NOTHING_DERIVED, Derived
from flatfoot.rules.creatures.gear import find_weapon
from flatfoot.rules.damage import damage_text, parse_damage, with_first_dice
from flatfoot.rules.dice import parse_dice, summed
from flatfoot.rules.editions import Edition
from flatfoot.rules.ruleset import RuleSet


def as_stated(creature: Creature) -> Creature:
    """Return the stat block without anything that features have added."""
    derived = creature.derived
    is_marked = any(entry.feature for entry in creature.actions) or any(rider.feature for rider in creature.extras)
    if derived == NOTHING_DERIVED and not is_marked:
        return creature
    displaced = {name_key(entry.name): entry for entry in derived.displaced}
    entries = (displaced.get(name_key(entry.name)) if entry.feature else entry for entry in creature.actions)
    return replace(
        creature,
        derived=NOTHING_DERIVED,
        actions=tuple(entry for entry in entries if entry),
        extras=tuple(rider for rider in creature.extras if not rider.feature),
        saves={ability: bonus for ability, bonus in creature.saves.items() if ability not in derived.saves},
        slots=() if derived.slots else creature.slots,
        attacks_per_turn=1 if derived.attacks else creature.attacks_per_turn,
        resist=_without_types(creature.resist, derived.resist),
        immune=_without_types(creature.immune, derived.immune),
        immune_conditions=tuple(name for name in creature.immune_conditions if name not in derived.immune_conditions),
    )


def with_features(creature: Creature, rules: RuleSet) -> Creature:
    """Return the stat block with its features under these rules. It is the same object if that changes nothing."""
    stated = as_stated(creature)
    if not (stated.class_name or stated.features or any(entry.by_scores for entry in stated.actions)):
        return stated
    features = features_in_force(stated, rules)
    new = _with_entries(_with_numbers(stated, features, rules), features, rules) if features else stated
    new = replace(new, actions=tuple(_by_scores(entry, new, rules) for entry in new.actions))
    return creature if new == creature else new


def with_own_features(who: Combatant, rules: RuleSet) -> Combatant:
    creature = with_features(who.creature, rules)
    return who if creature is who.creature else replace(who, creature=creature)


def features_in_force(stated: Creature, rules: RuleSet) -> list[Feature]:
    """Return the features that are switched on, with the GM's own counts of uses."""
    if stated.class_name and not stated.level:  # only how it holds a weapon is known
        novice = replace(stated, level=1, features=())
        held = (one for one in switched_on(features_of(novice, rules.game), stated) if one.weapon)
        unlisted = [Feature(one.name, weapon=one.weapon, listed=False) for one in held]
        return unlisted + features_in_force(replace(stated, class_name=None), rules)
    features = switched_on(features_of(stated, rules.game), stated)
    return [replace(one, uses=stated.uses.get(one.name, one.uses)) for one in features]


def _without_types(listed: tuple[Resistance, ...], types: tuple[str, ...]) -> tuple[Resistance, ...]:
    return tuple(one for one in listed if one.type not in types or one != Resistance(one.type))


def _new(names: Iterable[str], stated: Iterable[object]) -> tuple[str, ...]:
    known = list(stated)
    return tuple(name for name in dict.fromkeys(names) if name not in known and Resistance(name) not in known)


def _with_numbers(stated: Creature, features: list[Feature], rules: RuleSet) -> Creature:
    """Return the stat block with what its features do to its saves, slots, attacks, resistances and armor."""
    game, ac_is_open = rules.game, stated.ac is None
    features = [one for one in features if not _has_stated_damage(stated, one)]
    attacks = max((one.attacks for one in features), default=1)
    slots = max((one.slots for one in features), default=())
    derived = Derived(
        saves=_new((ability for one in features for ability in one.saves), stated.saves),
        slots=bool(slots) and not stated.slots,
        attacks=attacks > 1 and stated.attacks_per_turn == 1,
        resist=_new((kind for one in features for kind in one.resist), stated.resist),
        immune=_new((kind for one in features for kind in one.immune), stated.immune),
        immune_conditions=_new((name for one in features for name in one.immune_conditions), stated.immune_conditions),
        crit_range=min((one.crit_range for one in features), default=20),
        crit_dice=sum(one.crit_dice for one in features),
        weapons=tuple(one.weapon for one in features if one.weapon),
        armor=tuple(_armor_bonuses(stated, features, game)) if ac_is_open else (),
        training=heaviest_armor(stated, features, game) if has_srd_classes(stated) else "none",
        shield_is_useless=ac_is_open and any(one.shield_is_useless for one in features),
        initiative=max((one.initiative for one in features), default=0),
        spell_healing=sum(one.spell_healing for one in features),
        healer_regains=sum(one.healer_regains for one in features),
        heals_most=any(one.heals_most for one in features),
    )
    saves = {ability: game.ability(stated, ability) + stated.proficiency_bonus for ability in derived.saves}
    return replace(
        stated,
        derived=derived,
        saves=stated.saves | saves,
        slots=slots if derived.slots else stated.slots,
        attacks_per_turn=attacks if derived.attacks else stated.attacks_per_turn,
        resist=(*stated.resist, *map(Resistance, derived.resist)),
        immune=(*stated.immune, *map(Resistance, derived.immune)),
        immune_conditions=(*stated.immune_conditions, *derived.immune_conditions),
    )


def _armor_bonuses(stated: Creature, features: list[Feature], game: Edition) -> Iterator[tuple[str, int]]:
    """Yield what each feature adds to the AC. Of several ways to work out a base AC, only the best counts."""
    armor, ability = game.armor(stated), unarmored_ability(stated, game)
    base = (armor.bonus if armor else stated.natural) + (game.ability(stated, ability) if ability else 0)
    for feature in features:
        if bonus := feature.armor + (max(0, feature.base_armor - base) if feature.base_armor else 0):
            yield feature.name, bonus


def _has_stated_damage(stated: Creature, feature: Feature) -> bool:
    return any(name_key(rider.label) == name_key(feature.name) for rider in stated.extras)


def _with_entries(creature: Creature, features: list[Feature], rules: RuleSet) -> Creature:
    """Return the stat block with an entry for each feature, and an extra for each that is ticked on a hit."""
    by_name = {one.name: one for one in features}
    improved = {one.improves: one.rules for one in features if one.improves}
    entries, extras, displaced = list(creature.actions), list(creature.extras), []
    places = {name_key(entry.name): n for n, entry in enumerate(entries) if entry.kind != "spell"}
    for feature in (one for one in features if one.listed and not _has_stated_damage(creature, one)):
        weapon = _wielded(feature, entries, creature, rules)
        own_rules = () if feature.improves else improved.get(feature.name, feature.rules)
        entry = _entry(replace(feature, rules=own_rules), by_name.get(feature.pool, feature), weapon, rules)
        place = places.get(name_key(feature.name))
        if place is None:
            entries.append(entry)
        elif entries[place].rolls or entries[place].rules:
            continue
        else:
            displaced.append(entries[place])
            entries[place] = replace(entry, uses=entry.uses if feature.pool else entries[place].uses or entry.uses)
        extras += _extras(feature, creature)
    derived = replace(creature.derived, displaced=tuple(displaced))
    return replace(creature, actions=tuple(entries), extras=tuple(extras), derived=derived)


def _wielded(feature: Feature, entries: list[Action], creature: Creature, rules: RuleSet) -> str:
    """Return the name of its attack with the feature's own weapon, which is added to the entries if they lack it."""
    if not feature.wields:
        return ""
    own = (entry for entry in entries if entry.attack and (find_weapon(entry.name) or ("",))[0] == feature.wields)
    if not (attack := next(own, None)):
        attack = weapon_action(feature.wields, creature, rules)
        assert attack
        entries.append(replace(attack, feature=FromFeature(feature.origin)))
    return attack.name


def _entry(feature: Feature, supply: Feature, weapon: str, rules: RuleSet) -> Action:
    """Return a feature's entry. `supply` is the feature whose uses it spends, which may be itself."""
    text, yours = feature.text, feature.yours
    if (feature.armor or feature.base_armor) and not system_of(rules).armor_deflects:
        text, yours = "", f"{text} This armor system has no place for that. {yours}".strip()
    return Action(
        feature.name,
        feature.kind,
        f"{text} {yours}".strip(),
        note=_supply_note(feature, supply),
        save=feature.save,
        routine=(weapon,) * feature.strikes,
        uses=supply.uses,
        per_rest=supply.rest == "short",
        pool=feature.pool,
        cost=feature.cost,
        rules=feature.rules,
        feature=FromFeature(feature.origin, yours, one_per_short_rest=supply.rest == "one"),
    )


def _supply_note(feature: Feature, supply: Feature) -> str:
    if not supply.uses:
        return ""
    if feature.pool:
        return feature.pool if feature.cost == 1 else f"{feature.cost} {feature.pool}"
    return {"long": "long rest", "short": "short rest", "one": "long rest; a short rest gives 1"}[feature.rest]


def _extras(feature: Feature, creature: Creature) -> Iterator[Rider]:
    """Yield what can be ticked on a hit. A smite has one extra for each level of slot that adds to it."""
    if not feature.smite:
        if feature.extra or any(rule.when == "hit" and rule.optional for rule in feature.rules):
            yield Rider(feature.name, feature.extra, feature=feature.name)
        return
    damage, levels = parse_damage(feature.extra), [level for level, count in enumerate(creature.slots, 1) if count]
    for n, level in enumerate([level for level in levels if level <= feature.smite.highest] or levels[:1] or [1]):
        more = [parse_dice(feature.smite.per_slot)] * (min(level, feature.smite.highest) - 1)
        text = damage_text(with_first_dice(damage, summed([damage[0].dice, *more])))
        yield Rider(f"{feature.name} {ordinal(level)}" if n else feature.name, text, feature=feature.name, slot=level)


def _by_scores(entry: Action, creature: Creature, rules: RuleSet) -> Action:
    """Return an attack that was given as a weapon's name with its present bonus and damage."""
    now = weapon_action(entry.name, creature, rules) if entry.by_scores and entry.attack else None
    if not (now and now.attack and entry.attack):
        return entry
    return replace(entry, attack=replace(now.attack, riders=entry.attack.riders))
