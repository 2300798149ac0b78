"""Character classes: hit dice, armor training, and B/X's saves and attack bonuses."""

from functools import cache
from typing import Literal

from msgspec.structs import replace

from flatfoot.rules.creatures.creature import BX_SAVES, Creature
from flatfoot.rules.creatures.gear import Category
from flatfoot.rules.record import Record, table

HIGHEST_CLASS_LEVEL = 20
BX_ATTACK_BONUS = (0, 2, 5, 7, 9)
NORMAL_HUMAN_SAVES = (14, 15, 16, 17, 18)


class CharacterClass(Record, frozen=True, rename="kebab"):
    die: int
    armor: Category
    bx: str
    unarmored: str = ""  # the ability that its Unarmored Defense adds
    casts: str = ""  # its spellcasting ability
    games: tuple[str, ...] = ("5e",)
    saves: tuple[str, ...] = ()
    slots: Literal["", "full", "half", "pact"] = ""
    shields: bool = False
    later_armor: Category = "none"
    armor_2024: Category | None = None

    @property
    def has_features(self) -> bool:
        return bool(self.saves)

    def under(self, edition: str) -> "CharacterClass":
        """Return the class with the armor training that it has in this edition."""
        if edition != "2024" or not self.armor_2024:
            return self
        return replace(self, armor=self.armor_2024, later_armor=self.armor_2024)


class BxClass(Record, frozen=True):
    die: int
    band: int
    saves: tuple[tuple[int, ...], ...]
    spells: str = ""  # the list that it casts from

    def rank(self, level: int) -> int:
        return min(max(level - 1, 0) // self.band, len(self.saves) - 1)


@cache
def classes() -> dict[str, CharacterClass]:
    return table("classes", dict[str, CharacterClass])


@cache
def _bx_classes() -> dict[str, BxClass]:
    return table("bx-classes", dict[str, BxClass])


def class_of(creature: Creature) -> CharacterClass | None:
    return classes().get(creature.class_name or "")


def bx_class(name: str | None) -> BxClass:
    """Return the B/X class that a class plays as. Whoever has no class fights and saves as a fighter."""
    known = classes().get(name or "")
    return _bx_classes()[known.bx if known else "fighter"]


def bx_saves(class_name: str | None, level: int) -> dict[str, int]:
    """Return the target numbers of the five B/X saves. Level 0 is a normal human."""
    plays_as = bx_class(class_name)
    return dict(zip(BX_SAVES, plays_as.saves[plays_as.rank(level)] if level else NORMAL_HUMAN_SAVES, strict=True))
