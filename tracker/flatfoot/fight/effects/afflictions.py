"""Giving a target what a hit or a failed save leaves behind, as effects that know their source and their end."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.rules.clock import rounds_in
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.creatures.creature import SIZES, Size
from flatfoot.rules.effect import Effect, inflicted, ready_made
from flatfoot.rules.features.rule import Affliction

_FROM_THE_CAUSE = ("holder", "save", "cause", "during", "ends_on_damage", "next_stage", "first_save", "immunizes")


class Cause(Struct, frozen=True):
    """The use of an entry that afflicts someone, and what all of its effects share."""

    name: str
    by: int | None = None
    holder: int | None = None
    save: Save | None = None  # that is repeated
    duration: Duration = Duration()  # of whatever states none of its own
    next_stage: tuple[Affliction, ...] = ()
    immunizes: int = 0  # seconds, once it ends


def is_too_large(who: Combatant, largest: Size | None) -> bool:
    return largest is not None and SIZES.index(who.creature.size) > SIZES.index(largest)


def afflict(draft: FightDraft, who: int, afflictions: Iterable[Affliction], cause: Cause) -> None:
    earlier_source, draft.source = draft.source, cause.by or draft.source
    for affliction in afflictions:
        if draft[who].state == "dead":
            break
        if is_too_large(draft[who], affliction.largest):
            draft.log(events.TooLarge(who, " and ".join(affliction.conditions).capitalize() or cause.name))
        elif not affliction.during or _has_from(draft[who], affliction.during, cause):
            for effect in _effects(draft, who, affliction, cause):
                lasts = _duration(draft, affliction, cause) if effect.cause else Duration()
                gain_effect(draft, who, effect, lasts)
    draft.source = earlier_source


def _has_from(who: Combatant, condition: str, cause: Cause) -> bool:
    return any(e.label == condition and e.cause == cause.name and cause.by in (None, e.source) for e in who.effects)


def _effects(draft: FightDraft, who: int, affliction: Affliction, cause: Cause) -> list[Effect]:
    save = cause.save if affliction.repeats else None
    next_stage = cause.next_stage if save else ()
    shared = Effect(
        affliction.label or cause.name,
        holder=cause.holder,
        save=save,
        cause=cause.name,
        during=affliction.during,
        ends_on_damage=affliction.ends_on_damage,
        next_stage=next_stage,
        first_save=draft.round + 1 if next_stage and draft.fight.acting(draft[who]) else 0,
        immunizes=0 if affliction.during else cause.immunizes,
    )
    if not affliction.conditions:
        if made := ready_made().get(affliction.label.casefold()):
            own = {name: getattr(shared, name) for name in _FROM_THE_CAUSE}
            return [replace(made.effect, rules=made.effect.rules + affliction.rules, **own)]
        return [replace(shared, rules=affliction.rules)]
    effects = []
    for name in affliction.conditions:
        bare = inflicted(name, draft.rules.game)
        has_an_end = save or cause.holder or _duration(draft, affliction, cause) != Duration()
        if name == "prone" and (len(affliction.conditions) > 1 or not has_an_end):
            effects.append(bare)  # until it stands up, whatever else ends
        else:
            escape = affliction.escape if name == "grappled" else None
            effects.append(replace(shared, label=name, condition=bare.condition, escape=escape))
    return [replace(effects[0], rules=affliction.rules), *effects[1:]]


def _duration(draft: FightDraft, affliction: Affliction, cause: Cause) -> Duration:
    if affliction.edge and affliction.of_source and cause.by not in draft.combatants:
        return Duration(1)
    if affliction.edge:
        return Duration(0, affliction.edge, cause.by if affliction.of_source else None)
    if affliction.seconds:
        return Duration(max(1, rounds_in(affliction.seconds, draft.rules.game)))
    if not affliction.during and (made := ready_made().get(affliction.label.casefold())):
        return Duration(made.rounds, made.until)
    return Duration() if affliction.during else cause.duration


def worsen(draft: FightDraft, who: int, effect: Effect) -> None:
    """Give the next stage of an effect whose repeated save has failed, once that effect has been taken off."""
    afflict(draft, who, effect.next_stage, Cause(effect.cause, effect.source, effect.holder, effect.save))
