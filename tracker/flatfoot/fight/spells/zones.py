"""The limits on how often a lasting spell's zone acts on one creature in a turn."""

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import spend
from flatfoot.fight.features.interpreter import Playing, run
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.features.rule import GiveEffect, Rule, outcomes_of
from flatfoot.rules.held_rules import HeldRule
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.resistance import saved_key
from flatfoot.rules.spells.cast_rules import inside_label
from flatfoot.rules.spells.spell_rules import Zone


def not_yet_reached(
    draft: FightDraft, by: int, action: Action, zone: Zone, targets: tuple[int, ...], *, entering: bool
) -> tuple[int, ...]:
    """Return the targets on whom the zone can still act in this turn. The others are only put inside it.

    A zone that begins with a save that is made once a turn is limited by that save.
    """
    is_entry = zone.first_entry and entering
    if not (is_entry or (zone.once_a_turn and not action.save)):
        return targets
    key = saved_key(f"entering {action.name}" if is_entry else action.name, by)
    again = tuple(who for who in targets if key in draft[who].spent)
    for who in again:
        draft.log(events.ReachedAlready(who, action.name))
    inside = tuple(one for one in outcomes_of(action.rules, GiveEffect) if one.label == inside_label(action.name))
    if again and inside:
        held = HeldRule(action.name, Rule("use", inside[:1], magic="spell"), action)
        run(draft, Playing(held, by, again, Moment("use", draft[by], entry=action.name)))
    fresh = tuple(who for who in targets if who not in again)
    if is_entry:
        _note(draft, key, fresh)
    return fresh


def note_reached(draft: FightDraft, by: int, action: Action, zone: Zone, targets: tuple[int, ...]) -> None:
    """Remember that a zone which acts once a turn has acted on these, even where it asked for no save."""
    if zone.once_a_turn:
        _note(draft, saved_key(action.name, by), targets)


def _note(draft: FightDraft, key: str, targets: tuple[int, ...]) -> None:
    for who in targets:
        if who in draft.combatants and key not in draft[who].spent:
            spend(draft, who, key, 1)
