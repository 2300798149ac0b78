"""Evasion & Armor: armor rolls a die and takes it off physical damage."""

from collections.abc import Iterator

from flatfoot.rules.armor.systems.armor_class import ArmorFigure
from flatfoot.rules.armor.systems.evasion import Evasion
from flatfoot.rules.armor.worn_armor import WornArmor, armor_of, category, missing_armor_fact
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import ArmorReduction, Damage
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.ruleset import RuleSet

LADDERS = {
    "standard": ("1d4", "1d6", "1d8"),
    "odnd": ("2d6kl1", "1d6", "2d6kh1"),
    "small": ("1d2", "1d3", "1d4"),
    "minus-one": ("1d4-1", "1d6-1", "1d8-1"),
}
FIREARM_STEPS = {"one-step": 1, "two-steps": 2}


class Soak(Evasion):
    key = "soak"
    title = "Evasion & Armor"
    description = "Attacks roll against evasion, and armor rolls its soak die to take that much off the damage."
    figure_name = "Soak"
    figure_field = "soak"
    options = (
        *Evasion.options,
        *("shield-soak", "competency", "weapon-vs-armor", "good-against", "firearms", "ladder", "coverage"),
    )
    fields = (*Evasion.fields, "coverage")

    def formulas(self, rules: RuleSet) -> dict[str, str]:
        dice = " to ".join(str(_soak_die(rung, rules)) for rung in (3, 2, 1))
        return super().formulas(rules) | {"wear": f"A step shrinks the soak die, from {dice}, and then it is broken."}

    def soak(self, who: Combatant, rules: RuleSet, weapon_steps: int = 0) -> Dice:
        """Return the soak dice. Wear applies first, then the competency cap, then the weapon's steps."""
        if who.creature.overrides.soak is not None:
            return parse_dice(who.creature.overrides.soak)
        armor = armor_of(who, rules)
        rung = armor.rung - (who.steps if armor.wears else 0)
        magic = armor.magic if rung > 0 else 0
        hit_die = rules.game.hit_die(who.creature) if rules.competency and who.character else None
        while hit_die and rung > 1 and Dice(_soak_die(rung, rules).groups).highest > hit_die:
            rung -= 1
        return _soak_die(rung - weapon_steps, rules).plus(magic + _shield_soak(who, rules))

    def figure(self, who: Combatant, rules: RuleSet) -> ArmorFigure | None:
        soak = self.soak(who, rules)
        overridden = who.creature.overrides.soak is not None
        if soak.highest <= 0:
            return ArmorFigure("", "No soak.", overridden=overridden)
        if overridden:
            return ArmorFigure(str(soak), f"Soaks {soak} of physical damage: set by the GM.", overridden=True)
        detail = f"Soaks {soak} of physical damage: {', '.join(self._soak_sources(who, rules))}."
        return ArmorFigure(str(soak), detail, missing_armor_fact(who, rules))

    def _soak_sources(self, who: Combatant, rules: RuleSet) -> Iterator[str]:
        armor = armor_of(who, rules)
        if armor.rung:
            yield f"{armor.name} {_soak_die(armor.rung, rules)}"
        if who.steps and armor.wears:
            yield f"worn to {self.wear_text(armor, who.steps, rules)}"
        if armor.magic:
            yield f"magic {armor.magic:+}"
        if _shield_soak(who, rules):
            yield "shield +1"
        if rules.competency and who.character:
            yield "at most the hit die"
        if rules.coverage:
            yield f"coverage {_coverage(who, armor)}"

    def armor_reduction(self, who: Combatant, damage: Damage, rules: RuleSet) -> ArmorReduction:
        armor = armor_of(who, rules)
        firearm = "firearm" in damage.flags
        uncovered = rules.coverage and damage.over > _coverage(who, armor)
        if "touch" in damage.flags or uncovered or (firearm and rules.firearms == "ignore"):
            return ArmorReduction(marks=False)
        steps = FIREARM_STEPS.get(rules.firearms, 0) if firearm else 0
        if rules.weapon_vs_armor and rules.good_against.get(damage.weapon) == category(armor.rung):
            steps += 1
        return ArmorReduction("soak", self.soak(who, rules, steps))

    def most_steps(self, armor: WornArmor) -> int:
        return armor.rung

    def wear_text(self, armor: WornArmor, steps: int, rules: RuleSet) -> str:
        return str(_soak_die(armor.rung - steps, rules)) if steps < armor.rung else "nothing"


def _soak_die(rung: int, rules: RuleSet) -> Dice:
    return parse_dice(("0", *LADDERS[rules.ladder], "2d6")[max(rung, 0)])


def _shield_soak(who: Combatant, rules: RuleSet) -> int:
    return 1 if rules.shield_soak and who.creature.shield else 0


def _coverage(who: Combatant, armor: WornArmor) -> int:
    return armor.bonus if who.creature.coverage is None else who.creature.coverage
