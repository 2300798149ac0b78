"""The critical hit of a step, for the players' screen to announce."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.public_names import is_on_screen
from flatfoot.fight.state import Fight


class CriticalHit(Struct, frozen=True):
    by: int | None
    target: int
    damage: int = 0  # as rolled, since what is left after armor and resistances would give those away


def witnessed_critical_hit(step_events: Sequence[events.Event], fight: Fight) -> CriticalHit | None:
    """Return the step's last critical hit, unless the attacker or the target has no row on the players' screen."""
    attack, hit, counting = None, None, False
    for event in step_events:
        if isinstance(event, events.Attacked):
            attack, counting = event, False
        elif isinstance(event, events.AttackHit) and event.critical and attack:
            hit, counting = CriticalHit(attack.by, attack.who), True
        elif isinstance(event, events.DamageRolled) and hit and counting:
            hit = replace(hit, damage=hit.damage + event.amount)
        elif isinstance(event, (events.HitPointsChanged, events.DamageCounted, events.DamageDeferred)):
            counting = False  # any damage that follows is a rider's
    if not hit or (hit.by is None and fight.actor and not is_on_screen(fight.actor, fight)):
        return None
    return hit if is_witnessed(hit, fight) else None


def is_witnessed(hit: CriticalHit, fight: Fight) -> bool:
    """Return whether the players' screen has a row for everyone whom the hit names."""
    involved = [fight.combatants.get(who) for who in (hit.target, hit.by) if who is not None]
    return all(who and is_on_screen(who, fight) for who in involved)
