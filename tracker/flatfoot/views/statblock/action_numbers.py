"""What the program rolls for an action, in a few words, and how many uses of it are left."""

from collections import Counter
from typing import NamedTuple

from flatfoot.bestiary.spell_use import with_numbers
from flatfoot.fight.combat.attack_commands import actions_of
from flatfoot.fight.combat.multiattack import multiattack_steps
from flatfoot.fight.effects.limited_uses import LEGENDARY, REACTION, key_of
from flatfoot.rules.armor.defenses import bonus_text
from flatfoot.rules.combat.listed_damage import listed_damage
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider, Save
from flatfoot.rules.effect import ready_made
from flatfoot.rules.features.outcomes import RegainHitPoints
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.ruleset import RuleSet


class Supply(NamedTuple):
    """Something that is used up: its key in `Combatant.spent`, and how much there is when rested."""

    key: str
    most: int

    def left(self, who: Combatant) -> int:
        return max(0, self.most - who.spent.get(self.key, 0))


def numbered_actions(who: Combatant) -> list[Action | None]:
    """Return the actions in the order of their keys, from Ctrl+1. The last, None, is an attack that the GM makes up."""
    return [*filter(has_outcome, actions_of(who)), None]


def has_outcome(action: Action) -> bool:
    """Return False for a spell whose saving throw leads to nothing that the program keeps."""
    save = action.save
    if action.kind != "spell" or not save:
        return True
    return bool(save.damage or save.conditions or action.rules or action.name.casefold() in ready_made())


def numbers_text(who: Combatant, action: Action, rules: RuleSet) -> str:
    """Return a summary such as "+4, 1d6+2 piercing" or "DC 13 Dex, 8d6 fire, or half"."""
    if attack := action.attack:
        touch = " touch" if "touch" in attack.forms and rules.touch else ""
        rolls = _listed([bonus_text(attack.bonus, rules) + touch, listed_damage(action, who, rules)])
        return "; ".join(filter(None, [rolls, *map(_rider_text, attack.riders)]))
    if action.save:
        return save_text(action.save)
    steps = multiattack_steps(who, action)
    if [step.name for step in steps] == [action.name]:  # a legendary action that repeats an ordinary one
        return numbers_text(who, steps[0], rules)
    counts = Counter(step.name for step in steps)
    return _listed([action.damage, *(name if count == 1 else f"{count} × {name}" for name, count in counts.items())])


def healing_text(who: Combatant, action: Action, rules: RuleSet) -> str:
    """Return a summary such as "heals 1d8+3", or "" for an action that heals nobody."""
    rules_of_use = (rule for rule in with_numbers(action, who.creature, rules.game).rules if rule.when == "use")
    return next((f"heals {heal.dice}" for heal in outcomes_of(rules_of_use, RegainHitPoints) if not heal.plus), "")


def save_text(save: Save) -> str:
    demand = f"DC {save.dc} {save.ability.capitalize()}" if save.dc else f"{save.ability.capitalize()} save"
    conditions = " and ".join(save.conditions)
    if not save.damage:
        return f"{demand} or {conditions}" if conditions else demand
    failure = f"{save.damage} and {conditions}" if conditions else save.damage
    return _listed([demand, failure, "or half" if save.half else ""])


def own_supply(action: Action, *, in_lair: bool = False) -> Supply | None:
    """Return the uses or the recharge that belong to this action."""
    uses = action.uses + (action.more_in_lair if in_lair else 0)
    return Supply(key_of(action), uses or 1) if uses or action.recharge else None


def section_supply(who: Combatant, kind: str) -> Supply | None:
    """Return what all actions of this kind share: the legendary actions, or the reaction."""
    if kind == "legendary" and who.creature.legendary:
        return Supply(LEGENDARY, who.legendary_actions)
    return Supply(REACTION, 1) if kind == "reaction" else None


def slot_supply(who: Combatant, level: int) -> Supply | None:
    slots = who.creature.slots
    return Supply(f"#slot {level}", slots[level - 1]) if 0 < level <= len(slots) and slots[level - 1] else None


def _rider_text(rider: Rider) -> str:
    if rider.save:
        return save_text(rider.save)
    return " and ".join(rider.conditions)


def _listed(pieces: list[str]) -> str:
    return ", ".join(filter(None, pieces))
