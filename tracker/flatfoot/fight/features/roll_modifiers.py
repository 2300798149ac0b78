"""An attack roll or a save with what traits add. The roll, its prompt and its odds all come from here."""

import re

from msgspec.structs import replace

from flatfoot.fight.features.nearness import cares_who_is_near, has_ally_near
from flatfoot.fight.features.triggers import triggered
from flatfoot.fight.state import Fight
from flatfoot.rules.attack import Attack
from flatfoot.rules.combat.attack_roll import AttackRoll, attack_roll_for
from flatfoot.rules.combat.save_modifiers import D20Check, saving_throw
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import damage_text, parse_damage, with_first_dice
from flatfoot.rules.effect import ADVANTAGE, DISADVANTAGE, Effect
from flatfoot.rules.features.rule import Moment, Outcome
from flatfoot.rules.features.trait_wordings import rules_of_hit

_FLAGS = {ADVANTAGE: "adv", DISADVANTAGE: "dis"}
_WORDS = {ADVANTAGE: "advantage", DISADVANTAGE: "disadvantage"}
_SAYS_MAGIC = re.compile(r"\b(?:magical(?:ly)?|this magic)\b", re.IGNORECASE)


def attack_roll_in(fight: Fight, attack: Attack, attacker: Combatant, target: Combatant) -> AttackRoll:
    """Work out an attack roll in this fight."""
    return attack_as_made(fight, attack, attacker, target)[1]


def attack_as_made(fight: Fight, attack: Attack, attacker: Combatant, target: Combatant) -> tuple[Attack, AttackRoll]:
    """Return the attack with the damage that its entry gives it here and now, and its roll."""
    roll = _with_advantage(fight, attack, attacker, target)
    action = None if attack.bare else attacker.creature.action(attack.name)
    rules = rules_of_hit(action)[1] if action else ()
    if not rules:
        return attack, roll
    means = means_of(attack) | {"advantage"} if roll.advantage > 0 else means_of(attack)
    moment = Moment(attacker, fight.rules, fight.settings, target, means)
    for rule in rules:
        if rule.then.more:  # the parser leaves it as a question for the GM
            more = parse_damage(rule.then.more)
            attack = replace(attack, riders=tuple(r for r in attack.riders if parse_damage(r.damage) != more))
        if rule.test.holds(moment):
            attack = replace(attack, known=rule.then.instead or _joined(attack.known, rule.then.more))
    return attack, _with_advantage(fight, attack, attacker, target)


def _joined(damage: str, more: str) -> str:
    """Return both as one roll if they are of one type, so that the table calls one total."""
    first, added = parse_damage(damage), parse_damage(more)
    if len(first) == len(added) == 1 and first[0].type == added[0].type:
        return damage_text(with_first_dice(first, first[0].dice.plus(added[0].dice)))
    return damage_text(first + added)


def _with_advantage(fight: Fight, attack: Attack, attacker: Combatant, target: Combatant) -> AttackRoll:
    found: list[tuple[Action, Outcome]] = []
    if not attack.bare and fight.rules.game.advantage:
        near = "near" in attack.flags
        if not near and "alone" not in attack.flags and cares_who_is_near(attacker):
            near = has_ally_near(attacker, target, fight)
        found = triggered("attack", attacker, fight, other=target, means=means_of(attack), ally_near_target=near)
        found += triggered("attacked", target, fight, other=attacker, means=means_of(attack))
    if not found:
        return attack_roll_for(attack, attacker, target, fight.rules, fight.round)
    attack = replace(attack, flags=attack.flags | _flags_of(found))
    return replace(attack_roll_for(attack, attacker, target, fight.rules, fight.round), reasons=_reasons(found))


def save_in(fight: Fight, who: Combatant, save: Save, flags: frozenset[str] = frozenset(), cover: int = 0) -> D20Check:
    """Work out a saving throw in this fight."""
    found: list[tuple[Action, Outcome]] = []
    if fight.rules.game.advantage:
        means = frozenset(["magic"] if is_against_magic(save, flags) else [])
        found = triggered("save", who, fight, means=means, ability=save.ability, conditions=save.conditions)
    check = saving_throw(who, save.ability, save.dc, fight.rules, cover, flags | _flags_of(found))
    return replace(check, reasons=_reasons(found)) if found else check


def means_of(attack: Attack) -> frozenset[str]:
    return frozenset(["melee"] if attack.melee else [])


def is_against_magic(save: Save, flags: frozenset[str]) -> bool:
    return save.magical or not flags.isdisjoint(("spell", "magic"))


def as_worded(save: Save, text: str) -> Save:
    """Return the save as one against magic, if the text of its entry says that it is."""
    return replace(save, magical=True) if _SAYS_MAGIC.search(text) else save


def save_to_end(effect: Effect) -> Save | None:
    """Return the save that ends an effect, with what it is against. Whatever someone concentrates on is a spell."""
    if not effect.save:
        return None
    conditions = (effect.label,) if effect.condition else effect.includes
    return replace(effect.save, conditions=conditions, magical=effect.save.magical or effect.holder is not None)


def _flags_of(found: list[tuple[Action, Outcome]]) -> set[str]:
    return {_FLAGS[then.advantage] for _, then in found if then.advantage}


def _reasons(found: list[tuple[Action, Outcome]]) -> str:
    return ", ".join(f"{trait.name}: {_WORDS[then.advantage]}" for trait, then in found if then.advantage)
