"""Who is offered a hit die after a short rest."""

from flatfoot.encounters.rests import hit_dice_left
from flatfoot.rules.combatant import Combatant


def wants_hit_die(who: Combatant) -> bool:
    return bool(who.in_party and who.lost and who.state != "dead" and not who.away and hit_dice_left(who) > 0)
