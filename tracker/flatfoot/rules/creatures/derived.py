"""The records of what a character's features have added to its stat block, which is never stored."""

from typing import Literal

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.gear import Category
from flatfoot.rules.record import Record


class WeaponBonus(Record, frozen=True):
    """What a feature does for some weapons: those of these names, with this trait, or held this way."""

    names: tuple[str, ...] = ()
    trait: str = ""
    grip: Literal["", "one-hand", "two-hands"] = ""

    bonus: int = 0  # these count only in an attack that is worked out from the scores
    damage: int = 0
    die: str = ""  # in place of a smaller one
    finesse: bool = False
    magic: bool = False

    reroll: int = 0  # these count in any attack with such a weapon
    least: int = 1


class Derived(Record, frozen=True):
    """Which of a stat block's values come from features, and the features' numbers that have no place in it."""

    saves: tuple[str, ...] = ()
    slots: bool = False
    attacks: bool = False
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    immune_conditions: tuple[str, ...] = ()
    displaced: tuple[Action, ...] = ()  # stated entries that only described a feature, which has taken their place

    crit_range: int = 20  # of weapon attacks
    crit_dice: int = 0  # more of the weapon's dice on a critical hit in melee
    weapons: tuple[WeaponBonus, ...] = ()
    armor: tuple[tuple[str, int], ...] = ()  # named bonuses to an AC that nobody has stated
    training: Category = "none"
    shield_is_useless: bool = False
    initiative: int = 0
    spell_healing: int = 0  # added with the slot's level to what a spell heals
    healer_regains: int = 0  # with the slot's level, when its spell heals someone else
    heals_most: bool = False  # its spells' healing dice show their highest face


NOTHING_DERIVED = Derived()
