"""The advantage of a player's attack, worked out only from what the players know."""

from collections.abc import Mapping

from msgspec.structs import replace

from flatfoot.fight.secrecy import secrecy_of
from flatfoot.fight.state import Fight
from flatfoot.rules.attack import Attack
from flatfoot.rules.combat.attack_roll import attack_roll_at
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect
from flatfoot.views.character_sheet import as_known


def known_advantages(attack: Attack, who: Combatant, targets: Mapping[str, Combatant], seen: Fight) -> dict[str, int]:
    """Return 1 or -1 by the handle of each target against which the attack has advantage or disadvantage."""
    related = {effect.source for effect in who.effects}.union(*(pair for pair in seen.near if who.id in pair))
    by_kind: dict[object, int] = {}
    found = {}
    for id_, other in targets.items():
        kind = other.id if other.effects or other.id in related else (other.side, other.state)
        if kind not in by_kind:  # a crowd is worked out once
            target = _as_players_know(other, seen)
            scene = replace(seen, combatants={target.id: target, who.id: who})
            by_kind[kind] = attack_roll_at(scene, attack, who, target)[1].advantage
        if by_kind[kind]:
            found[id_] = by_kind[kind]
    return found


def _as_players_know(target: Combatant, seen: Fight) -> Combatant:
    """Return a target without its stat block, and with the effects that show or that the party gave it."""
    shown = as_known(target, seen).effects
    given = (effect for effect in target.effects if effect not in shown and _is_the_partys_doing(effect, seen))
    return Combatant(target.id, side=target.side, state=target.state, effects=(*shown, *given))


def _is_the_partys_doing(effect: Effect, seen: Fight) -> bool:
    """Return whether an entry on a character's sheet gave the effect, and nothing makes it a secret."""
    source = seen.combatants.get(effect.source or 0)
    if not (source and source.character) or secrecy_of(effect, seen).hides:
        return False
    return any(action.name == effect.cause for action in source.creature.actions if action.name)
