"""Dodge and bypass: armor has a flat DR, and a good enough attack finds a way around it."""

from flatfoot.rules.armor import worn_armor as parts
from flatfoot.rules.armor.systems.armor_class import ArmorFigure
from flatfoot.rules.armor.systems.evasion import Evasion
from flatfoot.rules.armor.worn_armor import missing_armor_fact
from flatfoot.rules.breakdown import TRAINING, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import ArmorReduction, Damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import RuleSet


class Bypass(Evasion):
    key = "bypass"
    title = "Dodge and bypass"
    description = "Attacks roll against Dodge. Armor stops a flat amount: half at 10 over, and none at 20 over."
    defense_name = "Dodge"
    figure_name = "DR"
    options = (*Evasion.options, "size", "dr-light", "dr-medium", "dr-heavy")
    fields = (*Evasion.fields, "combat-bonus")

    def formulas(self, rules: RuleSet) -> dict[str, str]:
        more = (" + size" if rules.size else "") + (" − bulk" if rules.bulky else "")
        return super().formulas(rules) | {"system": f"Dodge is 10 + Dex + proficiency + dodge + deflection{more}."}

    def defense(self, who: Combatant, rules: RuleSet) -> Breakdown:
        given = who.creature.combat_bonus
        if given is None:
            bonus = Term(TRAINING, "combat bonus", who.creature.proficiency_bonus, parts.missing_fact(who, "level"))
        else:
            bonus = Term(TRAINING, "combat bonus", given)
        return super().defense(who, rules).plus(bonus, parts.size(who, rules))

    def dr(self, who: Combatant, rules: RuleSet) -> int:
        table = {"light": rules.dr_light, "medium": rules.dr_medium, "heavy": rules.dr_heavy}
        return table.get(self.protects_as(who, rules), 0)

    def figure(self, who: Combatant, rules: RuleSet) -> ArmorFigure:
        dr = self.dr(who, rules)
        if not dr:
            return ArmorFigure("", "No armor DR.")
        detail = f"As {self.protects_as(who, rules)} armor it stops {dr}; {dr // 2} from 10 over, none from 20 over."
        return ArmorFigure(str(dr), detail, missing_armor_fact(who, rules))

    def armor_reduction(self, who: Combatant, damage: Damage, rules: RuleSet) -> ArmorReduction:
        if "touch" in damage.flags or damage.over >= 20:
            return ArmorReduction(marks=False)
        return ArmorReduction("armor DR", Dice((), self.dr(who, rules) // (2 if damage.over >= 10 else 1)))
