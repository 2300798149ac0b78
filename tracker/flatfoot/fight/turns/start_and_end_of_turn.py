"""What happens by itself at the edges of a turn, and what is offered between turns."""

from collections.abc import Sequence

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import expire_effects
from flatfoot.fight.effects.grapples import offer_escapes
from flatfoot.fight.effects.limited_uses import LEGENDARY, REFILL_OWED, refill_legendary, refresh_uses, spend
from flatfoot.fight.effects.repeated_saves import ask_repeated_saves
from flatfoot.fight.features.interpreter import play, renew_rules
from flatfoot.fight.state import Fight, Question
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Edge
from flatfoot.rules.moments.moment import Moment

LAIR_COUNT = 20


def reach_turn_edges(draft: FightDraft, ids: Sequence[int], *edges: Edge) -> None:
    """End what lasts until these edges of these combatants' turns, whether or not they can act."""
    anchors = set(ids)
    if not anchors:
        return
    now = draft.round, draft.fight.extra_turn
    expire_effects(
        draft, lambda ends: ends.anchor in anchors and ends.edge in edges and (ends.round, ends.extra_turn) <= now
    )
    if "start" in edges:
        for who in [who for who in draft.combatants.values() if who.exposed_by]:
            draft.change(who.id, exposed_by=tuple(by for by in who.exposed_by if by not in anchors))


def start_of_turn(draft: FightDraft, who: int) -> None:
    """Apply recharge, its rules and a death save once a round, and reminders on every turn."""
    was = draft[who]
    for action in was.creature.actions:
        if action.reminder and not action.rules and was.up:
            draft.ask(Question("reminder", who, action.name))
    renew_rules(draft, "turn", [one.id for one in draft.combatants.values() if one.spent])
    refill_legendary(draft, who)
    offer_escapes(draft, was)
    if was.tallied:
        draft.change(who, tallied=())
    if was.ticked >= draft.round:
        return
    actor = draft.change(who, ticked=draft.round, armor_state=())
    if actor.spent:
        refresh_uses(draft, actor)
        renew_rules(draft, "round", (who,))
    if draft[who].state != "dead":
        play(draft, Moment("turn-start", draft[who]))
    if who in draft.combatants and draft[who].took:
        draft.change(who, took=())
    if actor.state == "dying":
        draft.ask_again(Question("death", who))


def end_of_turn(draft: FightDraft, who: Combatant) -> None:
    if who.state != "dead":
        play(draft, Moment("turn-end", who))
    ask_repeated_saves(draft, draft.combatants.get(who.id, who))


def offer_legendary(draft: FightDraft, ended: int | None, legends: list[Combatant]) -> None:
    """Offer legendary actions after a turn. `legends` are the creatures that have any, as that turn left them.

    One whose own turn has now begun is offered what it had left of the last round's.
    """
    for was in legends:
        now = draft[was.id]
        refilled = draft.fight.acting(now) and (now.ticked > was.ticked or REFILL_OWED in was.spent)
        who = was if refilled else now
        able = now.standing and not who.surprised and not who.has("incapacitated", draft.rules)
        spent = who.spent.get(LEGENDARY, 0)
        in_time = refilled or who.id != draft.fight.turn or draft.fight.extra_turn
        if able and who.id != ended and in_time and spent < who.legendary_actions:
            draft.ask(Question("legendary", who.id))
            if refilled:
                spend(draft, who.id, LEGENDARY, spent)
                spend(draft, who.id, REFILL_OWED, 1)


def refill_after_offers(draft: FightDraft, before: Fight) -> None:
    """Refill legendary actions once the offer that held up the refill is gone, unless the turn was given back."""
    for question in before.questions:
        who = draft.combatants.get(question.who) if question.kind == "legendary" else None
        if who and who.acted >= before.round and question not in draft.fight.questions:
            refill_legendary(draft, who.id)


def offer_lair(draft: FightDraft, initiative: int | None) -> None:
    """Offer this round's lair actions once the order has passed initiative 20. They lose ties."""
    if draft.fight.lair < draft.round and (initiative or 0) < LAIR_COUNT:
        draft.set(lair=draft.round)
        for who in draft.combatants.values():
            if who.standing and any(action.kind == "lair" for action in who.creature.actions):
                draft.ask(Question("lair", who.id))
