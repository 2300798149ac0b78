"""Giving a turn back, without undoing the damage since."""

from collections.abc import Iterator
from contextlib import contextmanager

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import set_effects
from flatfoot.fight.roster.add_combatants import send_back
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
            present = [markers for markers in past.markers if markers.id in draft.combatants]
            for markers in present:
                _restore_markers(draft, markers)
            for markers in present:
                _restore_effects(draft, markers, present)
            for label, members in past.waves:
                send_back(draft, label, members, past.round + 1)
            if past.turn in draft.combatants:
                for who in [who for who in draft.combatants.values() if who.acted > past.round]:
                    draft.change(who.id, acted=past.round)
                draft.set(round=past.round, turn=past.turn, extra_turn=past.extra_turn)
                draft.set(turn_history=tuple(turn_history))
                _withdraw_offers(draft)
                draft.log(events.TurnGivenBack(past.turn, past.round))
                return "giving the turn back"
        raise Refusal("There is no earlier turn to go back to.")


@contextmanager
def recording_turn_history(draft: FightDraft) -> Iterator[None]:
    """Record what passing the turn changes, for `back`."""
    fight = draft.fight
    before, earlier_arrivals = dict(draft.combatants), len(draft.arrivals)
    yield
    now = draft.combatants
    markers = tuple(_markers_of(who, now[n]) for n, who in before.items() if now.get(n, who) is not who)
    past = PastTurn(fight.round, fight.turn, markers, fight.extra_turn, tuple(draft.arrivals[earlier_arrivals:]))
    draft.set(turn_history=(*fight.turn_history, past)[-TURNS_KEPT:])


def _markers_of(old: Combatant, new: Combatant) -> TurnMarkers:
    lost_concentration = old.concentration != new.concentration
    return TurnMarkers(
        old.id,
        acted=old.acted,
        begun=old.begun,
        surprised=old.surprised,
        delaying=old.delaying,
        initiative=old.initiative if old.initiative != new.initiative else None,
        concentration=old.concentration if lost_concentration else "",
        exposed_by=tuple(by for by in old.exposed_by if by not in new.exposed_by),
        expired=tuple(effect for effect in old.effects if effect not in new.effects),
        concentration_secrecy=old.concentration_secrecy if lost_concentration else None,
        rank=old.rank if old.rank != new.rank else None,
        extra_turns=old.extra_turns,
    )


def _withdraw_offers(draft: FightDraft) -> None:
    """Withdraw what was offered as the turn passed, so that it is offered when it passes again."""
    fight = draft.fight
    lair_unused = any(question.kind == "lair" for question in fight.questions)
    draft.set(lair=min(fight.lair - 1 if lair_unused else fight.lair, fight.round))
    draft.withdraw_all(lambda question: question.kind in ONE_TURN_QUESTIONS)


def _restore_markers(draft: FightDraft, markers: TurnMarkers) -> None:
    who = draft[markers.id]
    if markers.concentration and who.up and not who.concentration and not who.has("incapacitated", draft.rules):
        draft.change(who.id, concentration=markers.concentration, concentration_secrecy=markers.concentration_secrecy)
    draft.change(
        who.id,
        acted=markers.acted,
        begun=markers.begun,
        surprised=markers.surprised,
        delaying=markers.delaying,
        initiative=who.initiative if markers.initiative is None else markers.initiative,
        rank=who.rank if markers.rank is None else markers.rank,
        extra_turns=markers.extra_turns,
        exposed_by=who.exposed_by + markers.exposed_by,
    )


def _restore_effects(draft: FightDraft, markers: TurnMarkers, everyone: list[TurnMarkers]) -> None:
    """Give back the effects that ran out, except one that the combatant has been given again since."""
    who = draft[markers.id]
    given_again = {effect.label for effect in who.effects if not effect.condition}
    returning = [e for e in markers.expired if e.label not in given_again and _can_return(draft, e, everyone)]
    if returning and who.state != "dead":
        set_effects(draft, who.id, (*returning, *who.effects), gained=True)


def _can_return(draft: FightDraft, effect: Effect, everyone: list[TurnMarkers]) -> bool:
    """Return whether the effect's holder concentrates on what it did then, and its anchor is still in the fight."""
    if effect.holder is not None:
        now = draft[effect.holder].concentration if effect.holder in draft.combatants else ""
        then = next((markers.concentration for markers in everyone if markers.id == effect.holder), "")
        if not now or then not in ("", now):
            return False
    anchor = effect.ends.anchor if effect.ends else None
    return anchor is None or anchor in draft.combatants
