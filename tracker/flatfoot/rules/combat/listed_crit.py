"""What a player rolls for an attack's critical hit, under the rules in force."""

from itertools import groupby

from msgspec.structs import replace

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import attack_of
from flatfoot.rules.combat.attack_roll import attack_roll_for
from flatfoot.rules.combat.critical_hits import apply_crit_formula
from flatfoot.rules.combat.listed_damage import listed_damage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import DamageRoll
from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.ruleset import RuleSet


def listed_crit(action: Action, who: Combatant, rules: RuleSet) -> tuple[int, str]:
    """Return the lowest face that is a crit, and the damage, such as "12+2d6+3". Types are named if they differ."""
    roll = attack_roll_for(attack_of(action), who, Combatant(who.id + 1, Creature("Anyone")), rules, 0)
    crit_only = roll.crit.parts[len(roll.hit.parts) :]
    parts = (*parse_damage(listed_damage(action, who, rules)), *crit_only)
    made = [apply_crit_formula(part, rules.crit) for part in parts]
    is_mixed, averages = len({one.type for one in made}) > 1, system_of(rules).dice_decide
    texts = (str(one.average) if averages and one.physical else _roll_text(one) for one in made)
    typed = (f"{text} {one.type}" if is_mixed else text for text, one in zip(texts, made, strict=True))
    return roll.crit_range, " + ".join(typed)


def _roll_text(roll: DamageRoll) -> str:
    if not roll.dice.groups:
        return str(roll.most)
    dice = replace(roll.dice, groups=tuple(_joined(roll.dice)))
    if roll.factor > 1:
        return f"({dice}) × {roll.factor}"
    return f"{roll.maximized}+{dice}".replace("+-", "-") if roll.maximized else str(dice)


def _joined(dice: Dice) -> list[Group]:
    """Return the groups with 1d8+1d8 as 2d8. One that keeps only some of its dice stays apart."""
    groups: list[Group] = []
    for group, run in groupby(dice.groups):
        like = list(run)
        groups += like if group.keep else [replace(group, count=group.count * len(like))]
    return groups
