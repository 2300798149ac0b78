"""The exact chance that one attack marks armor. It needs no NumPy."""

from msgspec.structs import replace

from flatfoot.forecast.odds.dice_sums import totals
from flatfoot.forecast.odds.hit_chance import hits
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import wear_of
from flatfoot.rules.combat.attack_roll import AttackRoll, d20
from flatfoot.rules.combat.damage_resolution import DamageResolution, damage_rolls_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import RuleSet


def marking_miss_chance(attack_roll: AttackRoll) -> float:
    """Return the chance of a miss that marks the armor."""
    if attack_roll.marks_from is None:
        return 0.0
    return sum(
        face_chance * bonus_chance
        for bonus, bonus_chance in totals(attack_roll.bonus).items()
        for face, face_chance in totals(d20(attack_roll.advantage)).items()
        if not attack_roll.hits(face, face + bonus) and attack_roll.marks_on_miss(face, face + bonus)
    )


def steps_per_attack(attack_roll: AttackRoll, target: Combatant, rules: RuleSet) -> float:
    """Return the mean share of a step that the attack costs the target's armor."""
    ways = hits(attack_roll)
    by_hits = _marking_chance(attack_roll.hit, ways[False], target, rules)
    by_crits = _marking_chance(attack_roll.crit, ways[True], target, rules)
    limit = wear_of(target, rules).limit
    return (marking_miss_chance(attack_roll) + by_hits) / limit + (by_crits if rules.wear_crit else by_crits / limit)


def _marking_chance(damage: Damage, by_margin: dict[int, float], target: Combatant, rules: RuleSet) -> float:
    """Return the chance that this damage is dealt, meets the armor and shows dice that mark it."""
    resolution = DamageResolution(damage, damage_rolls_of(damage, rules), target, rules)
    if not resolution.can_mark:
        return 0.0
    armor_reduction = system_of(rules).armor_reduction
    meets = sum(
        share for over, share in by_margin.items() if armor_reduction(target, replace(damage, over=over), rules).marks
    )
    physical = [damage_roll for damage_roll in resolution.damage_rolls if damage_roll.physical]
    groups = tuple(group for damage_roll in physical for group in damage_roll.dice.added)
    dice = Dice(groups, sum(damage_roll.maximized for damage_roll in physical))
    return meets * sum(share for total, share in totals(dice).items() if resolution.marks(total))
