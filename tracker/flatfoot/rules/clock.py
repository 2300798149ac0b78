"""Units of time, and a length of time in words. Durations are counted in rounds, whose length is the edition's."""

from math import ceil

from flatfoot.phrases import counted
from flatfoot.rules.editions import Edition

SECONDS = {"minute": 60, "turn": 600, "hour": 3600, "day": 86_400}
MOST_ROUNDS_SHOWN = 100  # a longer time is told in minutes, hours or days
MOST_TURNS_SHOWN = 24


def rounds_in(seconds: int, game: Edition) -> int:
    return seconds // game.round_seconds


def rounds_of(count: int, unit: str, game: Edition) -> int:
    """Return the rounds in so many rounds, minutes, dungeon turns, hours or days."""
    unit = unit.removesuffix("s")
    return count if unit == "round" else rounds_in(count * SECONDS[unit], game)


def time_text(rounds: int, game: Edition) -> str:
    """Return a length of time in the unit that suits it, rounded up."""
    seconds = rounds * game.round_seconds
    if game.has_dungeon_turns and SECONDS["turn"] <= seconds <= MOST_TURNS_SHOWN * SECONDS["turn"]:
        return counted(ceil(seconds / SECONDS["turn"]), "turn")
    if rounds <= MOST_ROUNDS_SHOWN:
        return counted(rounds, "round")
    if seconds < 2 * SECONDS["hour"] and seconds != SECONDS["hour"]:
        unit = "minute"
    else:
        unit = "hour" if seconds <= 2 * SECONDS["day"] else "day"
    return counted(ceil(seconds / SECONDS[unit]), unit)
