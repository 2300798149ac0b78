"""Giving a turn back, without undoing the damage since."""

from collections.abc import Iterator
from contextlib import contextmanager

from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import settle_pending_damage
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import set_effects
from flatfoot.fight.state import ONE_TURN_QUESTIONS, PastTurn, TurnMarkers
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect
from flatfoot.rules.refusal import Refusal

TURNS_KEPT = 30


class PreviousTurn(Command, frozen=True):
    def apply(self, draft: FightDraft) -> str:
        settle_pending_damage(draft)
        turn_history = list(draft.fight.turn_history)
        while turn_history:
            past = turn_history.pop()
            markers = [clock for clock in past.markers if clock.id in draft.combatants]
            for clock in markers:
                _wind_back(draft, clock)
            for clock in markers:
                _bring_back(draft, clock)
            if past.turn in draft.combatants:
                for who in [who for who in draft.combatants.values() if who.acted > past.round]:
                    draft.change(who.id, acted=past.round)
                draft.set(
                    round=past.round, turn=past.turn, extra_turn=past.extra_turn, turn_history=tuple(turn_history)
                )
                _withdraw_offers(draft)
                draft.log(events.TurnGivenBack(past.turn, past.round))
                return "giving the turn back"
        raise Refusal("There is no earlier turn to go back to.")


@contextmanager
def recording_turn_history(draft: FightDraft) -> Iterator[None]:
    """Notes what passing the turn changes."""
    fight = draft.fight
    before = dict(draft.combatants)
    yield
    now = draft.combatants
    markers = tuple(_clock(who, now[n]) for n, who in before.items() if now.get(n, who) is not who)
    turn_history = (*fight.turn_history, PastTurn(fight.round, fight.turn, markers, fight.extra_turn))
    draft.set(turn_history=turn_history[-TURNS_KEPT:])


def _clock(old: Combatant, new: Combatant) -> TurnMarkers:
    return TurnMarkers(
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
        old.rank if old.rank != new.rank else None,
        old.extra_turns,
    )


def _withdraw_offers(draft: FightDraft) -> None:
    """What was offered as the turn passed is offered again when it passes again."""
    fight = draft.fight
    lair_unused = any(question.kind == "lair" for question in fight.questions)
    draft.set(lair=min(fight.lair - 1 if lair_unused else fight.lair, fight.round))
    draft.withdraw_all(lambda question: question.kind in ONE_TURN_QUESTIONS)


def _wind_back(draft: FightDraft, clock: TurnMarkers) -> None:
    who = draft[clock.id]
    if clock.concentration and who.up and not who.concentration:
        draft.change(who.id, concentration=clock.concentration, concentration_secrecy=clock.concentration_secrecy)
    draft.change(
        who.id,
        acted=clock.acted,
        begun=clock.begun,
        surprised=clock.surprised,
        delaying=clock.delaying,
        initiative=who.initiative if clock.initiative is None else clock.initiative,
        rank=who.rank if clock.rank is None else clock.rank,
        extra_turns=clock.extra_turns,
        exposed_by=who.exposed_by + clock.exposed_by,
    )


def _bring_back(draft: FightDraft, clock: TurnMarkers) -> None:
    who = draft[clock.id]
    returning = [effect for effect in clock.expired if _can_return(draft, effect)]
    if returning and who.state != "dead":
        set_effects(draft, who.id, (*returning, *who.effects), gained=True)


def _can_return(draft: FightDraft, effect: Effect) -> bool:
    """Whoever held it still concentrates, and whoever timed it is still here."""
    if effect.holder is not None and not (effect.holder in draft.combatants and draft[effect.holder].concentration):
        return False
    anchor = effect.ends.anchor if effect.ends else None
    return anchor is None or anchor in draft.combatants
