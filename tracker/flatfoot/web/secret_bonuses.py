"""What secret effects add to a player's roll. The phone is not told of it, so it is added to the total that comes."""

from flatfoot.fight.rolls import RollRequest
from flatfoot.fight.secrecy import players_see
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice
from flatfoot.rules.effect import Effect
from flatfoot.rules.moments.modifiers import Modifiers
from flatfoot.session.session import Session


def secret_bonus(modifiers: Modifiers, fight: Fight) -> Dice:
    """Return the part of a d20's bonus that comes from an effect or a combatant that the players do not see."""
    unseen = (
        one
        for one in modifiers.found
        if one.me.concealed or (one.held.effect and _is_unseen(one.held.effect, one.me, fight))
    )
    return Modifiers(tuple(unseen)).bonus


def known_bonus(bonus: Dice, secret: Dice) -> Dice:
    groups = list(bonus.groups)
    for group in secret.groups:
        groups.remove(group)
    return Dice(tuple(groups), bonus.modifier - secret.modifier)


def roll_secret(secret: Dice, session: Session) -> int:
    return session.campaign.dice.roll(RollRequest("bonus", None, "", secret)).value(secret)


def has_secret_damage(who: Combatant, fight: Fight) -> bool:
    """Return whether an effect that its player does not see bears on a character's hits."""
    unseen = (effect for effect in who.effects if _is_unseen(effect, who, fight))
    return any(rule.when == "hit" and rule.modifiers for effect in unseen for rule in effect.rules)


def _is_unseen(effect: Effect, bearer: Combatant, fight: Fight) -> bool:
    sight = players_see(effect, bearer, fight)
    return not (sight.title or (effect.condition and sight.conditions))
