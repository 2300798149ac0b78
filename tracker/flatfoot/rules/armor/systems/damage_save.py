"""The damage save: armor stops all of a hit's physical damage, or none."""

from flatfoot.rules.armor.systems.armor_class import ArmorFigure
from flatfoot.rules.armor.systems.evasion import Evasion
from flatfoot.rules.armor.worn_armor import missing_armor_fact
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Amount, ArmorReduction, Damage
from flatfoot.rules.dice import die
from flatfoot.rules.ruleset import RuleSet


class AllOrNothing(ArmorReduction, frozen=True):
    needs: int = 0

    def stops(self, physical: Amount, rolled: Amount) -> Amount:
        return physical * (rolled >= self.needs)


class DamageSave(Evasion):
    key = "save"
    title = "Damage save"
    description = "Attacks roll against evasion, and armor rolls a d20 to stop all physical damage or none."
    figure_name = "Save"
    options = (*Evasion.options, "save-light", "save-medium", "save-heavy")

    def needs(self, who: Combatant, rules: RuleSet) -> int | None:
        """Return the d20 roll that the armor's save needs, or None with no armor."""
        table = {"light": rules.save_light, "medium": rules.save_medium, "heavy": rules.save_heavy}
        return table.get(self.protects_as(who, rules))

    def figure(self, who: Combatant, rules: RuleSet) -> ArmorFigure:
        needs = self.needs(who, rules)
        if needs is None:
            return ArmorFigure("", "No damage save.")
        detail = f"As {self.protects_as(who, rules)} armor, it stops all physical damage on a d20 of {needs} or more."
        return ArmorFigure(f"{needs}+", detail, missing_armor_fact(who, rules))

    def armor_reduction(self, who: Combatant, damage: Damage, rules: RuleSet) -> ArmorReduction:
        needs = self.needs(who, rules)
        if needs is None or "touch" in damage.flags:
            return ArmorReduction()
        return AllOrNothing(f"damage save ({needs}+)", die(20), needs=needs)
