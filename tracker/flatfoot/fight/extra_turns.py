"""The extra turns of a combatant with `turns=2` or more. Each comes `turn-gap` counts after the one before."""

from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant

TURN_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def extra_turn_counts(who: Combatant) -> list[int]:
    """Return the initiative counts of its extra turns."""
    if who.initiative is None:
        return []
    return [who.initiative - n * who.creature.turn_gap for n in range(1, who.creature.turns)]


def extra_turns_taken(who: Combatant, fight: Fight) -> int:
    """Return how many of its extra turns have come up in this round."""
    round_number, taken = who.extra_turns
    return taken if round_number == fight.round else 0


def extra_turns_left(who: Combatant, fight: Fight) -> list[int]:
    """Return the initiative counts of the extra turns that it still has in this round."""
    return extra_turn_counts(who)[extra_turns_taken(who, fight) :]


def extra_turns_before(following: Combatant | None, fight: Fight) -> list[tuple[int, Combatant]]:
    """Return the extra turns, as count and combatant, that come before this one's turn or else the round's end.

    An extra turn loses ties, and never comes before its owner's first turn.
    """
    floor = following.initiative if following else None
    owners = (who for who in fight.combatants.values() if who.creature.turns > 1 and who.acted >= fight.round)
    turns = [(count, who) for who in owners for count in extra_turns_left(who, fight) if floor is None or count > floor]
    return sorted(turns, key=lambda turn: -turn[0])


def turn_name(fight: Fight) -> str:
    """Return "turn", or for an extra one such as "second turn"."""
    return f"{TURN_ORDINALS[fight.extra_turn]} turn" if fight.extra_turn else "turn"
