"""Base classes for the systems in which armor does not stop an attack from hitting."""

from flatfoot.rules.armor import worn_armor as parts
from flatfoot.rules.armor.systems.armor_class import ArmorClass
from flatfoot.rules.armor.worn_armor import WornArmor, armor_of, category
from flatfoot.rules.attack import Attack
from flatfoot.rules.breakdown import ARMOR, DEX, DODGE, PENALTY, SHIELD, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.gear import CATEGORIES, Category, weapons
from flatfoot.rules.damage import DamageParts, with_first_dice
from flatfoot.rules.dice import Group
from flatfoot.rules.ruleset import RuleSet


class ArmorDoesNotDeflect(ArmorClass):
    printed = False
    armor_deflects = False

    def formulas(self, rules: RuleSet) -> dict[str, str]:
        name = self.defense_name
        return {"flat-footed": f"Flat-footed {name} is your {name} without any Dex bonus or dodge."}

    def touch_defense(self, defense: Breakdown, who: Combatant, rules: RuleSet) -> Breakdown:
        return defense.without(SHIELD, ARMOR)

    def flat_footed_defense(self, defense: Breakdown, who: Combatant, rules: RuleSet) -> Breakdown:
        return Breakdown(tuple(t for t in defense.terms if t.kind not in (DEX, DODGE) or t.value < 0))


class Evasion(ArmorDoesNotDeflect):
    """Attacks roll against evasion, and a step of wear makes armor one category lighter."""

    defense_name = "Evasion"
    options: tuple[str, ...] = ("bulky", "hit-die-damage")
    fields: tuple[str, ...] = ("evasion", "paired")

    def formulas(self, rules: RuleSet) -> dict[str, str]:
        name = self.defense_name
        return super().formulas(rules) | {
            "system": f"{name} is 10 + Dex + dodge + deflection{' − bulk' if rules.bulky else ''}.",
            "touch": f"It rolls against your {name}, and armor stops none of its damage.",
            "wear": "A step makes it one category lighter, and light armor breaks.",
        }

    def defense(self, who: Combatant, rules: RuleSet) -> Breakdown:
        creature = who.creature
        dex, nimble = parts.dexterity(who, rules), parts.nimbleness(who, rules)
        nimble = parts.unless_immobile(nimble, who, rules)
        evasion = parts.defense_of(who, rules, dex, nimble, *parts.dodge_and_deflection(who))
        if creature.evasion is not None:
            own = sum(term.value for term in evasion.terms if not term.passing)
            in_place_of_dex = not who.character and creature.ac is not None and "dex" not in creature.scores
            if in_place_of_dex:
                given = Term(DODGE, "as given", creature.evasion - own + nimble.value)
                nimble = parts.unless_immobile(given, who, rules)
                evasion = parts.defense_of(who, rules, nimble, *parts.dodge_and_deflection(who))
            else:
                lost = rules.game.ability(creature, "dex") - dex.value  # the given number includes it
                evasion = evasion.certain().plus(Term(PENALTY, "as given", creature.evasion - own - lost))
        if rules.bulky:
            bulk = CATEGORIES.index(armor_of(who, rules).weight)
            return evasion.plus(Term(PENALTY, "bulk", -bulk, parts.missing_fact(who, "armor")))
        return evasion

    def attack_damage(
        self, damage: DamageParts, attack: Attack, attacker: Combatant, target: Combatant, rules: RuleSet
    ) -> DamageParts:
        return damage if attack.given else self.own_damage(damage, attack, attacker, rules)

    def own_damage(self, damage: DamageParts, attack: Attack, attacker: Combatant, rules: RuleSet) -> DamageParts:
        """Return the attacker's own dice. With `hit-die-damage`, a character's weapons roll its class hit die."""
        if not (rules.hit_die_damage and attacker.character and attack.with_weapon):
            return damage
        sides = rules.game.hit_die(attacker.creature)
        weapon = attack.own_weapon or weapons().get(attack.weapon)
        traits = weapon.traits if weapon else ()
        if not sides or "unarmed" in traits or not damage or not damage[0].dice.groups:
            return damage
        rolls_two = "two-handed" in traits or attacker.creature.paired
        hit_die = Group(2, sides, keep=1) if rolls_two else Group(1, sides)
        return with_first_dice(damage, damage[0].dice.replacing(0, hit_die))

    def most_steps(self, armor: WornArmor) -> int:
        return min(armor.rung, 3)

    def wear_text(self, armor: WornArmor, steps: int, rules: RuleSet) -> str:
        return f"as {category(self.most_steps(armor) - steps)}"

    def protects_as(self, who: Combatant, rules: RuleSet) -> Category:
        """Return the category that the armor counts as, after wear."""
        armor = armor_of(who, rules)
        return category(self.most_steps(armor) - (who.steps if armor.wears else 0))
