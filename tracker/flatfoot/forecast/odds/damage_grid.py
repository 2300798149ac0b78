"""Every way that the dice of some damage can fall, sent through the rules at once. Each roll is one axis of a grid."""

from functools import cached_property, lru_cache
from itertools import groupby
from math import prod
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from flatfoot.fight.damage.trait_outcomes import amounts_by_type
from flatfoot.forecast.odds.dice_sums import check_outcomes, span, totals
from flatfoot.forecast.odds.hit_chance import Hits, passing
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import direct_damage_of
from flatfoot.rules.combat.attack_roll import AttackRoll, attack_roll_for
from flatfoot.rules.combat.damage_penalty import with_damage_penalty
from flatfoot.rules.combat.damage_resolution import DamageResolution, DamageTaken, IncomingDamage, damage_rolls_of
from flatfoot.rules.combat.save_modifiers import saving_throw, share_taken
from flatfoot.rules.combat.scaled_damage import scaled_damage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Amount, ArmorReduction, Damage
from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.moments.scene import EmptyScene, Scene
from flatfoot.rules.ruleset import RuleSet

Array = NDArray[Any]
DamageChances = list[tuple[float, Damage]]  # each with its chance; what is left of 1 does nothing
_FEW_SUMS = 400  # beyond this, a Fourier transform is quicker than adding dice one at a time


class DamageGrid:
    """The outcomes of some damage against one target.

    Making one only counts them, and refuses too many. `rolled` is what the first damage dice show.
    """

    def __init__(
        self,
        damage: Damage,
        target: Combatant,
        rules: RuleSet,
        rolled: int | None = None,
        scene: Scene | None = None,
        by: Combatant | None = None,
    ) -> None:
        self._by = by
        self._target, self._scene, self._is_exact = target, scene or EmptyScene(rules), "exact" in damage.flags
        self.resolution = DamageResolution(damage, damage_rolls_of(damage, rules), target, rules)
        self.rolls: list[Dice] = []
        for damage_roll in self.resolution.damage_rolls:
            groups = damage_roll.dice.groups
            if groups and rolled is not None:
                self.rolls += [Dice((), rolled), Dice()]
                rolled = None
            else:
                subtracted = tuple([replace(group, sign=1) for group in groups if group.sign < 0])
                self.rolls += [Dice(damage_roll.dice.added if subtracted else groups), Dice(subtracted)]
        self.rolls.append(self.resolution.armor_reduction.dice)
        check_outcomes(prod([span(roll.groups) for roll in self.rolls if roll.groups]))

    def outcomes(self) -> tuple[Array, DamageTaken, Amount]:
        """Return each cell's chance, the damage taken and whether it marks.

        The last axis is the armor's, if it rolls.
        """
        chances, landed, armor_roll = self._landed
        if not self._is_exact:
            landed = scaled_damage(self._scene, self._target, self._by, self.resolution, landed).incoming
        return chances, self.resolution.resolve(landed, armor_roll), landed.marks

    def dealt(self) -> dict[str, Amount]:
        """Return each cell's damage by type, before the target's rules, armor and resistances."""
        return amounts_by_type(self.resolution, self._landed[1])

    @cached_property
    def _landed(self) -> tuple[Array, IncomingDamage, Amount]:
        shown: list[Amount] = []
        chances, axis = _CERTAIN, 0
        for roll in reversed(self.rolls):
            values, shares = _axis(roll, axis)
            shown.append(values)
            if shares is not None:
                chances, axis = shares * chances if axis else shares, axis + 1
        shown.reverse()
        return chances, self.resolution.incoming(list(zip(shown[::2], shown[1::2], strict=False))), shown[-1]


def per_cell(amount: Amount, like: Array) -> Array:
    """Return the amount as a flat array with one entry for each cell of the grid."""
    if isinstance(amount, np.ndarray) and amount.shape == like.shape:
        return amount.ravel()
    return np.full(like.shape, amount).ravel()


def attack_damages(attack_roll: AttackRoll, ways: Hits, target: Combatant, rules: RuleSet) -> DamageChances:
    """Return the damage of a hit and of a crit with their chances. Hits that meet the same armor count as one."""
    return [
        *_by_armor_reduction(attack_roll.hit, ways[False], target, rules),
        *_by_armor_reduction(attack_roll.crit, ways[True], target, rules),
    ]


def _by_armor_reduction(
    damage: Damage, by_margin: dict[int, float], target: Combatant, rules: RuleSet
) -> DamageChances:
    def armor_reduction(over: int) -> ArmorReduction:
        return system_of(rules).armor_reduction(target, replace(damage, over=over), rules)

    if not by_margin:
        return []
    # Armor reduction changes in steps with the margin, so what holds at both ends holds between them.
    if armor_reduction(min(0, *by_margin)) == armor_reduction(max(0, *by_margin)):
        return [(sum(by_margin.values()), damage)]
    runs = [list(margins) for _, margins in groupby(sorted(by_margin, reverse=True), armor_reduction)]
    return [(sum([by_margin[over] for over in run]), replace(damage, over=run[0])) for run in runs]


def save_damages(action: Action, by: Combatant, target: Combatant, rules: RuleSet) -> tuple[float, list[Damage | None]]:
    """Return the chance that the target fails, and the damage on failing and on passing. No save counts as failed."""
    save, flags = action.save, action.forms
    if not save:
        return 1.0, [attack_roll_for(direct_damage_of(action, flags), by, target, rules, 0).hit, None]
    full = Damage(with_damage_penalty(parse_damage(save.damage), by, rules), flags | {"direct"})
    by_share = {"full": full, "half": replace(full, flags=full.flags | {"halved"})} if full.parts else {}
    shares = [share_taken(target, save.ability, rules, half=save.half, passed=passed) for passed in (False, True)]
    return 1 - passing(saving_throw(target, save.ability, save.dc, rules)), [by_share.get(share) for share in shares]


_CERTAIN = np.ones(1)


def _axis(dice: Dice, axis: int) -> tuple[Amount, Array | None]:
    """Return the totals of the dice and their chances, shaped to lie along that axis.

    A plain number has no chances.
    """
    if not dice.groups:
        return dice.modifier, None
    return (_totals_along if span(dice.groups) > _FEW_SUMS else _cached_totals_along)(dice, axis)


def _totals_along(dice: Dice, axis: int) -> tuple[Array, Array]:
    shape, many = (-1,) + (1,) * axis, span(dice.groups) > _FEW_SUMS
    shares = _chances_by_fourier(dice.groups) if many else np.array(list(totals(dice).values()))
    return np.arange(dice.lowest, dice.highest + 1).reshape(shape), shares.reshape(shape)


_cached_totals_along = lru_cache(maxsize=1024)(_totals_along)


def _chances_by_fourier(groups: tuple[Group, ...]) -> Array:
    size = 1 << span(groups).bit_length()
    spectrum = np.ones(size // 2 + 1, complex)
    for group in groups:
        one = totals(Dice((group,)) if group.keep else Dice((replace(group, count=1),)))
        spectrum *= np.fft.rfft(list(one.values()), size) ** (1 if group.keep else group.count)
    return np.maximum(np.fft.irfft(spectrum, size)[: span(groups)], 0)
