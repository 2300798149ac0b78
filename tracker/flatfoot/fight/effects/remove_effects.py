"""Taking effects off a combatant."""

from collections.abc import Callable

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.durations import Duration, duration_text
from flatfoot.rules.clock import rounds_in
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot.rules.effect import Effect, Secrecy
from flatfoot.rules.hit_points import hp, max_hp
from flatfoot.rules.resistance import saved_key
from flatfoot.rules.terms import SIZES


def lose_effects(
    draft: FightDraft, who: int, ends: Callable[[Effect], bool], *, quietly: bool = False, saved: bool = False
) -> bool:
    """End some of a combatant's effects, with whatever lasts only while they do. Return whether there were any."""
    bearer = draft[who]
    kept = tuple(effect for effect in bearer.effects if not ends(effect))
    if len(kept) == len(bearer.effects):
        return False
    kept = tuple(effect for effect in kept if not is_orphan(effect, kept))
    ended = [effect for effect in bearer.effects if effect not in kept]
    set_effects(draft, who, kept)
    if not quietly:
        for title in dict.fromkeys(effect.title for effect in ended if not effect.only_grants):
            draft.log(events.EffectEnded(who, title))
    for effect in ended:
        immunizes = effect.immunizes and (saved or not effect.only_if_saved)
        if immunizes and not any(map(effect.shares_cause, draft[who].effects)):
            make_immune(draft, who, effect.cause, effect.source, effect.immunizes)
    return True


def is_orphan(effect: Effect, effects: tuple[Effect, ...]) -> bool:
    """Return whether the effect lasts only during a condition that is not among these."""
    parents = (other for other in effects if other.source in (effect.source, None))
    return bool(effect.during) and not any(keeps_up(other, effect.during, effect.cause) for other in parents)


def keeps_up(effect: Effect, label: str, cause: str) -> bool:
    """Return whether what an entry gives “while” this label goes by this effect. A grapple may be another entry's."""
    return effect.label == label and (effect.cause == cause or label == "grappled")


def make_immune(draft: FightDraft, who: int, cause: str, source: int | None, seconds: int, any_up_to: int = 0) -> None:
    """Make a combatant immune to one entry of another, or with `any_up_to`, to anyone's whose DC is no higher.

    The players do not see it, since it names that entry.
    """
    if source not in draft.combatants:
        return
    ends = Duration(rounds_in(seconds, draft.rules.game)).ending(draft.fight, who)
    immunity = Effect(f"Immune to {cause}", ends=ends, seen=False, cause=cause, immunity=True, source=source)
    if any_up_to:
        immunity = replace(immunity, source=None, count=any_up_to)
    draft.change(who, effects=(*draft[who].effects, replace(immunity, secrecy=Secrecy())))
    draft.log(events.EffectGained(who, immunity.title, duration_text(immunity, draft.fight)))


def immunity_event(who: Combatant, cause: str, source: int | None) -> events.Event:
    return (events.SavedAlready if saved_key(cause, source) in who.spent else events.ImmuneToEffect)(who.id, cause)


def set_effects(draft: FightDraft, who: int, effects: tuple[Effect, ...], *, gained: bool = False) -> Combatant:
    """Replace a combatant's effects. A gain that raises its maximum adds hit points; other changes only cap them."""
    old = draft[who]
    creature = _in_shape(_with_drained_scores(old, effects, draft.rules.game), old.effects, effects)
    new = replace(old, effects=effects, creature=creature)
    if grown := sum(effect.grows for effect in effects) - sum(effect.grows for effect in old.effects):
        size = SIZES[min(max(SIZES.index(new.creature.size) + grown, 0), len(SIZES) - 1)]
        new = replace(new, creature=replace(new.creature, size=size))
    before, after = max_hp(old, draft.rules), max_hp(new, draft.rules)
    left = hp(old, draft.rules)
    if before and after and left and before != after and not (gained and after > before):
        new = replace(new, lost=max(0, after - left))
    return draft.put(new)


def _with_drained_scores(who: Combatant, effects: tuple[Effect, ...], game: Edition) -> Creature:
    """Return its stat block with the scores that it has under these effects. Its printed saves move with them."""
    if not any(effect.lowers for effect in (*who.effects, *effects)):
        return who.creature
    scores = {
        ability: max(0, score + lowered(who.effects, ability) - lowered(effects, ability))
        for ability, score in who.creature.scores.items()
    }
    was, now = who.creature, replace(who.creature, scores=scores)
    printed = (name for name in was.saves if name in scores and name not in was.derived.saves)
    moved = {name: was.saves[name] + game.ability(now, name) - game.ability(was, name) for name in printed}
    return replace(now, saves=was.saves | moved)


def lowered(effects: tuple[Effect, ...], ability: str) -> int:
    return sum(effect.lowers.get(ability, 0) for effect in effects)


def _in_shape(creature: Creature, before: tuple[Effect, ...], after: tuple[Effect, ...]) -> Creature:
    """Return the stat block at the size of the shape that it has taken, or at its true size once that has ended."""
    was, now = (next((effect.shape for effect in effects if effect.shape), None) for effects in (before, after))
    if now and now != was:
        return replace(creature, size=now.size)
    return replace(creature, size=was.true_size) if was and not now else creature
