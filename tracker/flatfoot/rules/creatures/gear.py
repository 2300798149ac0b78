"""The tables of armor and weapons."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Literal

from flatfoot.rules.record import Record, table

Category = Literal["none", "light", "medium", "heavy"]
CATEGORIES: tuple[Category, ...] = ("none", "light", "medium", "heavy")

_MAGIC = re.compile(r"[+-]\d{1,3}\b")


class Armor(Record, frozen=True):
    category: Category
    bonus: int
    price: int = 0
    strength: int = 0  # the score below which it slows its wearer
    bx: Category | None = None
    games: tuple[str, ...] = ("5e",)  # whose books list it
    aliases: tuple[str, ...] = ()
    metal: bool = False


class Weapon(Record, frozen=True):
    dice: str
    type: str
    traits: tuple[str, ...] = ()
    versatile: bool = False
    games: dict[str, str] = {}
    aliases: tuple[str, ...] = ()


@cache
def armors() -> dict[str, Armor]:
    return table("armor", dict[str, Armor])


@cache
def weapons() -> dict[str, Weapon]:
    return table("weapons", dict[str, Weapon])


def find_armor(text: str) -> tuple[str, int] | None:
    """Return the table's key and the magic bonus for a name such as "+1 Studded Leather Armor"."""
    return _find(text, _armor_names())


def find_own(text: str, gear: Mapping[str, Armor | Weapon]) -> tuple[str, int] | None:
    """Return the key and the magic bonus of one of a rule set's own armors or weapons."""
    return _find(text, _names(gear)) if gear else None


def gear_key(name: str) -> str:
    """Return the key under which a rule set keeps an armor or a weapon of this name."""
    return " ".join(_MAGIC.sub("", name).replace('"', "").lower().split())


def weapon_of(name: str, own: Weapon | None) -> tuple[str, Weapon | None]:
    """Return the key and the record of an attack's weapon: the GM's own if it has one, or else the one it mentions."""
    key = gear_key(name) if own else weapon_in(name)
    return key, own or weapons().get(key)


@lru_cache(maxsize=1024)
def find_weapon(text: str) -> tuple[str, int] | None:
    return _find(text, _weapon_names())


@lru_cache(maxsize=1024)
def weapon_in(name: str) -> str:
    """Return the key of the weapon that an attack's name mentions, as "Flame Tongue Longsword" does, or ""."""
    words = re.findall(r"[^\W\d_]+", name)
    mentions = (" ".join(words[n : n + count]) for count in (3, 2, 1) for n in range(len(words) - count + 1))
    return next((found[0] for mention in mentions if (found := find_weapon(mention))), "")


def _find(text: str, names: dict[str, str]) -> tuple[str, int] | None:
    magic = _MAGIC.search(text)
    key = names.get(_lookup_key(_MAGIC.sub("", text)))
    return (key, int(magic[0]) if magic else 0) if key else None


def _lookup_key(name: str) -> str:
    return re.sub(r"[\W_]|armou?r", "", name.lower())


def _names(gear: Mapping[str, Armor | Weapon]) -> dict[str, str]:
    return {_lookup_key(name): key for key, item in gear.items() for name in (key, *item.aliases)}


@cache
def _armor_names() -> dict[str, str]:
    return _names(armors())


@cache
def _weapon_names() -> dict[str, str]:
    return _names(weapons())
