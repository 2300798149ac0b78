"""Hits that wait for the end of the attacker's turn, to be divided together."""

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.resistance import reduction
from flatfoot.rules.ruleset import RuleSet

_TOUCH, _PAST_DR = " by touch", " past DR"


def waits_for_end_of_turn(fight: Fight, damage: Damage, by: int | None) -> bool:
    """Return whether the damage is added to the turn's other hits before it is divided."""
    return system_of(fight.rules).defers(fight.rules) and damage.attack and by is not None and by == fight.turn


def pending_kind(kind: str, damage: Damage, target: Combatant) -> str:
    """Return the key under which deferred damage is summed. Hits that meet different divisors are kept apart."""
    if "touch" in damage.flags:
        kind += _TOUCH
    if target.creature.dr and not reduction(target.creature, damage.flags):
        kind += _PAST_DR
    return kind


def pending_divisor(target: Combatant, kind: str, rules: RuleSet) -> int:
    flags = frozenset(flag for flag, words in (("touch", _TOUCH), ("called", _PAST_DR)) if words in kind)
    return system_of(rules).divisor(target, Damage((), flags), rules)


def defer_damage(draft: FightDraft, target: Combatant, by_type: dict[str, int], damage: Damage) -> None:
    pending = dict(target.pending)
    for kind, amount in by_type.items():
        if amount and target.state != "dead":
            key = pending_kind(kind, damage, target)
            pending[key] = pending.get(key, 0) + amount
    added = pending != target.pending
    draft.change(target.id, pending=pending, pending_crit=target.pending_crit or (damage.crit and added))
    draft.log(events.DamageDeferred(sum(pending.values())))
