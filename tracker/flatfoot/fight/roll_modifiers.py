"""An attack roll or a save as it is made in this fight. The roll, its prompt and its odds all come from here."""

import re

from msgspec.structs import replace

from flatfoot.bestiary.spell_use import level_of, spell_of
from flatfoot.fight.effects.feature_uses import with_slots_left
from flatfoot.fight.state import Fight
from flatfoot.rules.attack import Attack
from flatfoot.rules.combat.attack_roll import AttackRoll, attack_roll_at
from flatfoot.rules.combat.save_modifiers import PAST_COVER, D20Check, check_at
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.outcomes import TakeDamage, Verdict
from flatfoot.rules.features.rule import Rule, outcomes_of
from flatfoot.rules.held_rules import HeldRule, forbidden_by
from flatfoot.rules.moments.modifiers import choices_at, modifiers_at
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.spells.granted_actions import granting_spell

_SAYS_MAGIC = re.compile(r"\b(?:magical(?:ly)?|this magic)\b", re.IGNORECASE)


def attack_roll_in(fight: Fight, attack: Attack, attacker: Combatant, target: Combatant) -> AttackRoll:
    """Work out an attack roll in this fight."""
    return attack_as_made(fight, attack, attacker, target)[1]


def attack_as_made(fight: Fight, attack: Attack, attacker: Combatant, target: Combatant) -> tuple[Attack, AttackRoll]:
    """Return the attack with the damage that rules give it here and now, and its roll."""
    return attack_roll_at(fight, with_slots_left(attack, attacker), attacker, target)


def save_in(
    fight: Fight,
    who: Combatant,
    save: Save,
    flags: frozenset[str] = frozenset(),
    cover: int = 0,
    by: Combatant | None = None,
) -> D20Check:
    """Work out a saving throw in this fight."""
    return check_at(fight, save_moment(who, save, flags, by), save.dc, cover, flags)


def save_moment(
    who: Combatant, save: Save, flags: frozenset[str] = frozenset(), by: Combatant | None = None, entry: str = ""
) -> Moment:
    means = {*(part.type for part in parse_damage(save.damage)), *(flags & {"spell", "concentration"})}
    means.update(word for word, applies in (("magic", is_against_magic(save, flags)), ("half", save.half)) if applies)
    means |= {PAST_COVER} if save.ignores_cover else set()
    own = tuple(HeldRule(entry or "The spell", rule) for rule in save.rules)
    return Moment("save", who, by, frozenset(means), entry, save.ability, save.conditions, own=own)


def second_chance(fight: Fight, save: Moment) -> HeldRule | None:
    """Return a rule by which the saver may choose to pass a save that it has failed, if one has a use left."""
    chances = choices_at(fight, replace(save, when="save-failed"))
    return next(
        (one.held for one in chances if one.me.id == save.who.id and Verdict("pass") in one.held.rule.then), None
    )


def uses_left_of(who: Combatant, held: HeldRule) -> str:
    """Return a remark such as " (2/3 left)", or "" for a rule with no limit."""
    return "".join(f" ({most - who.spent.get(key, 0)}/{most} left)" for key, most in held.supplies(who)[:1])


def sparing_rule(fight: Fight, targeted: Moment) -> str:
    """Return the name of a rule that leaves a target unaffected, or ""."""
    if targeted.who.banished and not (targeted.other and targeted.other.id == targeted.who.id):
        return next(effect.title for effect in targeted.who.effects if effect.banishes)
    user = targeted.other if targeted.means & {"spell", "entry"} else None
    barrier = forbidden_by(user, "reach", fight.rules) if user and user.effects else ""
    if barrier and barrier != forbidden_by(targeted.who, "reach", fight.rules):
        return barrier
    return modifiers_at(fight, targeted).verdict("unaffected")


def targeted_by(fight: Fight, by: Combatant, action: Action, target: Combatant) -> Moment:
    """Return the moment at which an entry or a spell takes its target."""
    spell = spell_of(action, by.creature.source or fight.rules.game.source)
    granted = None if spell else granting_spell(by, action.name)
    means = frozenset(["spell", "magic"] if spell or granted or "spell" in action.forms else [])
    means |= {"granted"} if granted else set()
    means |= {"damaging"} if action.damage or outcomes_of(_rules_of_use(action), TakeDamage) else set()
    means |= {"entry", "hostile"} if by.friendly != target.friendly or action.rolls else {"entry"}
    level = level_of(action, spell) if spell else granted.spell_level if granted else None
    return Moment("targeted", target, by, means, action.name, level=level)


def _rules_of_use(action: Action) -> list[Rule]:
    return [rule for rule in action.rules if rule.when == "use"]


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
