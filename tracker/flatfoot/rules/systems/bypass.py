"""Dodge and bypass: armor has a flat DR, and a good enough attack finds a way around it."""

from flatfoot.rules import protection as parts
from flatfoot.rules.blow import Blow, Guard
from flatfoot.rules.breakdown import TRAINING, Breakdown, Term
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import RuleSet
from flatfoot.rules.systems.agile import Evasion
from flatfoot.rules.systems.plain import Figure


class Bypass(Evasion):
    key = "bypass"
    title = "Dodge and bypass"
    defense_name = "Dodge"
    figure_name = "DR"
    options = (*Evasion.options, "size", "dr-light", "dr-medium", "dr-heavy")
    fields = (*Evasion.fields, "combat-bonus")

    def defense(self, who: Combatant, rules: RuleSet) -> Breakdown:
        given = who.creature.combat_bonus
        if given is None:
            bonus = Term(TRAINING, "combat bonus", who.creature.proficiency_bonus, parts.lacking(who, "level"))
        else:
            bonus = Term(TRAINING, "combat bonus", given)
        return super().defense(who, rules).plus(bonus, parts.size(who, rules))

    def dr(self, who: Combatant, rules: RuleSet) -> int:
        table = {"light": rules.dr_light, "medium": rules.dr_medium, "heavy": rules.dr_heavy}
        return table.get(self.protects_as(who, rules), 0)

    def figure(self, who: Combatant, rules: RuleSet) -> Figure:
        dr = self.dr(who, rules)
        if not dr:
            return Figure("", "No armor DR.")
        detail = f"As {self.protects_as(who, rules)} armor it stops {dr}; {dr // 2} from 10 over, none from 20 over."
        return Figure(str(dr), detail, parts.lacking(who, "armor"))

    def guard(self, who: Combatant, blow: Blow, rules: RuleSet) -> Guard:
        if "touch" in blow.flags or blow.over >= 20:
            return Guard(marks=False)
        return Guard("armor DR", Dice((), self.dr(who, rules) // (2 if blow.over >= 10 else 1)))
