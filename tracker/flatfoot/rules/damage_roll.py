"""Damage on its way to a target: its rolls, and what armor takes off.

Amounts are integers for a real hit and NumPy arrays for odds, so no code between the dice and the hit points may branch
on them.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.damage import PHYSICAL, DamageParts
from flatfoot.rules.dice import Dice

Amount = Any  # int, or an array of them


class Damage(Struct, frozen=True):
    """The damage of one hit, save or hazard, before it is rolled."""

    parts: DamageParts
    flags: frozenset[str] = frozenset()  # attack forms, and: direct, exact, full, called, halved, advantage
    crit: bool = False
    over: int = 0  # how far the attack's total passed the defense
    weapon: str = ""  # a key of the weapon table
    full_damage_totals: tuple[int, ...] = ()  # typed totals that equal the maximum of the attacker's known dice
    added_to_total: int = 0  # added to a total that the table calls
    reduced: int = 0  # taken off by a reaction, from the parts in the order written

    @property
    def attack(self) -> bool:
        """Whether an attack roll was involved."""
        return "direct" not in self.flags and "exact" not in self.flags


class DamageRoll(Struct, frozen=True):
    """One part of the damage, with the crit formula applied: what is left to roll, and what is added to it."""

    dice: Dice
    type: str
    normal: int = 0  # the most that its dice show without a crit
    maximized: int = 0
    factor: int = 1

    @property
    def physical(self) -> bool:
        return self.type in PHYSICAL

    @property
    def average(self) -> int:
        return max(0, int(round((self.maximized + self.dice.mean) * self.factor, 6)))

    @property
    def least(self) -> int:
        return max(0, (self.maximized + self.dice.lowest) * self.factor)

    @property
    def most(self) -> int:
        return max(0, (self.maximized + self.dice.highest) * self.factor)

    def without(self, bonus: int) -> "DamageRoll":
        """Return the roll as it is called by a table that leaves this bonus out."""
        return replace(self, dice=self.dice.plus(-bonus))

    def amount(self, added: Amount, subtracted: Amount = 0) -> Amount:
        """Return the damage, given what the added and the subtracted dice show."""
        return at_least((self.maximized + added - subtracted + self.dice.modifier) * self.factor, 0)


class ArmorReduction(Struct, frozen=True):
    """What armor does to one hit's damage. The base class subtracts its own dice; systems subclass it."""

    label: str = ""
    dice: Dice = Dice()
    changes: str = ""  # what the log says when `reaching_armor` changes the damage
    repels: str = ""  # what it says instead when no physical damage is left
    marks: bool = True  # a full-damage hit would leave a mark

    def reaching_armor(
        self, damage_rolls: Sequence[DamageRoll], amounts: list[Amount], dice_total: Amount
    ) -> list[Amount]:
        """Return the damage of each part that reaches the armor."""
        return amounts

    def stops(self, physical: Amount, rolled: Amount) -> Amount:
        """Return how much physical damage the armor takes off, when its own dice total `rolled`."""
        return at_least(rolled, 0)


def at_least(amount: Amount, floor: Amount) -> Amount:
    """Return the `max` of the two, for integers and arrays alike."""
    return amount - (amount - floor) * (amount < floor)


def at_most(amount: Amount, ceiling: Amount) -> Amount:
    """Return the `min` of the two, for integers and arrays alike."""
    return amount - (amount - ceiling) * (amount > ceiling)
