"""The campaign's clock: time that passes outside the order of turns, and the durations that run out meanwhile."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.apply_effects import end_effects
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.effects.repeated_saves import ask_repeated_saves
from flatfoot.fight.state import Fight
from flatfoot.phrases import counted
from flatfoot.rules.clock import rounds_of
from flatfoot.rules.effect import Effect


class Wait(Command, frozen=True):
    count: int
    unit: str  # round, minute, turn, hour or day

    def apply(self, draft: FightDraft) -> str:
        time = counted(self.count, self.unit)
        draft.log(events.TimePassed(time))
        pass_time(draft, rounds_of(self.count, self.unit, draft.rules.game))
        return f"waiting {time}"


def pass_time(draft: FightDraft, rounds: int) -> None:
    """Move the clock on. The round and the turn stay, and nothing that happens each turn is played."""
    draft.set(clock=draft.fight.clock + rounds * draft.rules.game.round_seconds, turn_history=())
    while rounds:
        # An immunity begins when its effect ends, so the clock stops there.
        immunizing = (e for who in draft.combatants.values() for e in who.effects if e.immunizes and e.ends)
        stretch = min([rounds, *(max(1, rounds_left(effect, draft.fight) or 0) for effect in immunizing)])
        _run_durations(draft, stretch)
        rounds -= stretch
    for who in draft.order():
        ask_repeated_saves(draft, who, only_stages=True)


def _run_durations(draft: FightDraft, rounds: int) -> None:
    for who in [who for who in draft.combatants.values() if who.effects]:
        draft.change(who.id, effects=tuple(aged(effect, rounds) for effect in who.effects))
    end_effects(draft, lambda effect: rounds_left(effect, draft.fight) == 0)


def aged(effect: Effect, rounds: int) -> Effect:
    """Return the effect as it is so many rounds later."""
    if not effect.ends:
        return effect
    return replace(effect, ends=replace(effect.ends, round=effect.ends.round - rounds))


def time_of(fight: Fight) -> int:
    """Return the campaign's time in seconds."""
    return fight.clock + max(fight.round - 1, 0) * fight.rules.game.round_seconds
