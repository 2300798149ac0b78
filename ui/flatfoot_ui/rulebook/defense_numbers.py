"""What a rule set makes of one combatant, as the example and the handout show it."""

from typing import NamedTuple

from flatfoot.rules.armor.defenses import defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.wear import next_step_text, wear_of
from flatfoot.rules.breakdown import Breakdown
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.hit_points import max_hp_breakdown
from flatfoot.rules.ruleset import RuleSet


class DefenseNumber(NamedTuple):
    heading: str
    text: str
    detail: str = ""


def numbers(who: Combatant, rules: RuleSet) -> dict[str, DefenseNumber]:
    """Return the combatant's numbers. The keys depend only on the rules, and a rule that is off has none."""
    system, guards, most = system_of(rules), defenses(who, rules), max_hp_breakdown(who, rules)

    def defense(heading: str, sums: Breakdown) -> DefenseNumber:
        return DefenseNumber(heading, defense_text(sums, rules), str(sums))

    health = f"{max(1, most.total)}{'?' * bool(most.lacks)}" if most else "?"
    found = {
        "hp": DefenseNumber("Hit points", health, str(most or "")),
        "defense": defense(system.defense_name, guards.normal),
    }
    if rules.touch:
        found["touch"] = defense("Touch", guards.touch)
    if rules.flat_footed:
        found["flat"] = defense("Flat-footed", guards.flat)
    if system.figure_name:
        figure = system.figure(who, rules)
        text = figure.text + "?" * bool(figure.lacks) if figure else ""
        found["figure"] = DefenseNumber(system.figure_name, text or "–", figure.detail if figure else "")
    if rules.wear:
        wear = wear_of(who, rules)
        marks = "broken" if wear.broken else f"{wear.marks} of {wear.limit}" if wear.most else "–"
        found["wear"] = DefenseNumber("Marks", marks, next_step_text(wear, rules))
    return found
