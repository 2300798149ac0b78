"""The chance of each sum that dice can show, without NumPy."""

from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from math import comb

from flatfoot.rules.dice import Dice, Group
from flatfoot.rules.refusal import Refusal

MAX_OUTCOMES = 1_000_000


def check_outcomes(count: int) -> None:
    if count > MAX_OUTCOMES:
        raise Refusal(f"These dice have more than {MAX_OUTCOMES:,} outcomes, which is too many for exact odds.")


def span(groups: tuple[Group, ...]) -> int:
    """Return how many different sums the dice can show."""
    return 1 + sum([group.kept * (group.sides - group.least) for group in groups])


@lru_cache(maxsize=512)
def totals(dice: Dice) -> dict[int, float]:
    """Return the chance of each total, from the lowest to the highest."""
    check_outcomes(span(dice.groups) * sum(g.count if g.fair and not g.keep else span((g,)) for g in dice.groups))
    chances = [1.0]
    for group in dice.groups:
        if group.keep:
            chances = _added(chances, _kept(group)[:: group.sign])
        elif group.fair:
            for _ in range(group.count):
                chances = _with_die(chances, group.sides)
        else:
            for _ in range(group.count):
                chances = _added(chances, list(group.chances[:: group.sign]))
    return dict(enumerate(chances, dice.lowest))


def _with_die(chances: list[float], sides: int) -> list[float]:
    below = [0.0] * sides + list(accumulate(chances + [0.0] * (sides - 1)))
    return [(high - low) / sides for low, high in zip(below, below[sides:], strict=False)]


def _added(first: list[float], second: list[float]) -> list[float]:
    both = [0.0] * (len(first) + len(second) - 1)
    for n, one in enumerate(first):
        for m, other in enumerate(second, n):
            both[m] += one * other
    return both


def _kept(group: Group) -> list[float]:
    """Return the chance of each sum of a group that keeps only some dice.

    It goes down the faces, deciding how many of the dice that are left show each, until enough are kept.
    """
    kept, chances = group.kept, [0.0] * span((group,))
    check_outcomes(group.sides * kept * (1 + (kept - 1) * len(chances)))
    undecided = {(0, 0): 1.0}  # by the number of dice kept, and their sum
    by_face = group.chances if group.keep > 0 else group.chances[::-1]
    for face, at_most in reversed(list(enumerate(accumulate(by_face)))):
        share = by_face[face] / at_most
        following: dict[tuple[int, int], float] = defaultdict(float)
        for (taken, total), chance in undecided.items():
            left, enough = group.count - taken, 1.0
            for more in range(kept - taken):
                exactly = comb(left, more) * share**more * (1 - share) ** (left - more)
                following[taken + more, total + more * face] += chance * exactly
                enough -= exactly
            chances[total + (kept - taken) * face] += chance * max(enough, 0.0)
        undecided = following
    return chances if group.keep > 0 else chances[::-1]
