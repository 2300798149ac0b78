"""What a character sheet states beyond a stat block: classes, features and the parts of its armor.

A feature that the class data knows is played from there. Where the sheet has its own numbers for it, they win.
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.classes.feature_files import find_feature, name_key
from flatfoot.rules.classes.gather_features import features_of, own_files
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.editions import FIFTH


class ArmorParts(Struct, frozen=True):
    armor: str | None = None  # a key of the armor table
    armor_magic: int = 0
    shield: bool | None = None
    shield_magic: int = 0
    deflection: int = 0


class SheetFacts(Struct, frozen=True, kw_only=True):
    levels: Mapping[str, int] = {}  # by key of the class table, the first class first
    choices: Sequence[str] = ()  # its subclasses and species; its entries are looked up too
    uses: Mapping[str, int] = {}  # by feature
    damages: Mapping[str, str] = {}  # by feature, of those that add to a hit
    armor: ArmorParts | None = None
    spell_dc: int | None = None


def with_sheet(creature: Creature, sheet: SheetFacts) -> Creature:
    """Return the character with its classes and features. The entries of known features make way for the class data."""
    if len(sheet.levels) > 1:
        creature = replace(creature, class_name=next(iter(sheet.levels)), levels=dict(sheet.levels))
    described = [entry.name for entry in creature.actions if entry.kind != "spell" and not entry.rolls]
    features = _features(creature)
    for text in (*sheet.choices, *described):
        found = find_feature(text, own_files(creature))
        if found and name_key(found[1]) not in features and found[1] not in creature.features:
            creature = replace(creature, features=(*creature.features, found[1]))
            features = _features(creature)

    def known(text: str) -> Feature | None:
        found = find_feature(text, own_files(creature)) or find_feature(
            text.removesuffix(" Points"), own_files(creature)
        )
        return features.get(name_key(found[1] if found else text))

    uses = {one.name: n for name, n in sheet.uses.items() if (one := known(name)) and one.uses not in (0, n)}
    extras = [rider for rider in creature.extras if not known(rider.label) and rider.label not in sheet.damages]
    extras += (Rider(name, damage) for name, damage in sheet.damages.items() if _is_own_extra(known(name), damage))
    counted = [name for name in creature.features if _is_in_attack(features.get(name_key(name)), creature.actions)]
    return replace(
        creature,
        actions=tuple(entry for entry in creature.actions if entry.name not in described or not known(entry.name)),
        features=tuple(name for name in creature.features if name not in counted),
        uses=uses,
        extras=tuple(extras),
        spell_dc=sheet.spell_dc,
    )


def _features(creature: Creature) -> dict[str, Feature]:
    return {name_key(feature.name): feature for feature in features_of(creature, FIFTH)}


def _is_own_extra(feature: Feature | None, damage: str) -> bool:
    if feature is None:
        return True
    dice = [[part.dice for part in parse_damage(text)] for text in (feature.extra, damage)]
    return bool(feature.extra) and not feature.smite and dice[0] != dice[1]


def _is_in_attack(feature: Feature | None, entries: Sequence[Action]) -> bool:
    """Return whether a feature adds to the damage of a spell whose damage on the sheet already has a bonus."""
    improved = {name for rule in (feature.rules if feature else ()) if rule.when == "hit" for name in rule.test.entry}
    damages = (entry.attack.damage for entry in entries if entry.attack and entry.name in improved)
    return any(part.dice.modifier for damage in damages for part in parse_damage(damage))
