"""Passing the turn. It belongs to a combatant, not to a row: the next goes to the highest who has not had one."""

from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import settle_pending_damage
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import expire_effects
from flatfoot.fight.initiative.rolling import move, reroll_sides, roll_missing
from flatfoot.fight.roster.add_combatants import arrive
from flatfoot.fight.state import MAX_COMBATANTS, ONE_TURN_QUESTIONS, Fight
from flatfoot.fight.turns.previous_turn import recording_turn_history
from flatfoot.fight.turns.start_and_end_of_turn import (
    close_offers,
    end_of_turn,
    offer_lair,
    offer_legendary,
    reach_turn_edges,
    start_of_turn,
)
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.initiative_kinds import initiative_of
from flatfoot.rules.refusal import Refusal


class StartFight(Command, frozen=True):
    def apply(self, draft: FightDraft) -> str:
        if draft.round:
            raise Refusal("The fight has started already.")
        if not any(map(_present, draft.combatants.values())):
            raise Refusal("Add someone to the fight first.")
        roll_missing(draft, tuple(draft.combatants))
        _new_round(draft)
        begin_next(draft)
        return "start of the fight"


class NextTurn(Command, frozen=True):
    def apply(self, draft: FightDraft) -> str:
        need_start(draft)
        if not any(map(_present, draft.combatants.values())):
            raise Refusal("Nobody is left to act. End the fight, or add someone.")
        with recording_turn_history(draft):
            before = draft.fight
            _finish(draft)
            draft.withdraw_all(lambda question: question.kind == "legendary")
            close_offers(draft, before)
            legends = [who for who in draft.combatants.values() if who.creature.legendary]
            begin_next(draft)
            offer_legendary(draft, before.turn, legends)
        return "next turn"


class GiveTurn(Command, frozen=True):
    """Makes it that combatant's turn. Nothing ticks."""

    who: int

    def apply(self, draft: FightDraft) -> str:
        need_start(draft)
        actor = draft[self.who]
        with recording_turn_history(draft):
            settle_pending_damage(draft)
            draft.set(turn=actor.id)
            reached = False
            for who in draft.order():
                acting = draft.fight.acting(who)
                acted = draft.round - 1 if reached and not acting else draft.round
                if who.acted != acted or acting:
                    surprised = 0 if acting and not _loses_turn(who, draft.fight) else who.surprised
                    draft.change(who.id, acted=acted, begun=who.begun or acting, surprised=surprised)
                reached = reached or who.id == actor.id
        draft.log(events.TurnBegan(actor.id))
        return f"turn to {actor.name}"


class Delay(Command, frozen=True):
    """The acting combatant waits, to step in later in the round."""

    def apply(self, draft: FightDraft) -> str:
        actor = draft.fight.actor
        if not actor or initiative_of(draft.rules).by_side:
            raise Refusal("Only the acting combatant can delay, and only when each has its own initiative.")
        draft.log(events.TurnDelayed(actor.id))
        with recording_turn_history(draft):
            draft.change(actor.id, delaying=True)
            settle_pending_damage(draft)
            begin_next(draft)
        return f"{actor.name}'s delay"


class StepIn(Command, frozen=True):
    """One who delayed acts now, just before whoever is up, and keeps that place."""

    who: int

    def apply(self, draft: FightDraft) -> str:
        who, actor = draft[self.who], draft.fight.actor
        if not who.delaying or not actor or actor.id == who.id:
            raise Refusal(f"{who.name} is not delaying.")
        with recording_turn_history(draft):
            settle_pending_damage(draft)
            move(draft, who.id, actor.id, after=False)
            draft.change(actor.id, acted=draft.round - 1)
            _begin(draft, [draft[who.id]])
        return f"{who.name} stepping in"


def need_start(draft: FightDraft) -> None:
    if not draft.round:
        raise Refusal("The fight has not started yet.")


def up_next(fight: Fight) -> Combatant | None:
    """Whose turn comes after this one, as things stand."""
    waiting = (who for who in fight.combatants.values() if who.acted < fight.round and _takes_turn(who, fight))
    return next(waiting, None) or next((who for who in fight.combatants.values() if _present(who)), None)


def begin_next(draft: FightDraft) -> None:
    draft.set(turn=None)
    draft.withdraw_all(lambda question: question.kind in ONE_TURN_QUESTIONS)
    while any(map(_present, draft.combatants.values())):
        waiting = [who for who in draft.order() if who.acted < draft.round]
        passed: list[Combatant] = []
        for who in waiting:
            if _takes_turn(who, draft.fight):
                side = (
                    [c for c in waiting if c.friendly == who.friendly] if initiative_of(draft.rules).by_side else [who]
                )
                _pass_over(draft, passed + [c for c in side[side.index(who) :] if not _takes_turn(c, draft.fight)])
                offer_lair(draft, who.initiative)
                _begin(draft, [c for c in side if _takes_turn(c, draft.fight)])
                return
            passed.append(who)
        _pass_over(draft, passed)
        offer_lair(draft, None)
        _new_round(draft)


def _present(who: Combatant) -> bool:
    return who.state != "dead" and not who.away


def _loses_turn(who: Combatant, fight: Fight) -> bool:
    return who.surprised >= fight.round and fight.rules.game.surprise_costs_turn


def _takes_turn(who: Combatant, fight: Fight) -> bool:
    return not _loses_turn(who, fight) and (_present(who) or fight.strikes_back(who))


def _finish(draft: FightDraft) -> None:
    settle_pending_damage(draft)
    actor = draft.fight.actor
    if not actor:
        return
    sides = initiative_of(draft.rules).by_side
    ending = [c.id for c in draft.combatants.values() if c.friendly == actor.friendly] if sides else [actor.id]
    reach_turn_edges(draft, ending, "end")
    for who in ending:
        end_of_turn(draft, draft[who])


def _begin(draft: FightDraft, actors: list[Combatant]) -> None:
    ids = [who.id for who in actors]
    draft.set(turn=ids[0])
    draft.withdraw_all(lambda question: question.kind == "rider" and question.by in ids)
    if initiative_of(draft.rules).by_side:
        draft.log(events.SideBegan(actors[0].friendly))
        if fallen := tuple(who.id for who in actors if who.state == "dead"):
            draft.log(events.FallenStillStrike(fallen))
    else:
        draft.log(events.TurnBegan(actors[0].id))
    for who in ids:
        draft.change(who, acted=draft.round, begun=True, surprised=0, delaying=False)
    reach_turn_edges(draft, ids, "start")
    for who in ids:
        start_of_turn(draft, who)


def _pass_over(draft: FightDraft, passed: list[Combatant]) -> None:
    for who in passed:
        draft.change(who.id, acted=draft.round)
    reach_turn_edges(draft, [who.id for who in passed], "start", "end")
    for who in filter(_present, passed):
        draft.log(events.TurnLost(who.id))
        start_of_turn(draft, who.id)
        end_of_turn(draft, draft[who.id])


def _new_round(draft: FightDraft) -> None:
    rules = draft.rules
    now = draft.round + 1
    draft.set(round=now)
    draft.log(events.RoundBegan(now))
    if rules.surprise_ends_with_round:
        for who in [who for who in draft.combatants.values() if 0 < who.surprised < now]:
            draft.change(who.id, surprised=0)
    expire_effects(draft, lambda ends: ends.anchor is None and ends.round <= now)
    if initiative_of(rules).rolls_each_round and now > 1:
        reroll_sides(draft)
    for wave in [wave for wave in draft.fight.waves if wave.round is not None and wave.round <= now]:
        if len(draft.combatants) + sum(squad.count for squad in wave.squads) <= MAX_COMBATANTS:
            arrive(draft, wave)
        else:
            draft.log(events.WaveDelayed(wave.label))
