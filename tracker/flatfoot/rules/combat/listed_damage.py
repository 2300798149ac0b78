"""An attack's damage as stat blocks, buttons and printouts show it: under the rules in force."""

import re

from msgspec.structs import replace

from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import attack_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage import DamagePart, DamageParts, damage_text, parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet

# "5 (1d6 + 2)" or "1d6+2", perhaps as the "or" of a versatile weapon.
_PRINTED = re.compile(
    r"(?P<alternative>\bor )?(?P<average>\b\d{1,4} \()?\b(?P<dice>\d{1,3}d\d{1,3}(?: ?[+−–-] ?\d{1,4}\b)?)"
)


def listed_damage(action: Action, who: Combatant, rules: RuleSet) -> str:
    """Return what to roll for this attack, so that the result can be typed as its total."""
    book = action.attack.damage if action.attack else ""
    damage = parse_damage(book)
    changed = _under_rules(damage, action, who, rules) if damage else damage
    return book if changed == damage else damage_text(changed)


def with_listed_damage(text: str, action: Action, who: Combatant, rules: RuleSet) -> str:
    """Return an attack's printed text, with the weapon's dice as they are under these rules."""
    listed = listed_damage(action, who, rules)
    if not action.attack or listed == action.attack.damage:
        return text
    first = parse_damage(action.attack.damage)[0]
    sentence_end: int | None = None  # of the sentence that gives the weapon's dice, once they are found

    def convert(found: re.Match[str]) -> str:
        nonlocal sentence_end
        try:
            dice = parse_dice(found["dice"])
        except Refusal:
            return found[0]
        if sentence_end is None and dice == first.dice:
            sentence_end = f"{text}. ".find(". ", found.end())
        elif not (found["alternative"] and found.start() < (sentence_end or 0)):
            return found[0]
        dice = _under_rules((DamagePart(dice, first.type),), action, who, rules)[0].dice
        average = f"{dice.average} (" if found["average"] else ""
        return f"{found['alternative'] or ''}{average}{dice}"

    converted = _PRINTED.sub(convert, text)
    return f"{text} Under these rules: {listed}." if sentence_end is None else converted


def _under_rules(damage: DamageParts, action: Action, who: Combatant, rules: RuleSet) -> DamageParts:
    """Return the damage as the table calls it. `add-proficiency` adds its bonus to a typed total, so it is left out."""
    return system_of(rules).own_damage(damage, replace(attack_of(action), bare=True), who, rules)
