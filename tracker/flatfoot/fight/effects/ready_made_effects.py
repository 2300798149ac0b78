"""A ready-made effect as it is usually applied, and whose concentration then holds it."""

from msgspec.structs import replace

from flatfoot.fight.effects.apply_effects import ApplyEffect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import ReadyMade


def ready_apply(made: ReadyMade, who: tuple[int, ...], fight: Fight) -> ApplyEffect:
    held = made.concentration and fight.rules.game.concentration
    holder = _usual_holder(made, who, fight) if held else None
    return ApplyEffect(replace(made.effect, holder=holder), who, Duration(made.rounds, made.until))


def _usual_holder(made: ReadyMade, bearers: tuple[int, ...], fight: Fight) -> int | None:
    """Return the likely caster on that side: the actor, else who concentrates on it, else who knows it."""
    sides = {fight.combatants[who].friendly != made.harmful for who in bearers}
    spell = made.effect.label.casefold()

    def able(who: Combatant) -> bool:
        return who.friendly in sides and who.standing and not who.has("incapacitated", fight.rules)

    if fight.actor and able(fight.actor):
        return fight.actor.id
    casters = list(filter(able, fight.combatants.values()))
    found = [who.id for who in casters if who.concentration.casefold() == spell]
    # A guess must not end someone's concentration on another spell.
    found = found or [who.id for who in casters if not who.concentration and _knows(who, spell)]
    if len(found) > 1:
        found = [who for who in found if who in bearers]
    return found[0] if len(found) == 1 else None


def _knows(who: Combatant, spell: str) -> bool:
    return any(action.name.casefold() == spell for action in who.creature.actions)
