"""The campaign's clock: time that passes outside the order of turns, and the durations that run out meanwhile."""

from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.natural_healing import heal_for_days_since
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import end_effects
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.effects.repeated_saves import ask_repeated_saves
from flatfoot.fight.features.interpreter import play_candidate
from flatfoot.fight.state import Fight
from flatfoot.fight.turns.waited_rounds import is_anyone_wasting, play_waited_rounds
from flatfoot.phrases import counted
from flatfoot.rules.clock import SECONDS, rounds_of
from flatfoot.rules.effect import Effect
from flatfoot.rules.moments.moment import Moment, candidates
from flatfoot.rules.refusal import Refusal

DAY = SECONDS["day"]
MOST_DAYS_OF_DISEASE = 1000


class Wait(Command, frozen=True):
    count: int
    unit: str  # round, minute, turn, hour or day

    def apply(self, draft: FightDraft) -> str:
        time = counted(self.count, self.unit)
        draft.log(events.TimePassed(time))
        pass_time(draft, rounds_of(self.count, self.unit, draft.rules.game))
        return f"waiting {time}"


def pass_time(draft: FightDraft, rounds: int) -> None:
    """Move the clock on. The round and the turn stay, and no turn is taken."""
    seconds = draft.rules.game.round_seconds
    is_anyone_ill = any(_is_daily(effect) for who in draft.combatants.values() for effect in who.effects)
    if is_anyone_ill and rounds * seconds > MOST_DAYS_OF_DISEASE * DAY:
        raise Refusal(f"While a disease or a curse acts each day, at most {MOST_DAYS_OF_DISEASE:,} days pass at once.")
    draft.set(turn_history=())
    while rounds:
        stretch, began = min([rounds, *_rounds_to_next_stop(draft.fight)]), draft.fight.time
        draft.set(clock=draft.fight.clock + stretch * seconds)
        play_waited_rounds(draft, stretch)
        _run_durations(draft, stretch)
        _play_days(draft, began)
        heal_for_days_since(draft, began)
        rounds -= stretch
    for who in draft.order():
        ask_repeated_saves(draft, who, only_stages=True)


def _rounds_to_next_stop(fight: Fight) -> Iterator[int]:
    """An immunity begins when its effect ends, and a disease acts each day, so the clock stops at those times."""
    if is_anyone_wasting(fight):
        yield 1
    for effect in (effect for who in fight.combatants.values() for effect in who.effects):
        if effect.immunizes and effect.ends:
            yield max(1, rounds_left(effect, fight) or 0)
        if _is_daily(effect):
            yield ceil((DAY - (fight.time - effect.since) % DAY) / fight.rules.game.round_seconds)


def _is_daily(effect: Effect) -> bool:
    return any(rule.when == "day" for rule in effect.rules)


def _play_days(draft: FightDraft, began: int) -> None:
    """Play the rules of each effect that has become a day older since then."""
    for who in [who for who in draft.combatants.values() if any(map(_is_daily, who.effects))]:
        moment = Moment("day", who)
        for candidate in list(candidates(draft.fight, moment)):
            since = candidate.held.effect.since if candidate.held.effect else 0
            if (draft.fight.time - since) // DAY > (began - since) // DAY:
                play_candidate(draft, candidate, moment)


def _run_durations(draft: FightDraft, rounds: int) -> None:
    for who in [who for who in draft.combatants.values() if who.effects]:
        draft.change(who.id, effects=tuple(aged(effect, rounds) for effect in who.effects))
    end_effects(draft, lambda effect: rounds_left(effect, draft.fight) == 0)


def aged(effect: Effect, rounds: int) -> Effect:
    """Return the effect as it is so many rounds later."""
    if not effect.ends:
        return effect
    return replace(effect, ends=replace(effect.ends, round=effect.ends.round - rounds))
