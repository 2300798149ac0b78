"""The turn that passed someone by, while a hit that is now amended had left it dead."""

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.state import Fight
from flatfoot.fight.turns.start_and_end_of_turn import start_of_turn
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.initiative_kinds import initiative_of


def make_up_turn(draft: FightDraft, unamended: Fight) -> None:
    """Gives it the turn after all, if its round is still going on."""
    if news := turn_news(unamended, draft.fight):
        who, words = news
        draft.say("about", who=who.name, what=words)
        if _joins_its_side(who, unamended):
            draft.change(who.id, begun=True, surprised=0)
            start_of_turn(draft, who.id)
        elif _can_go_next(who, unamended):
            draft.change(who.id, acted=draft.round - 1)


def turn_news(unamended: Fight, amended: Fight) -> tuple[Combatant, str] | None:
    """Who was passed over, as it was before the amendment, and what the GM should know of that."""
    hit = unamended.last_hit
    if not hit or not hit.moment or hit.target not in amended.combatants:
        return None
    who = unamended.combatants[hit.target]
    revived = who.state == "dead" != amended.combatants[who.id].state and not who.away
    if not revived or who.acted <= max(hit.moment.target.acted, who.ticked):
        return None
    if _joins_its_side(who, unamended):
        return who, "alive after all, and acts with its side"
    if _can_go_next(who, unamended):
        return who, "was passed over as dead, and gets its turn after this one"
    return who, f"its turn in round {who.acted} was passed over. Back, then the next turn, gives it"


def _joins_its_side(who: Combatant, fight: Fight) -> bool:
    actor = fight.actor
    surprised = who.surprised >= fight.round and fight.rules.game.surprise_costs_turn
    with_actor = actor is not None and actor.friendly == who.friendly and who.acted == fight.round
    return initiative_of(fight.rules).by_side and with_actor and not surprised


def _can_go_next(who: Combatant, fight: Fight) -> bool:
    return not initiative_of(fight.rules).by_side and who.acted == fight.round
