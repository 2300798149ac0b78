"""The features in rules/features/*.toml, before their numbers are filled in. Each file is read when first wanted."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import fields, replace

from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.gear import Category
from flatfoot.rules.editions import Edition
from flatfoot.rules.record import Record, table
from flatfoot.rules.refusal import unknown

CHOICES, ARMOR = "choices", "armor"  # the files that belong to no class


class Listing(Struct, frozen=True, rename="kebab"):
    """Who gets a feature, and what its numbers depend on. `body` has the rest of its table: a `Feature` to fill in."""

    name: str
    aliases: tuple[str, ...] = ()
    level: int | dict[str, int] = 1  # perhaps by edition
    edition: str = ""
    of: tuple[str, ...] = ()  # the subclasses or species that bring it
    choice: str = ""  # what kind of choice it is, if nothing brings it
    choose: tuple[str, ...] = ()  # it only asks for one of these features, until the character has one
    types: tuple[str, ...] = ()  # it is one feature for each of these damage types
    ability: str = ""  # of its DC; by default its class's
    wearing: tuple[Category, ...] = ()  # the only armor in which it works
    no_shield: bool = False  # it does not work with one
    at_least_one: bool = False  # its dice give no less, whatever the modifier
    by_level: dict[str, dict[int, int | str]] = {}  # numbers, each from the level at which it changes
    by_edition: dict[str, dict[str, int | str]] = {}
    same_as: str = ""  # the class whose feature of this name it is
    file: str = ""
    body: dict[str, Any] = {}

    @property
    def comes_with_class(self) -> bool:
        return not (self.of or self.choice)

    def level_in(self, game: Edition) -> int:
        return self.level if isinstance(self.level, int) else self.level[game.key]

    def is_in(self, game: Edition) -> bool:
        return self.edition in ("", game.key)


class FeatureFile(Struct, frozen=True):
    groups: dict[str, tuple[str, ...]]  # its subclasses or species, with their other names
    listings: tuple[Listing, ...]


class _Raw(Record, frozen=True):
    features: list[dict[str, Any]]
    groups: dict[str, tuple[str, ...]] = {}
    ability: str = ""


_LISTING_KEYS = {field.encode_name for field in fields(Listing)}


def file_names() -> list[str]:
    """Return the files whose features can be chosen by name."""
    return [CHOICES, *(name for name, known in classes().items() if known.has_features)]


@cache
def feature_file(name: str) -> FeatureFile:
    raw = table(f"features/{name}", _Raw)
    ability = raw.ability or (classes()[name].casts if name in classes() else "")
    listings: list[Listing] = []
    for feature in raw.features:
        body = {key: value for key, value in feature.items() if key not in _LISTING_KEYS}
        listing = msgspec.convert({"ability": ability, **feature, "file": name, "body": body}, Listing, strict=False)
        listings += _variants(listing)
    return FeatureFile(raw.groups, tuple(listings))


def _variants(listing: Listing) -> Iterator[Listing]:
    """Yield the features that one table stands for: one for each type, or another class's in each edition."""
    if listing.same_as:
        for other in feature_file(listing.same_as).listings:
            if other.name == listing.name:
                yield replace(other, level=listing.level, of=listing.of, choice=listing.choice, file=listing.file)
    elif listing.types:
        for kind in listing.types:
            groups = tuple(group.format(type=kind) for group in listing.of)
            yield replace(listing, name=f"{listing.name} ({kind})", of=groups, types=(kind,))
    else:
        yield listing


def name_key(name: str) -> str:
    """Return a name without its case, spaces and punctuation."""
    return re.sub(r"[\s_'’():,.-]", "", name.casefold())


@cache
def _names_in(file: str) -> dict[str, str]:
    """Return each name that can be chosen from a file, by its key and those of its other names."""
    found = feature_file(file)
    named = {listing.name: listing.aliases for listing in found.listings} | found.groups
    return {name_key(word): name for name, aliases in named.items() for word in (name, *aliases)}


def find_feature(text: str, first: tuple[str, ...] = ()) -> tuple[str, str] | None:
    """Return the file and the proper name of a feature, subclass or species. The `first` files are tried first.

    A sheet's heading, as in "Fighting Style: Archery", may stand before the name.
    """
    keys = dict.fromkeys([name_key(text), name_key(text.rpartition(":")[2])])
    for key in keys:
        for file in (*first, *file_names()):
            if name := _names_in(file).get(key):
                return file, name
    return None


def feature_named(text: str, first: tuple[str, ...] = ()) -> str:
    """Return the proper name of a feature, subclass or species, or refuse it and suggest the nearest."""
    if found := find_feature(text, first):
        return found[1]
    raise unknown("feature", text, dict.fromkeys(name for file in file_names() for name in _names_in(file).values()))


def choices_for(class_names: tuple[str, ...], game: Edition) -> dict[str, str]:
    """Return what a character of these classes can choose, each with its kind, such as "subclass" or "feat"."""
    offered = {}
    for file in (*(name for name in class_names if name in file_names()), CHOICES):
        found = feature_file(file)
        listings = [listing for listing in found.listings if listing.is_in(game)]
        for group in (group for group in found.groups if any(group in listing.of for listing in listings)):
            offered[group] = "species" if file == CHOICES else "subclass"
        offered |= {listing.name: listing.choice for listing in listings if listing.choice}
    return offered
