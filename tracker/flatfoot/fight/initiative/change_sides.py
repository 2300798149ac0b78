"""Changing sides. One of the party who fights for the enemies is still one of the party."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.initiative.rolling import logging_ties
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.initiative_kinds import initiative_of


class TakeSide(Command, frozen=True):
    who: tuple[int, ...]
    friendly: bool

    def apply(self, draft: FightDraft) -> str:
        for who in self.who:
            put_on_its_side(draft, _on_side(draft[who], friendly=self.friendly))
            draft.log(events.ChangedSides(who, self.friendly))
        return f"{draft.names(self.who)} changing sides"


def put_on_its_side(draft: FightDraft, new: Combatant) -> None:
    """Store a combatant whose side may have changed.

    Under side initiative it takes its new side's number, the turn stays with the old side, and it does not act twice.
    """
    old, fight = draft[new.id], draft.fight
    if old.defeated and not old.in_party and new.in_party:
        new = replace(new, was_defeated=True)
    if old.friendly == new.friendly or not initiative_of(draft.rules).by_side:
        draft.put(new)
        return
    others = [who for who in draft.order() if who.id != new.id]
    if fight.turn == new.id:
        draft.set(turn=next((who.id for who in others if fight.acting(who)), new.id))
    if fight.round and old.acted >= fight.round:
        new = replace(new, turn_spent=fight.round)
    joined = [who for who in others if who.friendly == new.friendly and who.initiative is not None]
    if joined:
        acted = max(who.acted for who in (new, *joined))
        new = replace(new, initiative=joined[0].initiative, rank=0, acted=acted)
    with logging_ties(draft):
        draft.put(new)


def _on_side(who: Combatant, *, friendly: bool) -> Combatant:
    if who.friendly == friendly:
        return who
    if who.won_over or not who.in_party:
        return replace(who, side="ally" if friendly else "enemy", won_over=friendly, turned=False)
    return replace(who, turned=not friendly)
