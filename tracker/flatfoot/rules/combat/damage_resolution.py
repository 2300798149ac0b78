"""From rolled dice to hit points lost. Real hits, exact odds and forecasts all come through here."""

from collections.abc import Sequence

from msgspec import Struct

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combat.critical_hits import apply_crit_formula
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.gear import weapons
from flatfoot.rules.damage_roll import Amount, ArmorReduction, Damage, DamageRoll, at_least, at_most
from flatfoot.rules.dice import check_count
from flatfoot.rules.features.old_school_words import MissilesDoOne
from flatfoot.rules.held_rules import lasting_modifiers
from flatfoot.rules.resistance import reduction, responses
from flatfoot.rules.ruleset import RuleSet


class IncomingDamage(Struct, frozen=True):
    """Rolled damage as it reaches the armor."""

    amounts: list[Amount]  # for each damage roll
    physical: Amount
    marks: Amount  # whether it marks the armor


class DamageTaken(Struct, frozen=True):
    """What is left of the damage after armor and resistances, and the hit points that it costs."""

    by_type: dict[str, Amount]  # after armor and resistances, before any division
    stopped: Amount  # by armor
    reduced: Amount  # by the creature's own damage reduction
    damage: Amount
    lost: Amount


def damage_rolls_of(damage: Damage, rules: RuleSet) -> Sequence[DamageRoll]:
    """Return what to roll for each part of the damage, with the crit formula and the armor system applied."""
    damage_rolls = system_of(rules).adjust_damage_rolls(
        [apply_crit_formula(p, rules.crit if damage.crit else "none") for p in damage.parts], damage, rules
    )
    check_count(sum(part.dice.count for part in damage.parts))
    return damage_rolls


def _fixed_damage(damage: Damage, rolls: Sequence[DamageRoll], target: Combatant, rules: RuleSet) -> int | None:
    """Return what an arrow, a bolt or a sling stone does to a target that takes only 1 from them, or else None."""
    if "ranged" not in damage.flags or "spell" in damage.flags or not (rolls and rolls[0].physical):
        return None
    weapon = weapons().get(damage.weapon)
    if (weapon and "thrown" in weapon.traits) or not lasting_modifiers(target, MissilesDoOne, rules):
        return None
    is_enchanted = "magic" in damage.flags and rolls[0].dice.groups
    return 1 + max(0, rolls[0].dice.modifier) if is_enchanted else 1


class DamageResolution:
    """Damage against one target. Roll `damage_rolls`, call `incoming`, roll the armor's dice, and call `resolve`."""

    def __init__(self, damage: Damage, damage_rolls: Sequence[DamageRoll], target: Combatant, rules: RuleSet) -> None:
        system = system_of(rules)
        exact = "exact" in damage.flags
        self.damage = damage
        self.damage_rolls = damage_rolls
        self.target = target
        self.armor_reduction = ArmorReduction() if exact else system.armor_reduction(target, damage, rules)
        self.dr = reduction(target.creature, damage.flags) if system.subtracts_dr and not exact else 0
        self.divisor = 1 if exact else system.divisor(target, damage, rules)
        self.responses = {
            roll.type: () if exact else responses(target, roll.type, damage.flags, rules) for roll in damage_rolls
        }
        self.fixed = None if exact else _fixed_damage(damage, damage_rolls, target, rules)
        if self.fixed is not None:
            self.responses = {kind: ("immune",) if "immune" in some else () for kind, some in self.responses.items()}
        self._least_damage = (
            rules.game.least_damage if damage.attack and any(roll.normal for roll in damage_rolls) else 0
        )
        self._least_damage = max(self._least_damage, int("leaves-one" in damage.flags))
        reaches_armor = damage.attack and "touch" not in damage.flags and any(roll.physical for roll in damage_rolls)
        self._every_hit_marks = rules.wear_trigger != "full"
        self.can_mark = rules.wear and reaches_armor and self.armor_reduction.marks and wear_of(target, rules).left

    def incoming(self, sums: Sequence[tuple[Amount, Amount]]) -> IncomingDamage:
        """Return the damage that reaches the armor. `sums` has the added and subtracted dice of each damage roll."""
        damage_rolls = self.damage_rolls
        amounts = [roll.amount(*shown) for roll, shown in zip(damage_rolls, sums, strict=True)]
        if self.fixed is not None:
            amounts[0] = amounts[0] * 0 + self.fixed  # an array keeps its shape
        if self._least_damage:
            amounts[0] = amounts[0] + at_least(self._least_damage - sum(amounts), 0)
        dice_total = sum(
            roll.maximized + shown[0] for roll, shown in zip(damage_rolls, sums, strict=True) if roll.physical
        )
        marks = self.marks(dice_total)
        amounts = self.armor_reduction.reaching_armor(damage_rolls, amounts, dice_total)
        if to_take_off := self.damage.reduced:
            amounts = [
                at_least(amount - at_least(to_take_off - sum(amounts[:n]), 0), 0) for n, amount in enumerate(amounts)
            ]
        if "halved" in self.damage.flags:
            amounts = [amount // 2 for amount in amounts]
        return IncomingDamage(
            amounts, sum(a for roll, a in zip(damage_rolls, amounts, strict=True) if roll.physical), marks
        )

    def marks(self, dice_total: Amount) -> Amount:
        """Return whether the hit marks the armor when its physical dice, maximized ones included, total this."""
        return self.can_mark and (self._every_hit_marks or self._is_full_damage(dice_total))

    def resolve(self, incoming: IncomingDamage, armor_roll: Amount) -> DamageTaken:
        """Apply armor, damage reduction, resistances and the divisor, in that order."""
        stopped = at_most(self.armor_reduction.stops(incoming.physical, armor_roll), incoming.physical)
        reduced = at_most(incoming.physical - stopped, self.dr) if self.dr else 0
        to_take_off = stopped + reduced  # from the physical parts, in the order written
        by_type = dict.fromkeys(self.responses, 0)
        for part, amount in zip(self.damage_rolls, incoming.amounts, strict=True):
            taken = at_most(amount, to_take_off) if part.physical else 0
            to_take_off = to_take_off - taken
            by_type[part.type] = by_type[part.type] + amount - taken
        for kind, responses_to_type in self.responses.items():
            if "immune" in responses_to_type:
                by_type[kind] = by_type[kind] * 0  # an array keeps its shape
            if "resists" in responses_to_type:
                by_type[kind] = by_type[kind] // 2
            if "vulnerable" in responses_to_type:
                by_type[kind] = by_type[kind] * 2
        total_damage = sum(by_type.values())
        return DamageTaken(by_type, stopped, reduced, total_damage, total_damage // self.divisor)

    def _is_full_damage(self, dice_total: Amount) -> Amount:
        """Return whether the physical dice reach their normal maximum.

        A typed total is judged by what is known of the attacker's dice.
        """
        physical = [part for part in self.damage_rolls if part.physical]
        if "full" in self.damage.flags:
            return True
        if normal := sum(part.normal for part in physical):
            return dice_total >= normal
        return self.damage.crit or sum(part.dice.modifier for part in physical) in self.damage.full_damage_totals
