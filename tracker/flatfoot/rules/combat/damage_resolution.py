"""From rolled dice to hit points lost. Real hits, exact odds and forecasts all come through here."""

from collections.abc import Sequence

from msgspec import Struct

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combat.critical_hits import apply_crit_formula
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Amount, ArmorReduction, Damage, DamageRoll, at_least, at_most
from flatfoot.rules.dice import check_count
from flatfoot.rules.resistance import reduction, responses
from flatfoot.rules.ruleset import RuleSet


class IncomingDamage(Struct, frozen=True):
    """A blow as it reaches the armor."""

    amounts: list[Amount]  # for each throw
    physical: Amount
    marks: Amount  # it leaves a mark


class DamageTaken(Struct, frozen=True):
    by_type: dict[str, Amount]  # after armor and resistances, before any division
    stopped: Amount  # by armor
    reduced: Amount  # by the creature's own damage reduction
    damage: Amount
    lost: Amount


def damage_rolls_of(blow: Damage, rules: RuleSet) -> Sequence[DamageRoll]:
    damage_rolls = system_of(rules).thrown(
        [apply_crit_formula(p, rules.crit if blow.crit else "none") for p in blow.parts], blow, rules
    )
    check_count(sum(part.dice.count for part in blow.parts))
    return damage_rolls


class DamageResolution:
    """Damage against one target. Roll `damage_rolls`, call `land`, roll the armor's dice, and call `resolve`."""

    def __init__(self, blow: Damage, damage_rolls: Sequence[DamageRoll], target: Combatant, rules: RuleSet) -> None:
        system = system_of(rules)
        exact = "exact" in blow.flags
        self.blow = blow
        self.damage_rolls = damage_rolls
        self.target = target
        self.armor_reduction = ArmorReduction() if exact else system.armor_reduction(target, blow, rules)
        self.dr = reduction(target.creature, blow.flags) if system.subtracts_dr and not exact else 0
        self.divisor = 1 if exact else system.divisor(target, blow, rules)
        self.responses = {t.type: () if exact else responses(target, t.type, blow.flags, rules) for t in damage_rolls}
        self._least = rules.game.least_damage if blow.attack and any(t.normal for t in damage_rolls) else 0
        reaches_armor = blow.attack and "touch" not in blow.flags and any(t.physical for t in damage_rolls)
        self._every_hit_marks = rules.wear_trigger != "full"
        self.can_mark = rules.wear and reaches_armor and self.armor_reduction.marks and wear_of(target, rules).left

    def land(self, sums: Sequence[tuple[Amount, Amount]]) -> IncomingDamage:
        """`sums` holds what the added and the subtracted dice of each throw show."""
        damage_rolls = self.damage_rolls
        amounts = [t.amount(*shown) for t, shown in zip(damage_rolls, sums, strict=True)]
        if self._least:
            amounts[0] = amounts[0] + at_least(self._least - sum(amounts), 0)
        dice_total = sum(t.maximized + shown[0] for t, shown in zip(damage_rolls, sums, strict=True) if t.physical)
        marks = self.marks(dice_total)
        amounts = self.armor_reduction.landed(damage_rolls, amounts, dice_total)
        if "halved" in self.blow.flags:
            amounts = [amount // 2 for amount in amounts]
        return IncomingDamage(amounts, sum(a for t, a in zip(damage_rolls, amounts, strict=True) if t.physical), marks)

    def marks(self, dice_total: Amount) -> Amount:
        """Return whether the blow marks the armor when its physical dice, maximized ones included, total this."""
        return self.can_mark and (self._every_hit_marks or self._full(dice_total))

    def resolve(self, landed: IncomingDamage, guard_total: Amount) -> DamageTaken:
        stopped = at_most(self.armor_reduction.stops(landed.physical, guard_total), landed.physical)
        reduced = at_most(landed.physical - stopped, self.dr) if self.dr else 0
        to_take_off = stopped + reduced  # from the physical parts, in the order written
        by_type = dict.fromkeys(self.responses, 0)
        for part, amount in zip(self.damage_rolls, landed.amounts, strict=True):
            taken = at_most(amount, to_take_off) if part.physical else 0
            to_take_off = to_take_off - taken
            by_type[part.type] = by_type[part.type] + amount - taken
        for kind, said in self.responses.items():
            if "immune" in said:
                by_type[kind] = by_type[kind] * 0  # an array keeps its shape
            if "resists" in said:
                by_type[kind] = by_type[kind] // 2
            if "vulnerable" in said:
                by_type[kind] = by_type[kind] * 2
        damage = sum(by_type.values())
        return DamageTaken(by_type, stopped, reduced, damage, damage // self.divisor)

    def _full(self, dice_total: Amount) -> Amount:
        """The physical dice reach their normal maximum; a typed total is judged by what is known of it."""
        physical = [part for part in self.damage_rolls if part.physical]
        if "full" in self.blow.flags:
            return True
        if normal := sum(part.normal for part in physical):
            return dice_total >= normal
        return self.blow.crit or sum(part.dice.modifier for part in physical) in self.blow.full_at
