"""A critical hit's damage, under each of the five formulas."""

from flatfoot.rules.damage import DamagePart
from flatfoot.rules.damage_roll import DamageRoll
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import Formula


def apply_crit_formula(part: DamagePart, formula: Formula) -> DamageRoll:
    """Return what to roll for one part of a crit's damage.

    A subtracted die is a modifier, and a part with no dice is a total that was already rolled.
    """
    if part.rolled_from and formula != "none":
        return _from_ordinary_roll(part.dice.modifier, part.rolled_from, part.type, formula)
    dice = part.dice
    highest = Dice(dice.added).highest
    if part.once:
        return DamageRoll(dice, part.type)
    if formula == "none" or not highest:
        return DamageRoll(dice, part.type, highest)
    if formula == "max+roll":
        return DamageRoll(dice, part.type, highest, maximized=highest)
    if formula == "double-total":
        return DamageRoll(dice, part.type, highest, factor=2)
    if formula == "max":
        subtracted = tuple(group for group in dice.groups if group.sign < 0)
        return DamageRoll(Dice(subtracted, dice.modifier), part.type, highest, maximized=highest)
    return DamageRoll(_doubled(dice), part.type, highest)


def _from_ordinary_roll(total: int, dice: Dice, kind: str, formula: Formula) -> DamageRoll:
    """Apply the formula to a total that was rolled on `dice` as for a plain hit. It never lowers the total."""
    highest = Dice(dice.added).highest
    if formula == "max+roll":
        return DamageRoll(Dice((), total), kind, maximized=highest)
    if formula == "double-total":
        return DamageRoll(Dice((), total), kind, factor=2)
    if formula == "max":
        return DamageRoll(Dice((), max(dice.highest, total) - highest), kind, maximized=highest)
    return DamageRoll(Dice(dice.added, total), kind)


def _doubled(dice: Dice) -> Dice:
    """Return the dice with each added group repeated right after itself."""
    groups = []
    for group in dice.groups:
        groups += [group, group] if group.sign > 0 else [group]
    return Dice(tuple(groups), dice.modifier)
