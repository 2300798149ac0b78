"""Giving a turn back, without undoing the damage since."""

from collections.abc import Iterator
from contextlib import contextmanager

from flatfoot.fight.effects import set_effects
from flatfoot.fight.landing import settle
from flatfoot.fight.scene import Command, Scene
from flatfoot.fight.state import PASSING, Clock, Past
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect
from flatfoot.rules.refusal import Refusal

TURNS_KEPT = 30


class Back(Command, frozen=True):
    def apply(self, scene: Scene) -> str:
        settle(scene)
        trail = list(scene.fight.trail)
        while trail:
            past = trail.pop()
            clocks = [clock for clock in past.clocks if clock.id in scene.combatants]
            for clock in clocks:
                _wind_back(scene, clock)
            for clock in clocks:
                _bring_back(scene, clock)
            if past.turn in scene.combatants:
                for who in [who for who in scene.combatants.values() if who.acted > past.round]:
                    scene.change(who.id, acted=past.round)
                scene.set(round=past.round, turn=past.turn, trail=tuple(trail))
                _withdraw_offers(scene)
                scene.say("back", who=scene[past.turn].name, round=past.round)
                return "giving the turn back"
        raise Refusal("There is no earlier turn to go back to.")


@contextmanager
def remembered(scene: Scene) -> Iterator[None]:
    """Notes what passing the turn changes."""
    fight = scene.fight
    before = dict(scene.combatants)
    yield
    now = scene.combatants
    clocks = tuple(_clock(who, now[n]) for n, who in before.items() if now.get(n, who) is not who)
    trail = (*fight.trail, Past(fight.round, fight.turn, clocks))
    scene.set(trail=trail[-TURNS_KEPT:])


def _clock(old: Combatant, new: Combatant) -> Clock:
    return Clock(
        old.id,
        old.acted,
        old.begun,
        old.surprised,
        old.delaying,
        old.initiative if old.initiative != new.initiative else None,
        old.concentration if old.concentration != new.concentration else "",
        tuple(by for by in old.exposed_by if by not in new.exposed_by),
        tuple(effect for effect in old.effects if effect not in new.effects),
        old.concentration_secrecy if old.concentration != new.concentration else None,
    )


def _withdraw_offers(scene: Scene) -> None:
    """What was offered as the turn passed is offered again when it passes again."""
    fight = scene.fight
    lair_unused = any(question.kind == "lair" for question in fight.questions)
    scene.set(lair=min(fight.lair - 1 if lair_unused else fight.lair, fight.round))
    scene.withdraw_all(lambda question: question.kind in PASSING)


def _wind_back(scene: Scene, clock: Clock) -> None:
    who = scene[clock.id]
    if clock.concentration and who.up and not who.concentration:
        scene.change(who.id, concentration=clock.concentration, concentration_secrecy=clock.concentration_secrecy)
    scene.change(
        who.id,
        acted=clock.acted,
        begun=clock.begun,
        surprised=clock.surprised,
        delaying=clock.delaying,
        initiative=who.initiative if clock.initiative is None else clock.initiative,
        exposed_by=who.exposed_by + clock.exposed_by,
    )


def _bring_back(scene: Scene, clock: Clock) -> None:
    who = scene[clock.id]
    returning = [effect for effect in clock.expired if _can_return(scene, effect)]
    if returning and who.state != "dead":
        set_effects(scene, who.id, (*returning, *who.effects), gained=True)


def _can_return(scene: Scene, effect: Effect) -> bool:
    """Whoever held it still concentrates, and whoever timed it is still here."""
    if effect.holder is not None and not (effect.holder in scene.combatants and scene[effect.holder].concentration):
        return False
    anchor = effect.ends.anchor if effect.ends else None
    return anchor is None or anchor in scene.combatants
