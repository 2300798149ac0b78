"""Energy drain: negative levels, and their restoration."""

from math import ceil

from flatfoot.fight import events
from flatfoot.fight.damage.dying import set_life_state
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.features.interpreter import Playing
from flatfoot.fight.rolls import RollRequest
from flatfoot.phrases import counted
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.common_rules import at, maximum_change
from flatfoot.rules.features.old_school_words import DrainLevels
from flatfoot.rules.features.outcomes import MaximumChange, RollBonus
from flatfoot.rules.hit_points import max_hp, max_hp_breakdown

DRAINED = "Energy drain"
MONSTERS_HIT_DIE = 8


def drain_levels(outcome: DrainLevels, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        draft.log(events.EffectActed(who, playing.name))
        (_restore if outcome.restore else _drain)(draft, draft[who], outcome.levels)


def _drain(draft: FightDraft, who: Combatant, levels: int) -> None:
    lost_levels, lost_points = _lost(who)
    has = who.creature.level or ceil(who.creature.hd or 0)
    if 0 < has <= lost_levels + levels:
        draft.log(events.RiderQuoted("it has no level left"))
        set_life_state(draft, who.id, "dead")
        return
    dice = Dice((Group(levels, draft.rules.game.hit_die(who.creature) or MONSTERS_HIT_DIE),))
    request = RollRequest("drain", who, f"{who.name}: {dice} hit points drained", dice, about=who.id)
    points = draft.dice.roll(request).value(dice)
    _set_lost(draft, who.id, lost_levels + levels, lost_points + points)
    most = max_hp_breakdown(draft[who.id], draft.rules)
    draft.log(events.MaximumDrained(points, max_hp(who, draft.rules), max(0, most.total) if most else None))
    if most and most.total <= 0:
        set_life_state(draft, who.id, "dead")
    elif any(who.creature.slots):
        draft.log(events.YoursQuoted(DRAINED, "Each level also costs one of its highest spell slots.", 0))


def _restore(draft: FightDraft, who: Combatant, levels: int) -> None:
    """Give back levels, each with an equal share of the hit points that were lost."""
    lost_levels, lost_points = _lost(who)
    if levels >= lost_levels:
        lose_effects(draft, who.id, lambda effect: effect.label == DRAINED)
    else:
        regained = (2 * lost_points * levels + lost_levels) // (2 * lost_levels)  # a half rounds up
        _set_lost(draft, who.id, lost_levels - levels, lost_points - regained)


def _lost(who: Combatant) -> tuple[int, int]:
    """Return the levels and the hit points that it has lost so far."""
    return next(((e.count, -maximum_change(e.rules)) for e in who.effects if e.label == DRAINED), (0, 0))


def _set_lost(draft: FightDraft, who: int, levels: int, points: int) -> None:
    penalty = RollBonus(str(-levels))
    rules = (at("always", MaximumChange(-points)), at("attack", penalty), at("save", penalty))
    gain_effect(draft, who, Effect(DRAINED, count=levels, note=counted(levels, "level"), rules=rules), Duration())
