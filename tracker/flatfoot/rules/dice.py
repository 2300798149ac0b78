"""Dice expressions such as `2d6+3`, `2d20kh1`, `2d6r2`, `2d6min3` and `d%`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import exp, floor, lgamma, log

from msgspec import Struct

from flatfoot.rules.refusal import Refusal, quoted, within

MAX_DICE = 1000
MAX_FACES = 1000
MAX_NUMBER = 1_000_000

_TERM = re.compile(
    r"""\s* (?P<signs>[+-][\s+-]*)?
    (?: (?P<count>\d{0,12}) d (?P<sides>\d{1,12}|%)
        (?: r (?P<reroll>\d{1,12}) )? (?: min (?P<least>\d{1,12}) )? (?: k (?P<end>[hl]) (?P<keep>\d{1,12}) )?
      | (?P<number>\d{1,12})
    ) \s*""",
    re.ASCII | re.VERBOSE,
)
_MINUS = str.maketrans("−–", "--")


class Group(Struct, frozen=True):
    """Dice of one size. `keep` counts the highest ones that are kept, or the lowest if negative; 0 keeps all."""

    count: int
    sides: int
    keep: int = 0
    sign: int = 1
    reroll: int = 0  # a die that shows this or less is rolled once more, and the new face stands
    least: int = 1  # what each die counts as at least

    @property
    def fair(self) -> bool:
        """Whether each face is as likely as any other."""
        return not self.reroll and self.least == 1

    @property
    def chances(self) -> tuple[float, ...]:
        """The chance that one die counts as each number from `least` to `sides`."""
        again = self.reroll / self.sides
        by_face = [(again if face <= self.reroll else again + 1) / self.sides for face in range(1, self.sides + 1)]
        return (sum(by_face[: self.least]), *by_face[self.least :])

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.count

    def total(self, faces: Sequence[int]) -> int:
        """Return the sum of the kept faces, without the sign."""
        return sum(max(face, self.least) for face in sorted(faces, reverse=self.keep > 0)[: self.kept])

    @property
    def mean(self) -> float:
        if self.kept == self.count and self.fair:
            return self.count * (self.sides + 1) / 2
        if self.kept == self.count:
            return self.count * sum(face * chance for face, chance in enumerate(self.chances, self.least))
        if self.keep > 0:
            return self.kept * self.least + _mean_of_highest(self.count, self.chances, self.kept)
        return self.kept * self.sides - _mean_of_highest(self.count, self.chances[::-1], self.kept)

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        if self.reroll:
            text += f"r{self.reroll}"
        if self.least > 1:
            text += f"min{self.least}"
        if not self.keep:
            return text
        return f"{text}kh{self.kept}" if self.keep > 0 else f"{text}kl{self.kept}"


class Dice(Struct, frozen=True):
    groups: tuple[Group, ...] = ()
    modifier: int = 0

    @property
    def added(self) -> tuple[Group, ...]:
        return tuple(group for group in self.groups if group.sign > 0)

    @property
    def count(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def lowest(self) -> int:
        return self.modifier + sum(g.kept * g.least if g.sign > 0 else -g.kept * g.sides for g in self.groups)

    @property
    def highest(self) -> int:
        return self.modifier + sum(g.kept * g.sides if g.sign > 0 else -g.kept * g.least for g in self.groups)

    @property
    def mean(self) -> float:
        return self.modifier + sum(group.sign * group.mean for group in self.groups)

    @property
    def average(self) -> int:
        """The mean rounded down, as the books print it."""
        return floor(round(self.mean, 6))

    def plus(self, other: "Dice | int") -> "Dice":
        if isinstance(other, int):
            return Dice(self.groups, self.modifier + other)
        return Dice(self.groups + other.groups, self.modifier + other.modifier)

    def replacing(self, at: int, *others: Group) -> "Dice":
        """Return these dice with `others` in place of the group at index `at`."""
        return Dice((*self.groups[:at], *others, *self.groups[at + 1 :]), self.modifier)

    def sums(self, faces: Sequence[int]) -> tuple[int, int]:
        """Return the sums of the added and of the subtracted dice, given each die's face from left to right."""
        added = subtracted = start = 0
        for group in self.groups:
            shown = group.total(faces[start : start + group.count])
            if group.sign > 0:
                added += shown
            else:
                subtracted += shown
            start += group.count
        return added, subtracted

    def __str__(self) -> str:
        text = "".join(f"{'+' if group.sign > 0 else '-'}{group}" for group in self.groups)
        if self.modifier or not text:
            text += f"{self.modifier:+}"
        return text.removeprefix("+")


def die(sides: int) -> Dice:
    return Dice((Group(1, sides),))


@lru_cache(maxsize=4096)
def parse_dice(text: str) -> Dice:
    plain = text.translate(_MINUS).lower()
    groups: list[Group] = []
    modifier = position = 0
    while position < len(plain) or not position:
        term = _TERM.match(plain, position)
        if not term or (position and not term["signs"]):
            raise Refusal(f"{quoted(text.strip())} is not a number or dice, such as 7 or 2d6+3.")
        sign = -1 if (term["signs"] or "").count("-") % 2 else 1
        if term["number"]:
            modifier += sign * int(term["number"])
        else:
            groups.append(_group(term, sign))
        position = term.end()
    dice = Dice(tuple(groups), within("A number", modifier, -MAX_NUMBER, MAX_NUMBER))
    check_count(dice.count)
    return dice


def check_count(count: int) -> None:
    if count > MAX_DICE:
        raise Refusal(f"A roll can have at most {MAX_DICE:,} dice, not {count:,}.")


def _group(term: re.Match[str], sign: int) -> Group:
    count = within("The number of dice", int(term["count"] or 1), 1, MAX_DICE)
    sides = within("A die's faces", 100 if term["sides"] == "%" else int(term["sides"]), 1, MAX_FACES)
    keep = within("The number of dice kept", int(term["keep"]), 1, count) if term["keep"] else 0
    reroll = within("The highest face that is rolled again", int(term["reroll"]), 1, sides) if term["reroll"] else 0
    least = within("A die's least face", int(term["least"] or 1), 1, sides)
    return Group(count, sides, -keep if term["end"] == "l" else keep, sign, reroll, least)


@lru_cache(maxsize=256)
def _mean_of_highest(count: int, chances: tuple[float, ...], kept: int) -> float:
    """Return the mean sum of the `kept` highest dice, whose faces have these chances and count from 0.

    Each face value adds 1 for every kept die that reaches it; how many dice reach it is binomial.
    """
    ways = [lgamma(count + 1) - lgamma(n + 1) - lgamma(count - n + 1) for n in range(kept)]
    mean = float(kept * (len(chances) - 1))
    for below in accumulate(chances[:-1]):
        reach, fail = log(1 - below), log(below)
        mean -= sum((kept - n) * exp(ways[n] + n * reach + (count - n) * fail) for n in range(kept))
    return mean


def summed(rolls: list[Dice]) -> Dice:
    """Return the sum of plain dice, with one group for each size: 1d8+3 and 2d8 make 3d8+3."""
    counts: dict[int, int] = {}
    for group in (group for dice in rolls for group in dice.groups):
        counts[group.sides] = counts.get(group.sides, 0) + group.count
    return Dice(tuple(Group(count, sides) for sides, count in counts.items()), sum(dice.modifier for dice in rolls))
