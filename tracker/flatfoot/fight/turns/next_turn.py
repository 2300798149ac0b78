"""Passing the turn. It belongs to a combatant, not to a row: the next goes to the highest who has not had one."""

from itertools import takewhile

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import expire_effects
from flatfoot.fight.effects.limited_uses import REACTION, regain
from flatfoot.fight.extra_turns import extra_turn_counts, extra_turns_before, extra_turns_taken
from flatfoot.fight.initiative.rolling import move, reroll_initiative, roll_missing
from flatfoot.fight.roster.add_combatants import bring_in_wave
from flatfoot.fight.state import MAX_COMBATANTS, ONE_TURN_QUESTIONS, Fight
from flatfoot.fight.turns.previous_turn import recording_turn_history
from flatfoot.fight.turns.start_and_end_of_turn import (
    end_of_turn,
    offer_lair,
    offer_legendary,
    reach_turn_edges,
    refill_after_offers,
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
        begin_next_turn(draft)
        return "start of the fight"


class NextTurn(Command, frozen=True):
    def apply(self, draft: FightDraft) -> str:
        check_started(draft)
        if not any(map(_present, draft.combatants.values())):
            raise Refusal("Nobody is left to act. End the fight, or add someone.")
        with recording_turn_history(draft):
            before = draft.fight
            _end_turn(draft)
            draft.withdraw_all(lambda question: question.kind == "legendary")
            refill_after_offers(draft, before)
            legends = [who for who in draft.combatants.values() if who.creature.legendary]
            begin_next_turn(draft)
            offer_legendary(draft, before.turn, legends)
        return "next turn"


class GiveTurn(Command, frozen=True):
    """Makes it that combatant's turn. Nothing ticks."""

    who: int

    def apply(self, draft: FightDraft) -> str:
        check_started(draft)
        actor = draft[self.who]
        with recording_turn_history(draft):
            settle_pending_damage(draft)
            draft.set(turn=actor.id, extra_turn=0)
            if actor.turn_spent:
                draft.change(actor.id, turn_spent=0)
            reached = False
            for who in draft.order():
                acting = draft.fight.acting(who)
                acted = draft.round - 1 if reached and not acting else draft.round
                if who.acted != acted or acting:
                    surprised = 0 if acting and not _loses_turn(who, draft.fight) else who.surprised
                    draft.change(who.id, acted=acted, begun=who.begun or acting, surprised=surprised)
                if who.creature.turns > 1:
                    passed = [n for n in extra_turn_counts(who) if actor.initiative is None or n > actor.initiative]
                    draft.change(who.id, extra_turns=(draft.round, len(passed)))
                reached = reached or who.id == actor.id
        draft.log(events.TurnBegan(actor.id))
        return f"turn to {actor.name}"


class Delay(Command, frozen=True):
    """The acting combatant waits, to step in later in the round."""

    def apply(self, draft: FightDraft) -> str:
        actor = draft.fight.actor
        if not actor or initiative_of(draft.rules).by_side:
            raise Refusal("Only the acting combatant can delay, and only when each has its own initiative.")
        if draft.fight.extra_turn:
            raise Refusal("An extra turn cannot be delayed. Ready an action instead.")
        draft.log(events.TurnDelayed(actor.id))
        with recording_turn_history(draft):
            draft.change(actor.id, delaying=True)
            settle_pending_damage(draft)
            begin_next_turn(draft)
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
            if extra_turn := draft.fight.extra_turn:
                count = (actor.initiative or 0) - extra_turn * actor.creature.turn_gap
                draft.change(who.id, initiative=count, rank=0)
                draft.change(actor.id, extra_turns=(draft.round, extra_turn - 1))
            else:
                move(draft, who.id, actor.id, after=False)
                draft.change(actor.id, acted=draft.round - 1)
            _begin_turn(draft, [draft[who.id]])
        return f"{who.name} stepping in"


def check_started(draft: FightDraft) -> None:
    if not draft.round:
        raise Refusal("The fight has not started yet.")


def up_next(fight: Fight) -> Combatant | None:
    """Return whose turn comes after this one, as things stand. None if a new roll of initiative will decide it."""
    everyone = fight.combatants.values()
    following = next((who for who in everyone if who.acted < fight.round and _takes_turn(who, fight)), None)
    extra = (who for _, who in extra_turns_before(following, fight) if _can_act(who, fight))
    following = next(extra, following)
    if following or initiative_of(fight.rules).rolls_each_round:
        return following
    return next(filter(_present, everyone), None)


def begin_next_turn(draft: FightDraft) -> None:
    """Go down the order, into a new round if need be, until someone's turn begins."""
    draft.set(turn=None, extra_turn=0)
    # What the end of the last turn has only now offered stays for the next.
    draft.withdraw_all(lambda q: q.kind in ONE_TURN_QUESTIONS and (q.kind != "offer" or q in draft.before.questions))
    while any(map(_present, draft.combatants.values())):
        waiting = [who for who in draft.order() if who.acted < draft.round]
        passed = list(takewhile(lambda who: not _takes_turn(who, draft.fight), waiting))
        following = waiting[len(passed)] if len(passed) < len(waiting) else None
        if extra_turns := extra_turns_before(following, draft.fight):
            count, owner = extra_turns[0]
            _pass_over(draft, [who for who in passed if who.initiative is not None and who.initiative >= count])
            if _reach_extra_turn(draft, owner.id, count):
                return
        elif following:
            by_side = initiative_of(draft.rules).by_side
            side = [c for c in waiting if c.friendly == following.friendly] if by_side else [following]
            unable = [c for c in side[side.index(following) :] if not _takes_turn(c, draft.fight)]
            _pass_over(draft, passed + unable)
            offer_lair(draft, following.initiative)
            _begin_turn(draft, [c for c in side if _takes_turn(c, draft.fight)])
            return
        elif passed:
            _pass_over(draft, passed)
        else:
            offer_lair(draft, None)
            _new_round(draft)


def _reach_extra_turn(draft: FightDraft, who: int, count: int) -> bool:
    """Begin this combatant's next extra turn, or pass it over if it cannot act. Return whether the turn began."""
    number = extra_turns_taken(draft[who], draft.fight) + 1
    owner = draft.change(who, extra_turns=(draft.round, number))
    draft.set(extra_turn=number)
    if not _can_act(owner, draft.fight):
        reach_turn_edges(draft, [who], "start", "end")
        draft.set(extra_turn=0)
        return False
    offer_lair(draft, count)
    draft.set(turn=who)
    draft.log(events.ExtraTurnBegan(who, number))
    draft.change(who, delaying=False, used_action=0)
    regain(draft, who, {REACTION})
    reach_turn_edges(draft, [who], "start")
    start_of_turn(draft, who)
    return True


def _present(who: Combatant) -> bool:
    return who.state != "dead" and not who.away and not who.banished


def _loses_turn(who: Combatant, fight: Fight) -> bool:
    return who.surprised >= fight.round and fight.rules.game.surprise_costs_turn


def _takes_turn(who: Combatant, fight: Fight) -> bool:
    return who.turn_spent != fight.round and _can_act(who, fight)


def _can_act(who: Combatant, fight: Fight) -> bool:
    return not _loses_turn(who, fight) and (_present(who) or fight.strikes_back(who))


def _end_turn(draft: FightDraft) -> None:
    settle_pending_damage(draft)
    actor = draft.fight.actor
    if not actor:
        return
    sides = draft.fight.is_sides_turn
    ending = [c.id for c in draft.combatants.values() if c.friendly == actor.friendly] if sides else [actor.id]
    reach_turn_edges(draft, ending, "end")
    for who in ending:
        end_of_turn(draft, draft[who])


def _begin_turn(draft: FightDraft, actors: list[Combatant]) -> None:
    ids = [who.id for who in actors]
    first = next((who for who in actors if not who.is_helpless(draft.rules)), actors[0])
    draft.set(turn=first.id, extra_turn=0)
    draft.lapse(lambda question: question.by in ids and question.rider is not None and not question.rider.save)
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
    present = list(filter(_present, passed))
    if in_volley := tuple(who.id for who in present if who.turn_spent == draft.round):
        draft.log(events.TurnsSpentInVolley(in_volley))
    for who in present:
        if who.id in in_volley:
            draft.change(who.id, surprised=0)
        else:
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
        reroll_initiative(draft)
    for wave in [wave for wave in draft.fight.waves if wave.round is not None and wave.round <= now]:
        if len(draft.combatants) + sum(squad.count for squad in wave.squads) <= MAX_COMBATANTS:
            bring_in_wave(draft, wave)
        else:
            draft.log(events.WaveDelayed(wave.label))
