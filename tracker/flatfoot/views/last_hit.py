"""The last hit of a step, for the players' screen to show."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.public_names import is_on_screen
from flatfoot.fight.state import Fight

EVENT_SECONDS = 8  # for which a critical hit or worn armor is an event
# Any damage that follows one of these is a rider's.
_AFTER_THE_DAMAGE = (events.AttackMissed, events.HitPointsChanged, events.DamageCounted, events.DamageDeferred)


class LastHit(Struct, frozen=True):
    by: int | None
    target: int
    damage: int = 0  # as rolled, since what is left after armor and resistances would give those away
    critical: bool = False


def witnessed_hit(step_events: Sequence[events.Event], fight: Fight) -> LastHit | None:
    """Return the step's last critical hit, or else its last hit, of those between two who are on the screen."""
    hits: list[LastHit] = []
    attack, counting = None, False
    for event in step_events:
        if isinstance(event, events.Attacked):
            attack, counting = event, False
        elif attack and isinstance(event, (events.AttackHit, events.DamageRolled)):  # typed damage has no verdict
            critical = isinstance(event, events.AttackHit) and event.critical
            hits.append(LastHit(attack.by if attack.names_attacker or critical else None, attack.who, 0, critical))
            attack, counting = None, True
        elif isinstance(event, _AFTER_THE_DAMAGE):
            attack, counting = None, False
        if counting and isinstance(event, events.DamageRolled):
            hits[-1] = replace(hits[-1], damage=hits[-1].damage + event.amount)
    secret_turn = fight.actor and not is_on_screen(fight.actor, fight)
    seen = [hit for hit in hits if is_witnessed(hit, fight) and not (hit.by is None and secret_turn)]
    return max(reversed(seen), key=lambda hit: hit.critical, default=None)


def is_witnessed(hit: LastHit, fight: Fight) -> bool:
    """Return whether the players' screen has a row for everyone whom the hit names."""
    involved = [fight.combatants.get(who) for who in (hit.target, hit.by) if who is not None]
    return all(who and is_on_screen(who, fight) for who in involved)
