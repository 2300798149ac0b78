"""What a character sheet states beyond a stat block: classes, features and the parts of its armor.

A feature that the class data knows is played from there. Where the sheet has its own numbers for it, they win.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.classes.armor_training import UNTRAINED_ARMOR, UNTRAINED_SHIELD
from flatfoot.rules.classes.feature import Feature
from flatfoot.rules.classes.feature_files import CHOICES, Listing, feature_file, find_feature, name_key
from flatfoot.rules.classes.gather_features import features_of, own_files
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.editions import FIFTH

_TRAINING = {"light": r"\blight|\blgt", "medium": r"\bmed", "heavy": r"\bheavy|\bhvy", "shield": r"\bshield|\bshl"}


class ArmorParts(Struct, frozen=True):
    armor: str | None = None  # a key of the armor table
    armor_magic: int = 0
    shield: bool | None = None
    shield_magic: int = 0
    deflection: int = 0


class SheetFacts(Struct, frozen=True, kw_only=True):
    levels: Mapping[str, int] = {}  # by key of the class table, the first class first
    subclasses: Sequence[str] = ()
    species: Sequence[str] = ()  # its names, such as "Hill Dwarf" and "Dwarf"
    edition: str = FIFTH.key
    training: Sequence[str] = ()  # the armor that it is proficient in, in the sheet's words
    uses: Mapping[str, int] = {}  # by feature
    damages: Mapping[str, str] = {}  # by feature, of those that add to a hit
    armor: ArmorParts | None = None
    spell_dc: int | None = None


def with_sheet(creature: Creature, sheet: SheetFacts) -> Creature:
    """Return the character with its classes and features. The entries of known features make way for the class data."""
    if len(sheet.levels) > 1:
        creature = replace(creature, class_name=next(iter(sheet.levels)), levels=dict(sheet.levels))
    described = [entry for entry in creature.actions if entry.kind != "spell" and not entry.rolls]
    files = own_files(creature)
    groups = (found[1] for text in (*sheet.subclasses, *sheet.species) if (found := find_feature(text, files)))
    features = _features(creature)
    for name in (*groups, *(name for entry in described for name in _chosen_in(entry, files, sheet))):
        if name_key(name) not in features and name not in creature.features:
            creature = replace(creature, features=(*creature.features, name))
            features = _features(creature)

    def known(text: str) -> Feature | None:
        return features.get(name_key(next((name for name, _ in _looked_up(text, files)), text)))

    uses = {one.name: n for name, n in sheet.uses.items() if (one := known(name)) and one.uses not in (0, n)}
    extras = [rider for rider in creature.extras if not known(rider.label) and rider.label not in sheet.damages]
    extras += (Rider(name, damage) for name, damage in sheet.damages.items() if _is_own_extra(known(name), damage))
    counted = [name for name in creature.features if _is_in_attack(features.get(name_key(name)), creature.actions)]
    return replace(
        creature,
        actions=tuple(entry for entry in creature.actions if entry not in described or not known(entry.name)),
        features=tuple(name for name in creature.features if name not in counted),
        forgotten=tuple(name for name in _trained_away(creature, sheet) if name_key(name) in features),
        uses=uses,
        extras=tuple(extras),
        spell_dc=sheet.spell_dc,
    )


def _looked_up(text: str, files: tuple[str, ...]) -> Iterator[tuple[str, list[Listing]]]:
    """Yield the proper name and the listings of what a sheet calls "Ki Points" or "Sap (Longsword)"."""
    for words in dict.fromkeys((text, text.removesuffix(" Points"), text.partition(" (")[0])):
        if found := find_feature(words, files):
            listings = [listing for listing in feature_file(found[0]).listings if listing.name == found[1]]
            if not text.startswith(f"{words} (") or any(listing.choice for listing in listings):
                yield found[1], listings


def _chosen_in(entry: Action, files: tuple[str, ...], sheet: SheetFacts) -> Iterator[str]:
    """Yield the features that an entry is, or that it names as "Fighting Style: Archery" does.

    A subclass's feature comes with that subclass alone, since another's Divine Strike is not the Life Domain's. Nor
    is 2014's Favored Enemy that of 2024.
    """
    for name, listings in _looked_up(entry.name, files):
        own = [listing for listing in listings if listing.edition in ("", sheet.edition)]
        own = own or [listing for listing in listings if not listing.comes_with_class]
        if not listings or any(not (sheet.subclasses and one.of) or one.file == CHOICES for one in own):
            yield name
        return
    for words in re.split(r"[,.;:()]| and | [-–—] ", f"{entry.note}, {entry.text[:60]}"):
        for name, listings in _looked_up(words, files):
            if any(listing.choice and listing.choice in entry.name.lower() for listing in listings):
                yield name


def _trained_away(creature: Creature, sheet: SheetFacts) -> Iterator[str]:
    """Yield the penalties that the sheet's training lifts. It may come from a subclass that the SRD lacks."""
    stated = " ".join(words for words in map(str.lower, sheet.training) if not re.search("bow|hammer", words))
    armor = FIFTH.armor(creature)
    if armor and armor.category in _TRAINING and re.search(rf"{_TRAINING[armor.category]}|\ball armor", stated):
        yield UNTRAINED_ARMOR
    if re.search(_TRAINING["shield"], stated):
        yield UNTRAINED_SHIELD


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
