"""Regeneration, and damage for a rolled number of rounds, which under B/X go on while the party waits."""

from collections.abc import Iterator

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.durations import rounds_left
from flatfoot.fight.features.interpreter import play_candidate
from flatfoot.fight.state import Fight
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.common_rules import is_damage_each_turn
from flatfoot.rules.features.old_school_words import Mend
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.held_rules import HeldRule, held_rules
from flatfoot.rules.moments.moment import Candidate, Moment

MOST_ROUNDS = 1000  # that an effect may have left, if each of them is to be played


def is_anyone_wasting(fight: Fight) -> bool:
    """Return whether damage is due each round, so that time must pass a round at a time."""
    return any(_is_timed_damage(candidate.held, fight) for candidate in _each_round(fight))


def play_waited_rounds(draft: FightDraft, rounds: int) -> None:
    """Play these rounds at once. The moment's amount is their number."""
    for candidate in list(_each_round(draft.fight)):
        if _is_timed_damage(candidate.held, draft.fight) or outcomes_of([candidate.held.rule], Mend):
            play_candidate(draft, candidate, Moment("turn-start", candidate.me, amount=rounds))


def _each_round(fight: Fight) -> Iterator[Candidate]:
    if not fight.rules.game.plays_waited_rounds:
        return
    for who in (who for who in fight.combatants.values() if who.state != "dead"):
        for held in held_rules(who, "turn-start", fight.rules):
            if held.rule.of == "self" and not (held.rule.optional or held.rule.needs_nearness):
                yield Candidate(held, who, None)


def goes_on_while_waiting(effect: Effect, fight: Fight) -> bool:
    """Return whether the clock will play an effect's damage each round."""
    left = rounds_left(effect, fight) if fight.rules.game.plays_waited_rounds else None
    return left is not None and left <= MOST_ROUNDS


def _is_timed_damage(held: HeldRule, fight: Fight) -> bool:
    return held.effect is not None and goes_on_while_waiting(held.effect, fight) and is_damage_each_turn(held.rule)
