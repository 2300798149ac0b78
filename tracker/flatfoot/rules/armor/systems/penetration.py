"""Penetration, after Dragon Warriors: a pool of defense points, and damage dice that must beat the armor."""

from collections.abc import Sequence

from msgspec.structs import replace

from flatfoot.rules.armor import worn_armor as parts
from flatfoot.rules.armor.systems.armor_class import ArmorFigure
from flatfoot.rules.armor.systems.evasion import Evasion
from flatfoot.rules.attack import Attack
from flatfoot.rules.breakdown import DODGE, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import DamageParts
from flatfoot.rules.damage_roll import Amount, ArmorReduction, Damage, DamageRoll
from flatfoot.rules.ruleset import RuleSet

POINTS_SPENT = "points spent"  # its count in `Combatant.armor_state`


class ArmorFactor(ArmorReduction, frozen=True):
    """Physical damage is its average if the dice beat the factor, and otherwise 0."""

    factor: int = 0

    def reaching_armor(
        self, damage_rolls: Sequence[DamageRoll], amounts: list[Amount], dice_total: Amount
    ) -> list[Amount]:
        if not any(damage_roll.normal for damage_roll in damage_rolls if damage_roll.physical):
            return amounts
        penetrates = dice_total > self.factor
        return [
            roll.average * penetrates if roll.physical else amount
            for roll, amount in zip(damage_rolls, amounts, strict=True)
        ]


class Penetration(Evasion):
    key = "penetration"
    title = "Penetration"
    description = (
        "Attacks roll against 10 + the defense points spent. Dice that beat the armor factor deal their average."
    )
    defense_name = "Defense"
    figure_name = "Factor"
    options = ("factor-none", "factor-light", "factor-medium", "factor-heavy")
    fields = ("points",)
    dice_decide = True

    def formulas(self, rules: RuleSet) -> dict[str, str]:
        return super().formulas(rules) | {
            "system": "You have Dex + proficiency points, which refill on your turn. A critical hit always penetrates.",
            "touch": "It rolls against your Defense, and always penetrates.",
            "flat-footed": "You can spend no points then, so Defense is 10.",
        }

    def pool(self, who: Combatant, rules: RuleSet) -> int:
        creature = who.creature
        if creature.points is not None:
            return creature.points
        return max(0, rules.game.ability(creature, "dex") + creature.proficiency_bonus)

    def points(self, who: Combatant, rules: RuleSet) -> int:
        return max(0, self.pool(who, rules) - _points_spent(who))

    def defense(self, who: Combatant, rules: RuleSet) -> Breakdown:
        lacks = ""
        if who.creature.points is None:
            lacks = parts.missing_fact(who, "dex") or parts.missing_fact(who, "level")
        return parts.defense_of(who, rules, Term(DODGE, "defense points", self.points(who, rules), lacks))

    def defended(self, who: Combatant, attack: Attack, rules: RuleSet) -> tuple[Combatant, Combatant]:
        left = self.points(who, rules)
        spend = left if attack.spend is None else min(attack.spend, left)
        return (
            _with_points_spent(who, self.pool(who, rules) - spend),
            _with_points_spent(who, _points_spent(who) + spend),
        )

    def factor(self, who: Combatant, rules: RuleSet) -> int:
        table = {"light": rules.factor_light, "medium": rules.factor_medium, "heavy": rules.factor_heavy}
        return table.get(self.protects_as(who, rules), rules.factor_none)

    def figure(self, who: Combatant, rules: RuleSet) -> ArmorFigure:
        factor = self.factor(who, rules)
        return ArmorFigure(
            str(factor), f"Damage dice must show more than {factor} to penetrate.", parts.missing_fact(who, "armor")
        )

    def badges(self, who: Combatant, rules: RuleSet) -> dict[str, str]:
        meaning = "an attack on it rolls against 10 + the defense points that it spends, which refill on its turn"
        return {f"Points {self.points(who, rules)}/{self.pool(who, rules)}": meaning}

    def own_damage(self, damage: DamageParts, attack: Attack, attacker: Combatant, rules: RuleSet) -> DamageParts:
        return damage

    def armor_reduction(self, who: Combatant, damage: Damage, rules: RuleSet) -> ArmorReduction:
        if not damage.attack:
            return ArmorReduction()
        changes = "penetrates, for its average"
        if damage.crit or "touch" in damage.flags:
            return ArmorFactor(changes=changes, factor=-1)  # any roll beats it
        factor = self.factor(who, rules)
        return ArmorFactor(changes=changes, repels=f"the dice do not beat factor {factor}", factor=factor)


def _points_spent(who: Combatant) -> int:
    return dict(who.armor_state).get(POINTS_SPENT, 0)


def _with_points_spent(who: Combatant, points: int) -> Combatant:
    return replace(who, armor_state=((POINTS_SPENT, points),) if points else ())
