"""Scaling DR: armor divides damage, and hit points are a fifth of the book's."""

from collections.abc import Sequence

from msgspec.structs import replace

from flatfoot.rules.armor import worn_armor as parts
from flatfoot.rules.armor.systems.armor_class import ArmorFigure
from flatfoot.rules.armor.systems.evasion import ArmorDoesNotDeflect
from flatfoot.rules.armor.worn_armor import armor_of
from flatfoot.rules.attack import Attack
from flatfoot.rules.breakdown import BASE, TRAINING, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.character_classes import class_of
from flatfoot.rules.creatures.gear import CATEGORIES, Category
from flatfoot.rules.damage import DamageParts, with_first_dice
from flatfoot.rules.damage_roll import Damage, DamageRoll
from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.resistance import reduction
from flatfoot.rules.ruleset import RuleSet


class Scaling(ArmorDoesNotDeflect):
    key = "scaling"
    title = "Scaling DR"
    description = "Attacks roll against Defense; damage is divided by the armor value; hit points are a fifth."
    defense_name = "Defense"
    figure_name = "Armor value"
    figure_field = "armor-value"
    options = ("add-proficiency", "damage-advantage", "attrition")
    fields = ("extra-hp",)
    scale = 5
    subtracts_dr = False
    throws_with_dex = True

    def formulas(self, rules: RuleSet) -> dict[str, str]:
        sentences = (
            "Defense is 10 + Dex + shield + dodge + deflection, + proficiency if you are trained in your armor.",
            self.dex_limits(rules),
            "Armor value is 5 + the armor's bonus. Damage with no attack roll is divided by 5, and so is healing.",
            "Hit points are the average hit die + Con + level − 1, + barbarian levels.",
            "A weapon's damage adds proficiency. Round down.",
        )
        return super().formulas(rules) | {
            "system": " ".join(filter(None, sentences)),
            "touch": "Touch Defense is your Defense without the shield, and the damage is divided by 5.",
            "wear": "A step takes 1 off the armor value, and armor with no bonus left is broken.",
        }

    def defense(self, who: Combatant, rules: RuleSet) -> Breakdown:
        weight = armor_of(who, rules).weight
        bonus = who.creature.proficiency_bonus if _proficient(who, weight) else 0
        lacks = parts.missing_fact(who, "armor") or parts.missing_fact(who, "class") or parts.missing_fact(who, "level")
        trained = Term(TRAINING, "proficiency", bonus, lacks)
        dex = parts.dexterity(who, rules, weight)
        return parts.defense_of(who, rules, dex, trained, parts.shield(who, rules), *parts.dodge_and_deflection(who))

    def armor_value(self, who: Combatant, rules: RuleSet, flags: frozenset[str] = frozenset()) -> Breakdown:
        value = _toughness(who, flags).plus(*self.armor_terms(who, armor_of(who, rules)))
        return value.override(who.creature.overrides.armor_value)

    def figure(self, who: Combatant, rules: RuleSet) -> ArmorFigure:
        value, tough = self.armor_value(who, rules), _toughness(who, frozenset()).total
        detail = f"Armor value {value.total} = {value}. With no attack roll, toughness {tough} divides instead."
        return ArmorFigure(str(value.total), detail, value.lacks, value.overridden)

    def badges(self, who: Combatant, rules: RuleSet) -> dict[str, str]:
        waits = "added up, and divided when the attacker's turn ends"
        badges = {f"Pending {amount} {kind}": waits for kind, amount in who.pending.items()}
        if who.exposed_by and self.exposes(rules):
            badges["Extra die"] = "weapon attacks on it roll one more damage die, until whoever hit it acts again"
        return badges

    def hit_points(self, who: Combatant, rules: RuleSet) -> Breakdown | None:
        creature, sides = who.creature, rules.game.hit_die(who.creature)
        lacks = ""
        if who.character:
            lacks = (
                parts.missing_fact(who, "class") or parts.missing_fact(who, "level") or parts.missing_fact(who, "con")
            )
        if creature.hp is not None and (lacks or not who.character or not sides):
            return Breakdown((Term(BASE, f"{creature.hp} ÷ 5 =", creature.hp // 5, lacks),))
        if not sides:
            return None
        level = creature.level or 1
        terms = {
            "hit die": sides // 2 + 1,
            "Con": rules.game.ability(creature, "con"),
            "levels": level - 1,
            "extra": creature.extra_hp // 5,
            "barbarian": level if creature.class_name == "barbarian" else 0,
        }
        return Breakdown(tuple(Term(BASE, label, value, lacks) for label, value in terms.items()))

    def healing(self, dice: Dice) -> Dice:
        return Dice((), dice.average // 5)

    def hit_die(self, who: Combatant, rules: RuleSet) -> Dice:
        base = 2 if who.creature.class_name == "barbarian" else 1
        return Dice((), max(1, base + rules.game.ability(who.creature, "con")))

    def unarmed(self, weapon: str) -> str:
        return "1d6" if weapon == "gauntlet" else "1d4"

    def attack_damage(
        self, damage: DamageParts, attack: Attack, attacker: Combatant, target: Combatant, rules: RuleSet
    ) -> DamageParts:
        """Add proficiency to a weapon's first damage part. A typed total is taken to include it."""
        if not attack.with_weapon or not damage or attack.bare:
            return damage
        dice = damage[0].dice
        typed_total = attack.given and not dice.groups
        if rules.add_proficiency or not typed_total:
            dice = dice.plus(attacker.creature.proficiency_bonus)
        if self.exposes(rules) and target.exposed_by and dice.added:
            first = dice.added[0]
            dice = dice.replacing(dice.groups.index(first), first, replace(first, count=1, keep=0))
        return with_first_dice(damage, dice)

    def own_damage(self, damage: DamageParts, attack: Attack, attacker: Combatant, rules: RuleSet) -> DamageParts:
        if not attack.with_weapon or not damage or (attack.bare and rules.add_proficiency):
            return damage
        return with_first_dice(damage, damage[0].dice.plus(attacker.creature.proficiency_bonus))

    def total_note(self, rules: RuleSet) -> str:
        return "proficiency is added to it" if rules.add_proficiency else "proficiency included"

    def adjust_damage_rolls(
        self, damage_rolls: Sequence[DamageRoll], damage: Damage, rules: RuleSet
    ) -> Sequence[DamageRoll]:
        """Apply `damage-advantage`: with advantage, the largest die is rolled twice and the better kept."""
        if not rules.damage_advantage or "advantage" not in damage.flags:
            return damage_rolls
        candidates = [
            (n, group)
            for n, damage_roll in enumerate(damage_rolls)
            for group in damage_roll.dice.added
            if group.keep >= 0
        ]
        if not candidates:
            return damage_rolls
        n, largest = max(candidates, key=lambda candidate: candidate[1].sides)
        dice = damage_rolls[n].dice
        at = dice.groups.index(largest)
        if damage.crit and rules.crit == "double-dice" and not damage.parts[n].once:
            at += 1  # a doubled group ends with its second set
        changed = replace(damage_rolls[n], dice=dice.replacing(at, *_with_last_die_twice(largest)))
        return [*damage_rolls[:n], changed, *damage_rolls[n + 1 :]]

    def divisor(self, who: Combatant, damage: Damage, rules: RuleSet) -> int:
        armored = damage.attack and "touch" not in damage.flags
        return max(1, (self.armor_value(who, rules, damage.flags) if armored else _toughness(who, damage.flags)).total)

    def defers(self, rules: RuleSet) -> bool:
        return rules.attrition == "combined"

    def exposes(self, rules: RuleSet) -> bool:
        return rules.attrition == "extra-die"


def _with_last_die_twice(group: Group) -> list[Group]:
    if group.keep:
        return [replace(group, count=group.count + 1)]
    better_of_two = replace(group, count=2, keep=1)
    return [replace(group, count=group.count - 1), better_of_two] if group.count > 1 else [better_of_two]


def _toughness(who: Combatant, flags: frozenset[str]) -> Breakdown:
    return Breakdown((Term(BASE, "", 5), Term(BASE, "DR", reduction(who.creature, flags) // 5)))


def _proficient(who: Combatant, weight: Category) -> bool:
    known = class_of(who.creature)
    if not known:
        return weight != "none"
    if weight == "none":
        return known.armor != "none" or bool(known.unarmored)
    return CATEGORIES.index(weight) <= max(map(CATEGORIES.index, (known.armor, who.creature.derived.training)))
