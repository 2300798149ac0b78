"""What a hit or a save brings with it: the questions that it leaves, and what follows from their answers."""

from collections.abc import Iterable

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.settle_save import SaveResult
from flatfoot.fight.damage.apply_damage import Losses
from flatfoot.fight.damage.drains import drain_maximum, drained_effect
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.afflictions import Cause, afflict
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.limited_uses import spend
from flatfoot.fight.effects.remove_effects import make_immune
from flatfoot.fight.features.interpreter import Playing, follow_all
from flatfoot.fight.state import Question
from flatfoot.rules.combatant import NOBODY
from flatfoot.rules.creatures.action import Rider, Save
from flatfoot.rules.creatures.rider_text import has_unread_outcome, printed_escape, reminder_name, rider_text
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.outcomes import SufferDrain, TakeDamage
from flatfoot.rules.features.rule import Affliction, Branch, MakeSave
from flatfoot.rules.features.rule_text import outcomes_text
from flatfoot.rules.resistance import saved_key


def ask_about_riders(draft: FightDraft, by: int | None, who: int, name: str, riders: Iterable[Rider]) -> None:
    """Queue a question for each rider of a hit that no rule plays. `name` is the attacker's entry."""
    creature = NOBODY if by is None else draft[by].creature
    for rider in riders:
        if not rider.ruled and (rider.save or rider.conditions or (parse_damage(rider.damage) and not rider.crit_only)):
            text = rider_text(creature, name, rider)
            draft.ask_about_this_hit(Question("rider", who, name, by=by, rider=rider, text=text))


def ask_about_save(draft: FightDraft, savers: Iterable[int], outcome: MakeSave, save: Save, playing: Playing) -> None:
    """Queue the save of a hit's rule, with all that follows from it."""
    sure = [one for one in outcome.failure if not isinstance(one, Branch)]
    rider = Rider(outcomes_text(sure), save=save, outcome=outcome)
    drains = any(isinstance(one, SufferDrain) and one.plus for one in sure)
    text = rider_text(draft[playing.me].creature, playing.name, rider)
    for who in savers:
        question = Question("rider", who, playing.name, by=playing.me, rider=rider, text=text)
        draft.ask_about_this_hit(replace(question, drain=playing.moment.amount if drains else None))


def follow_save(
    draft: FightDraft,
    outcome: MakeSave,
    playing: Playing,
    who: int,
    result: SaveResult,
    losses: Losses,
    *,
    was_up: bool,
) -> None:
    """Play what follows from one combatant's save, once the save's own damage has been dealt."""
    harm = [one for one in outcome.failure if isinstance(one, TakeDamage) and one.on == outcome.on]
    then = outcome.success if result.passed else tuple(one for one in outcome.failure if one not in harm)
    if result.passed and outcome.immunizes:
        any_up_to = (outcome.dc or 0) if outcome.immunizes_to_all else 0
        make_immune(draft, who, playing.name, playing.me, outcome.immunizes, any_up_to)
    if outcome.once_a_turn and playing.moment.when == "use":
        spend(draft, who, saved_key(playing.name, playing.me), 1)
    means = playing.moment.means - {"dropped"} | ({"dropped"} if was_up and not draft[who].up else set())
    was = draft.before.combatants.get(who)
    means = means - {"reverted"} | ({"reverted"} if was and was.form and not draft[who].form else set())
    after = replace(playing.moment, margin=result.margin, means=means)
    if harm:
        after = replace(after, amount=losses.total, by_type=losses.by_type)
    following = replace(
        playing, moment=after, immunizes=outcome.immunizes, only_if_saved=not outcome.immunizes_after, called=None
    )
    following = replace(following, share=result.share)
    follow_all(then, draft, replace(following, others=(who,)) if outcome.on == "other" else following)
    for branch in (one for one in then if isinstance(one, Branch) and result.margin is None):
        if branch.test.fails_by is not None:
            draft.log(events.MarginUnknown(who, outcomes_text(branch.then), branch.test.fails_by))


def give_rider_conditions(draft: FightDraft, question: Question, rider: Rider) -> None:
    """Give the conditions that the GM has agreed to. Those that come with a grapple last as long as it does."""
    is_grapple = "grappled" in rider.conditions and question.by in draft.combatants
    afflictions = [Affliction(("grappled",), escape=printed_escape(rider))] if is_grapple else []
    is_held = is_grapple or any((e.label, e.cause) == ("grappled", question.label) for e in draft[question.who].effects)
    for name in rider.conditions:
        if not (is_grapple and name == "grappled"):
            afflictions.append(Affliction((name,), during="grappled" if is_held and name != "prone" else ""))
    afflict(draft, question.who, afflictions, Cause(question.label, question.by))


def apply_other_outcome(draft: FightDraft, question: Question) -> None:
    """Apply a rider that is neither damage, a condition nor a rule: remind the GM, or drain as format 1 asked to."""
    rider = question.rider
    if not rider or (rider.outcome and rider.outcome.failure):
        return
    if question.drain is not None:
        drain_maximum(draft, question.who, question.drain, drained_effect("long-rest"), kills="dies" in question.text)
    elif has_unread_outcome(rider):
        reminder = Effect(reminder_name(question.label, rider), seen=False, note=question.text)
        gain_effect(draft, question.who, reminder, Duration())
        if question.text:
            draft.log(events.RiderQuoted(question.text))
