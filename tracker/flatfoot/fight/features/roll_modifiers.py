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
from flatfoot.rules.effect import ADVANTAGE, DISADVANTAGE, Effect
from flatfoot.rules.features.rule import Outcome

_FLAGS = {ADVANTAGE: "adv", DISADVANTAGE: "dis"}
_WORDS = {ADVANTAGE: "advantage", DISADVANTAGE: "disadvantage"}
_SAYS_MAGIC = re.compile(r"\b(?:magical(?:ly)?|this magic)\b", re.IGNORECASE)


def attack_roll_in(fight: Fight, attack: Attack, attacker: Combatant, target: Combatant) -> AttackRoll:
    """Work out an attack roll in this fight."""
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
