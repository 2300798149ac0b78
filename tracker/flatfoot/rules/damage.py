"""Damage as it is written: dice and numbers, each part with a type (`1d8+3 slashing + 2d8 radiant`)."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.dice import Dice, check_count, parse_dice
from flatfoot.rules.refusal import Refusal, unknown

UNTYPED = "untyped"
WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
PHYSICAL = (*WEAPON_TYPES, UNTYPED)
ENERGY = ("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder")
TYPES = (*PHYSICAL, *ENERGY)

_TYPE = re.compile(r"((?!min\d)[^\W\d_]{3,})", re.IGNORECASE)


class DamagePart(Struct, frozen=True):
    """Dice of one damage type. `once` marks dice that a crit neither maximizes nor doubles."""

    dice: Dice
    type: str = UNTYPED
    once: bool = False
    rolled_from: Dice | None = None  # the dice behind a typed total that a crit's formula has yet to be applied to

    @property
    def physical(self) -> bool:
        return self.type in PHYSICAL

    def __str__(self) -> str:
        return str(self.dice) if self.type == UNTYPED else f"{self.dice} {self.type}"


DamageParts = tuple[DamagePart, ...]


def with_first_dice(damage: DamageParts, dice: Dice) -> DamageParts:
    """Return the damage with other dice in its first part."""
    return (replace(damage[0], dice=dice), *damage[1:])


def damage_type(word: str) -> str:
    if word.lower() not in TYPES:
        raise unknown("damage type", word, TYPES)
    return word.lower()


@lru_cache(maxsize=4096)
def parse_damage(text: str) -> DamageParts:
    """Parse damage text. A type covers everything back to the previous type. Empty text is no damage."""
    pieces = _TYPE.split(text)
    parts = []
    for dice, word in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        kind = damage_type(word) if word else UNTYPED
        if dice.strip():
            parts.append(DamagePart(parse_dice(dice), kind))
        elif word:
            raise Refusal(f"Put a number or dice before the type, as in 2d6 {kind}.")
    check_count(sum(part.dice.count for part in parts))
    return tuple(parts)


def damage_text(damage: DamageParts) -> str:
    """Return the text that `parse_damage` reads back as the same parts."""
    last = len(damage) - 1
    return " + ".join(f"{part.dice} {part.type}" if n < last else str(part) for n, part in enumerate(damage))
