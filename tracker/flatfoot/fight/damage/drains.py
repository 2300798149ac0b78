"""Draining a hit point maximum or an ability score."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.damage.dying import set_life_state
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.clock import rounds_in
from flatfoot.rules.combat.save_modifiers import SAVE_NAMES
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.common_rules import at, maximum_change
from flatfoot.rules.features.outcomes import MaximumChange
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.hit_points import max_hp, max_hp_breakdown

DRAINED = "Drained"
UNTIL_LONG_REST = "A short rest does not restore it."  # the note of such a lowered score
MOST_DRAINED = 1_000_000  # what a stored effect can hold


def drained_effect(until: str, holder: Effect | None = None) -> Effect:
    """Return the effect that keeps a drain: until a long rest, until it is removed, or while its holder lasts."""
    if until == "effect" and holder:
        return Effect("Wasting", cause=holder.cause, during=holder.label, source=holder.source, stacks="cause")
    return Effect(DRAINED if until == "long-rest" else f"{DRAINED} until restored")


def drain_maximum(draft: FightDraft, who: int, amount: int, kept_by: Effect, *, kills: bool, seconds: int = 0) -> None:
    target, rules = draft[who], draft.rules
    if not amount:
        draft.log(events.MaximumDrained(0))
        return
    if ward := forbidden_by(target, "drain", rules):
        draft.log(events.RuleApplied(f"{ward}: its maximum stays"))
        return
    earlier = sum(maximum_change(effect.rules) for effect in target.effects if effect.identity == kept_by.identity)
    change = max(earlier - amount * system_of(rules).scale, -MOST_DRAINED)
    earlier_source, draft.source = draft.source, kept_by.source or draft.source
    lasts = Duration(rounds_in(seconds, rules.game))
    gain_effect(draft, who, replace(kept_by, rules=(at("always", MaximumChange(change)),)), lasts)
    draft.source = earlier_source
    most = max_hp_breakdown(draft[who], rules)
    if most is None:
        draft.log(events.MaximumDrained(amount))
    elif most.total <= 0 and kills:
        draft.log(events.MaximumDrained(amount, max_hp(target, rules), 0))
        set_life_state(draft, who, "dead")
    else:
        draft.log(events.MaximumDrained(amount, max_hp(target, rules), max_hp(draft[who], rules)))


def drain_score(draft: FightDraft, who: int, ability: str, amount: int, *, kills: bool, long: bool = False) -> None:
    """Lower a score until a rest, or a `long` one. Of one that nobody has stated, only the loss is counted."""
    target, label = draft[who], f"{SAVE_NAMES[ability]} drained"
    score = target.creature.scores.get(ability)
    amount = amount if score is None else min(amount, score)
    earlier = sum(effect.lowers.get(ability, 0) for effect in target.effects if effect.label == label)
    draft.log(events.ScoreDrained(SAVE_NAMES[ability], amount, None if score is None else score - amount))
    if kills and score == amount:
        set_life_state(draft, who, "dead")
    else:
        lowers = {ability: min(earlier + amount, MOST_DRAINED)}
        gain_effect(draft, who, Effect(label, note=UNTIL_LONG_REST if long else "", lowers=lowers), Duration())
