"""Who has acted in this round."""

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.extra_turns import extra_turns_left
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant


def has_acted_this_round(fight: Fight, combatant: Combatant) -> bool:
    """Return whether its turns are over or, while its side acts, whether it has attacked or used an action."""
    if not fight.round:
        return False
    if fight.acting(combatant):
        return combatant.has_used_action(fight.round)
    if combatant.up and extra_turns_left(combatant, fight):
        return False
    return combatant.acted >= fight.round or combatant.turn_spent == fight.round


def note_actions_used(draft: FightDraft) -> None:
    """Mark those who attacked or used an action in this step. On a foe's turn it is a reaction, and does not count."""
    actor = draft.before.actor
    if not actor:
        return
    users = {event.by for event in draft.events if isinstance(event, events.Attacked) and event.names_attacker}
    users.update(event.who for event in draft.events if isinstance(event, events.ActionUsed))
    for user in users:
        who = draft.combatants.get(user or 0)
        if who and who.friendly == actor.friendly and who.used_action != draft.before.round:
            draft.change(who.id, used_action=draft.before.round)
