"""Giving a target what a hit or a failed save leaves behind, as effects that know their source and their end."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.remove_effects import keeps_up, lowered
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.clock import rounds_in
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.creatures.creature import SIZES, Size
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.effect import EXHAUSTION, Effect, inflicted, ready_made
from flatfoot.rules.features.rule import Affliction

_FROM_THE_CAUSE = (
    *("holder", "save", "cause", "during", "ends_on_damage", "next_stage", "first_save", "immunizes"),
    *("only_if_saved", "escape", "check", "tie", "spell_level", "grant", "grows"),
)


class Cause(Struct, frozen=True):
    """The use of an entry that afflicts someone, and what all of its effects share."""

    name: str
    by: int | None = None
    holder: int | None = None
    save: Save | None = None  # that is repeated
    duration: Duration = Duration()  # of whatever states none of its own
    next_stage: tuple[Affliction, ...] = ()
    immunizes: int = 0  # seconds, once it ends
    only_if_saved: bool = False  # no other end immunizes


def is_too_large(who: Combatant, largest: Size | None) -> bool:
    return largest is not None and SIZES.index(who.creature.size) > SIZES.index(largest)


def afflict(draft: FightDraft, who: int, afflictions: Iterable[Affliction], cause: Cause) -> None:
    earlier_source, draft.source = draft.source, cause.by or draft.source
    for affliction in afflictions:
        if draft[who].state == "dead":
            break
        if is_too_large(draft[who], affliction.largest):
            draft.log(events.TooLarge(who, " and ".join(affliction.conditions).capitalize() or cause.name))
        elif affliction.adds:
            _add_rules(draft, who, affliction)
        elif not affliction.during or _has_from(draft[who], affliction.during, cause):
            timed = _with_rolled_time(draft, who, affliction)
            _assume_scores(draft, who, affliction)
            for effect in _effects(draft, who, timed, cause):
                lasts = _duration(draft, timed, cause) if effect.cause else Duration()
                gain_effect(draft, who, effect, lasts)
    draft.source = earlier_source


def _assume_scores(draft: FightDraft, who: int, affliction: Affliction) -> None:
    """State the scores that are about to fall. One that nobody has stated is 10, less what has been drained."""
    target = draft[who]
    unstated = (name for name, _ in affliction.scores if name not in target.creature.scores)
    if assumed := {name: max(0, 10 - lowered(target.effects, name)) for name in unstated}:
        draft.change(who, creature=replace(target.creature, scores=target.creature.scores | assumed))


def _has_from(who: Combatant, condition: str, cause: Cause) -> bool:
    return any(keeps_up(e, condition, cause.name) and cause.by in (None, e.source or cause.by) for e in who.effects)


def _add_rules(draft: FightDraft, who: int, affliction: Affliction) -> None:
    effects = (
        replace(effect, rules=effect.rules + affliction.rules) if effect.label == affliction.label else effect
        for effect in draft[who].effects
    )
    draft.change(who, effects=tuple(effects))
    draft.log(events.EffectGained(who, affliction.label, "grows worse"))


def _with_rolled_time(draft: FightDraft, who: int, affliction: Affliction) -> Affliction:
    if not affliction.times:
        return affliction
    dice = parse_dice(affliction.times)
    times = draft.dice.roll(RollRequest("duration", None, f"{dice} for how long", dice, about=who)).value(dice)
    return replace(affliction, seconds=affliction.seconds * max(1, times))


def _effects(draft: FightDraft, who: int, affliction: Affliction, cause: Cause) -> list[Effect]:
    save = cause.save if affliction.repeats else None
    next_stage = cause.next_stage if save else ()
    scores = draft[who].creature.scores
    shared = Effect(
        affliction.label or cause.name,
        holder=_holder(draft, affliction, cause),
        spell_level=affliction.spell_level,
        grant=affliction.grant,
        save=save,
        cause=cause.name,
        during=affliction.during,
        ends_on_damage=affliction.ends_on_damage,
        next_stage=next_stage,
        first_save=draft.round + 1 if next_stage and draft.fight.acting(draft[who]) else 0,
        immunizes=0 if affliction.during else cause.immunizes,
        only_if_saved=cause.only_if_saved and bool(cause.immunizes),
        check=affliction.check,
        best_of=affliction.best_of,
        grows=_growth(draft[who], affliction),
        lowers={name: had - score for name, score in affliction.scores if (had := scores.get(name, 0)) > score},
        clings=save if affliction.clings else None,
        tie=affliction.tie,
        stands=affliction.stands,
        stacks=affliction.stacks,
        seen=False if affliction.secret else None,
        banishes=affliction.banishes,
    )
    if any(rule.when == "day" for rule in affliction.rules):
        shared = replace(shared, since=draft.fight.time)
    whole = replace(shared, rules=affliction.rules, note=affliction.note, escape=affliction.escape)
    if not affliction.conditions:
        if made := ready_made().get(affliction.label.casefold()):
            own = {name: getattr(whole, name) for name in _FROM_THE_CAUSE}
            return [replace(made.effect, rules=made.effect.rules + affliction.rules, **own)]
        return [replace(whole, level=affliction.count)]
    # One of the conditions holds the rules and the escape: a grapple, or else the first.
    first = "grappled" if "grappled" in affliction.conditions else affliction.conditions[0]
    effects = []
    for name in affliction.conditions:
        bare = inflicted(name, draft.rules.game)
        has_an_end = save or shared.holder or _duration(draft, affliction, cause) != Duration()
        if name == "prone" and (len(affliction.conditions) > 1 or not (has_an_end or affliction.rules)):
            effects.append(bare)  # until it stands up, whatever else ends
        elif name == EXHAUSTION and not has_an_end:
            effects.append(bare)
        else:
            effect = replace(whole if name == first else shared, label=name, condition=bare.condition)
            effects.append(replace(effect, tie="able") if name == "grappled" and cause.by else effect)
    return effects


def _growth(who: Combatant, affliction: Affliction) -> int:
    """Return the sizes that it can gain or lose, from the size that it has without the effect that this replaces."""
    replaced = sum(effect.grows for effect in who.effects if effect.label == affliction.label)
    size = SIZES.index(who.creature.size) - replaced
    return min(max(size + affliction.grows, 0), len(SIZES) - 1) - size if affliction.grows else 0


def _holder(draft: FightDraft, affliction: Affliction, cause: Cause) -> int | None:
    giver = draft.combatants.get(cause.by or 0)
    if affliction.outlasts:
        return None
    return cause.holder or (giver.id if affliction.held and giver and giver.concentration else None)


def _duration(draft: FightDraft, affliction: Affliction, cause: Cause) -> Duration:
    if affliction.edge and affliction.of_source and cause.by not in draft.combatants:
        return Duration(1)
    if affliction.edge:
        return Duration(0, affliction.edge, cause.by if affliction.of_source else None)
    if affliction.seconds:
        return Duration(max(1, rounds_in(affliction.seconds, draft.rules.game)))
    if not affliction.during and (made := ready_made().get(affliction.label.casefold())):
        return Duration(made.rounds, made.until)
    return Duration() if affliction.during or affliction.outlasts else cause.duration


def worsen(draft: FightDraft, who: int, effect: Effect) -> None:
    """Give the next stage of an effect whose repeated save has failed, once that effect has been taken off."""
    afflict(draft, who, effect.next_stage, Cause(effect.cause, effect.source, effect.holder, effect.save))
