"""What a hit brings with it: the questions that it leaves, and what comes of them."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from flatfoot.bestiary.played.aftermath_text import Aftermath, aftermath_of
from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import Losses
from flatfoot.fight.combat.drains import DRAINED, drain_maximum
from flatfoot.fight.combat.dying import set_life_state
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict, is_too_large
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.grapples import grapple_on
from flatfoot.fight.state import Question
from flatfoot.rules.combatant import NOBODY, Combatant
from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.creatures.rider_text import drain_in, has_unread_outcome, reminder_name, rider_text
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.rule import Affliction

_UNSAVED_DRAIN = Rider(DRAINED)
_ESCAPE = re.compile(r"escape DC (\d+)")
_WHILE_GRAPPLED = re.compile(r"until th(?:e|is) grapple ends|while grappled", re.IGNORECASE)


def ask_about_riders(
    draft: FightDraft, by: int | None, who: int, name: str, riders: Iterable[Rider], losses: Losses
) -> None:
    """Queue a question for each rider of a hit that its text does not settle. `name` is the attacker's entry."""
    creature = NOBODY if by is None else draft[by].creature
    questions = []
    action = creature.action(name)
    for rider in _unsettled(riders, aftermath_of(action.text if action else ""), draft[who]):
        if rider.save or rider.conditions or (parse_damage(rider.damage) and not rider.crit_only):
            text = rider_text(creature, name, rider)
            drain = drain_in(text) if has_unread_outcome(rider) else None
            drained = losses.of(drain.type) if drain else None
            questions.append(Question("rider", who, name, by=by, rider=rider, text=text, drain=drained))
    drain = drain_in(action.text) if action else None
    if drain and losses.of(drain.type) and all(question.drain is None for question in questions):
        text = rider_text(creature, name, _UNSAVED_DRAIN)
        questions.append(
            Question("rider", who, name, by=by, rider=_UNSAVED_DRAIN, text=text, drain=losses.of(drain.type))
        )
    for question in questions:
        draft.ask_about_this_hit(question)


def afflict_by_hit(draft: FightDraft, by: int | None, who: int, name: str, *, was_up: bool) -> None:
    """Give what the text of the attacker's entry says that any hit brings."""
    action = None if by is None else draft[by].creature.action(name)
    if action and action.attack:
        aftermath, cause = aftermath_of(action.text), Cause(name, by)
        afflict(draft, who, aftermath.hit, cause)
        if was_up and not any(rider.save for rider in action.attack.riders):
            spare_if_dropped(draft, who, aftermath, cause)


def spare_if_dropped(draft: FightDraft, who: int, aftermath: Aftermath, cause: Cause) -> None:
    """Leave one whom the entry's damage has just dropped stable and afflicted, if the entry says so."""
    if aftermath.zero and not draft[who].up:
        set_life_state(draft, who, "stable")
        afflict(draft, who, aftermath.zero, cause)


def _unsettled(riders: Iterable[Rider], aftermath: Aftermath, target: Combatant) -> Iterator[Rider]:
    """Yield the riders without the conditions that the text settles, or a save that the target is too large for."""
    for rider in riders:
        left = tuple(name for name in rider.conditions if name not in aftermath.conditions)
        if rider.save and is_too_large(target, aftermath.largest):
            continue
        if left == rider.conditions or rider.damage:
            yield rider
        elif left:
            yield replace(rider, label=" and ".join(left).capitalize(), conditions=left)


def lasts_with_grapple(text: str) -> bool:
    """Return whether the conditions of a sentence that was not wholly read seem to end with the entry's grapple."""
    return bool(_WHILE_GRAPPLED.search(text))


def give_rider_conditions(draft: FightDraft, question: Question, rider: Rider) -> None:
    """Give the conditions that the GM has agreed to. A grapple among them has its printed DC and its grappler."""
    escape = _ESCAPE.search(rider.label) if question.by in draft.combatants else None
    if escape and "grappled" in rider.conditions:
        during = "grappled" if lasts_with_grapple(question.text) else ""
        others = (Affliction((name,), during=during) for name in rider.conditions if name != "grappled")
        afflictions = [Affliction(("grappled",), escape=int(escape[1])), *others]
    else:
        is_held = grapple_on(draft[question.who], question.by) and lasts_with_grapple(question.text)
        afflictions = [Affliction((name,), during="grappled" if is_held else "") for name in rider.conditions]
    afflict(draft, question.who, afflictions, Cause(question.label, question.by))


def apply_other_outcome(draft: FightDraft, question: Question) -> None:
    """Apply a rider that is neither damage nor a condition: lower the maximum, or remind the GM."""
    rider = question.rider
    if question.drain is not None:
        drain = drain_in(question.text)
        drain_maximum(draft, question.who, question.drain, kills=bool(drain and drain.kills))
    elif rider and has_unread_outcome(rider) and not aftermath_of(question.text).failure:
        reminder = Effect(reminder_name(question.label, rider), seen=False, note=question.text)
        gain_effect(draft, question.who, reminder, Duration())
        if question.text:
            draft.log(events.RiderQuoted(question.text))
