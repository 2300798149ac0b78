"""What a hit brings with it: the questions that it leaves, and what comes of them."""

from collections.abc import Iterable

from flatfoot.fight import events
from flatfoot.fight.combat.apply_damage import Losses
from flatfoot.fight.combat.dying import set_life_state
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.state import Question
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import NOBODY
from flatfoot.rules.creatures.action import Rider
from flatfoot.rules.creatures.rider_text import drain_in, has_unread_outcome, reminder_name, rider_text
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.effect import Effect
from flatfoot.rules.hit_points import max_hp, max_hp_breakdown

DRAINED = "Drained"
MOST_DRAINED = 1_000_000  # what a stored effect can hold
_UNSAVED_DRAIN = Rider(DRAINED)


def ask_about_riders(
    draft: FightDraft, by: int | None, who: int, name: str, riders: Iterable[Rider], losses: Losses
) -> None:
    """Queue a question for each rider of a hit. `name` is the attacker's entry."""
    creature = NOBODY if by is None else draft[by].creature
    questions = []
    for rider in riders:
        if rider.save or rider.conditions or (parse_damage(rider.damage) and not rider.crit_only):
            text = rider_text(creature, name, rider)
            drain = drain_in(text) if has_unread_outcome(rider) else None
            drained = losses.of(drain.type) if drain else None
            questions.append(Question("rider", who, name, by=by, rider=rider, text=text, drain=drained))
    action = creature.action(name)
    drain = drain_in(action.text) if action else None
    if drain and losses.of(drain.type) and all(question.drain is None for question in questions):
        text = rider_text(creature, name, _UNSAVED_DRAIN)
        questions.append(
            Question("rider", who, name, by=by, rider=_UNSAVED_DRAIN, text=text, drain=losses.of(drain.type))
        )
    for question in questions:
        draft.ask_about_this_hit(question)


def apply_other_outcome(draft: FightDraft, question: Question) -> None:
    """Apply a rider that is neither damage nor a condition: lower the maximum, or remind the GM."""
    rider = question.rider
    if question.drain is not None:
        _drain(draft, question, question.drain)
    elif rider and has_unread_outcome(rider):
        reminder = Effect(reminder_name(question.label, rider), seen=False, note=question.text)
        gain_effect(draft, question.who, reminder, Duration())
        if question.text:
            draft.log(events.RiderQuoted(question.text))


def _drain(draft: FightDraft, question: Question, amount: int) -> None:
    who, rules = draft[question.who], draft.rules
    if not amount:
        draft.log(events.MaximumDrained(0))
        return
    earlier = sum(effect.max_hp for effect in who.effects if effect.label == DRAINED)
    change = max(earlier - amount * system_of(rules).scale, -MOST_DRAINED)
    gain_effect(draft, who.id, Effect(DRAINED, max_hp=change), Duration())
    most, drain = max_hp_breakdown(draft[who.id], rules), drain_in(question.text)
    if most is None:
        draft.log(events.MaximumDrained(amount))
    elif most.total <= 0 and drain and drain.kills:
        draft.log(events.MaximumDrained(amount, max_hp(who, rules), 0))
        set_life_state(draft, who.id, "dead")
    else:
        draft.log(events.MaximumDrained(amount, max_hp(who, rules), max_hp(draft[who.id], rules)))
