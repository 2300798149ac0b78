"""What the words in old_school_words.py do to the fight."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.damage.drains import MOST_DRAINED
from flatfoot.fight.damage.healing import heal
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import gain_effect
from flatfoot.fight.effects.durations import Duration
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.features.interpreter import Playing, follow
from flatfoot.fight.handlers.energy_drain import drain_levels
from flatfoot.fight.handlers.turn_undead import turn_undead
from flatfoot.rules.clock import rounds_in
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.old_school_words import HealByDamage, Mend, Scar, TallyAttack

follow.register(drain_levels)
follow.register(turn_undead)


@follow.register
def _tally(_: TallyAttack, draft: FightDraft, playing: Playing) -> None:
    draft.change(playing.me, tallied=(*draft[playing.me].tallied, *playing.others))


@follow.register
def _scar(outcome: Scar, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft) if playing.moment.amount else ():
        count = min(draft[who].count_of(outcome.label) + playing.moment.amount, MOST_DRAINED)
        if draft[who].count_of(outcome.label):
            _recount(draft, who, outcome.label, count)
        else:
            lasts = Duration(rounds_in(outcome.seconds, draft.rules.game)) if outcome.seconds else Duration()
            gain_effect(draft, who, _with_count(Effect(outcome.label, seen=False), count), lasts)


@follow.register
def _mend(outcome: Mend, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        lost = draft[who].lost
        scars = min(draft[who].count_of(outcome.scars), lost)  # other healing may have mended some
        _recount(draft, who, outcome.scars, scars)
        rounds = max(1, playing.moment.amount)
        _heal(draft, who, min(rounds * parse_dice(outcome.dice).modifier, lost - scars), playing.name)


@follow.register
def _heal_by_damage(outcome: HealByDamage, draft: FightDraft, playing: Playing) -> None:
    for who in playing.living(outcome.on, draft):
        _heal(draft, who, playing.moment.amount // max(1, outcome.per), playing.name)


def _heal(draft: FightDraft, who: int, amount: int, name: str) -> None:
    if amount > 0:
        heal(draft, (who,), Dice((), amount), exact=True, about=who)
        draft.log(events.HealedBy(name))


def _recount(draft: FightDraft, who: int, label: str, count: int) -> None:
    if not count:
        lose_effects(draft, who, lambda effect: effect.label == label)
    elif count != draft[who].count_of(label):
        draft.change(who, effects=tuple(_with_count(e, count) if e.label == label else e for e in draft[who].effects))


def _with_count(effect: Effect, count: int) -> Effect:
    return replace(effect, count=count, note=f"{count} damage")
