"""Groups of creatures that belong together and fit the GM's words: a boss with minions, a pair, or a horde."""

import re
from collections.abc import Container, Sequence
from math import log, sqrt
from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.state import Squad
from flatfoot.forecast.planning.candidates import Candidate, candidates, words_in
from flatfoot.forecast.planning.suggestion import Wish
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.refusal import Refusal, quoted

Shape = Literal["solo", "pair", "horde", "boss"]
MOST_IN_A_GROUP = 20
_HANDY = 8  # more copies than this are suggested only when nothing else is near
_COUNTS: dict[Shape | None, range] = {
    "solo": range(1, 2),
    "pair": range(2, 3),
    "horde": range(6, MOST_IN_A_GROUP + 1),
    None: range(1, MOST_IN_A_GROUP + 1),
}
_SHAPE_WORDS: dict[str, Shape] = {
    **dict.fromkeys(("solo", "lone", "single", "one"), "solo"),
    **dict.fromkeys(("pair", "two"), "pair"),
    **dict.fromkeys(("horde", "many", "pack"), "horde"),
    **dict.fromkeys(("boss", "leader", "minions"), "boss"),
}
_FILLERS = frozenset({"a", "an", "the", "some", "of"})
_DRAWS = 150  # of which the line-up nearest to the wanted strength is taken, unless one is near enough
_MOST_WEIGHED = 400  # of the creatures that fit a phrase
_NEAR_ENOUGH = 0.1
_FINE = 0.06  # how near an adjustment must come
_MOST_MINIONS_WEIGHED = 6
_REPEAT = 0.4  # what it counts against a line-up that its creatures were suggested before


class LineUp(Struct, frozen=True):
    """Any leaders, and a number of followers. That number is what is tuned."""

    leader: Candidate | None
    follower: Candidate
    counts: range  # the numbers of followers that keep its shape
    count: int = 1
    leaders: int = 1

    @property
    def squads(self) -> tuple[Squad, ...]:
        followers = Squad(self.follower.creature, self.count)
        return (Squad(self.leader.creature, self.leaders), followers) if self.leader else (followers,)

    @property
    def main(self) -> Candidate:
        return self.leader or self.follower

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(one.creature.name for one in (self.leader, self.follower) if one)

    @property
    def strength(self) -> float:
        """The sum over its members. A crowd counts for less, since it loses attacks as it loses members."""
        members = [self.follower.strength] * self.count + ([self.leader.strength] * self.leaders if self.leader else [])
        return sqrt((sum(members) ** 2 + sum(one**2 for one in members)) / 2)

    def nearest_to(self, strength: float) -> "LineUp":
        """Return it with the number of followers that comes nearest to that strength."""
        return min((replace(self, count=n) for n in self.counts), key=lambda other: abs(other.strength - strength))


class LineUps:
    """Draws line-ups from the creatures that fit some words. Commas separate kinds of creature: "undead, wolves"."""

    def __init__(self, wish: Wish, source: str, random: Random) -> None:
        self._random, self._seen = random, set(wish.seen)
        self._shape: Shape | None = None
        everyone = candidates([CREATURES.decoder.decode(body) for body in wish.own], source)
        parts = (words_in(text) for text in re.split(r"[,;]|\b(?:and|or|with)\b", wish.words.casefold()))
        groups = [group for words in parts for group in self._groups_for(words, everyone)]
        groups = groups or [[one for one in everyone if one.is_usual_enemy]]
        groups = [random.sample(group, min(len(group), _MOST_WEIGHED)) for group in groups]
        self._groups = [harmful for group in groups if (harmful := [one for one in group if one.strength])]
        if not self._groups:
            raise Refusal(f"No creature that fits {quoted(wish.words)} deals damage.")

    def _groups_for(self, words: Sequence[str], everyone: Sequence[Candidate]) -> list[list[Candidate]]:
        """Return the creatures that fit a phrase, or else those for each of its words. Note a shape that it names."""

        def fitting(phrase: Sequence[str]) -> list[Candidate]:
            of_that_type = [one for one in everyone if one.is_of_type(phrase)]  # "giants" means no giant bats
            usual = [one for one in of_that_type if one.is_usual_enemy]
            return usual or of_that_type or [one for one in everyone if one.fits(phrase)]

        words = [word for word in words if word not in _FILLERS]
        if len(words) > 1 and (named := fitting(words)):  # such as "goblin boss"
            return [named]
        self._shape = next((_SHAPE_WORDS[word] for word in words if word in _SHAPE_WORDS), self._shape)
        words = [word for word in words if word not in _SHAPE_WORDS]
        if words and (named := fitting(words)):
            return [named]
        if stranger := next((word for word in words if not fitting([word])), None):
            raise Refusal(f"No creature fits {quoted(stranger)}. Try a type, such as undead, or a name, such as wolf.")
        return [fitting([word]) for word in words]

    def draw(self, strength: float, tried: Container[LineUp]) -> LineUp | None:
        """Return a random line-up of about that strength, or None if all that come up have been tried."""

        def misfit(line_up: LineUp) -> float:
            is_unwieldy = line_up.count > _HANDY and self._shape != "horde"
            lacks_a_part = not line_up.leader and (self._shape == "boss" or (len(self._groups) > 1 and not self._shape))
            faults = _NEAR_ENOUGH * (is_unwieldy + 2 * lacks_a_part) + _REPEAT * (line_up.names in self._seen)
            faults += _NEAR_ENOUGH * (line_up.follower.is_erratic and line_up.count > 1)
            return abs(log(line_up.strength / strength)) + faults

        found = []
        for _ in range(_DRAWS):
            line_up = self._any(strength).nearest_to(strength)
            if line_up not in tried:
                if misfit(line_up) < _NEAR_ENOUGH:
                    return line_up
                found.append(line_up)
        return min(found, key=misfit, default=None)

    def adjusted(self, line_up: LineUp, strength: float, tried: Container[LineUp]) -> LineUp | None:
        """Return an untried line-up of about that strength that keeps the main creature, whose measure is known."""
        main, choices = line_up.main, [line_up.nearest_to(strength)]
        if not self._shape and len(self._groups) == 1 and not main.creature.legendary:
            choices.append(LineUp(None, main, range(1, _HANDY + 1)).nearest_to(strength))
        if self._shape in (None, "boss"):
            minions = self._minions_for(main)
            for minion in self._random.sample(minions, min(len(minions), _MOST_MINIONS_WEIGHED)):
                counts = range(1, 2 if self._shape or main.creature.legendary else _HANDY)
                mixes = (LineUp(main, minion, range(1, _HANDY + 1), 1, n).nearest_to(strength) for n in counts)
                choices += (mix for mix in mixes if mix.leaders == 1 or mix.count < _HANDY // 2)
        near = [one for one in choices if one not in tried and abs(log(one.strength / strength)) < _FINE]
        return min(near, key=lambda one: (one.names != line_up.names, one.count + one.leaders), default=None)

    def _minions_for(self, leader: Candidate) -> list[Candidate]:
        """Return the weaker creatures of another kind that was named, or else of the leader's own company."""
        others = [one for group in self._groups if leader not in group for one in group]
        least = 0 if others else leader.strength / 10
        pool = others or filter(leader.may_lead, self._groups[0])
        return [one for one in pool if least < one.strength < leader.strength and not one.creature.legendary]

    def _any(self, strength: float) -> LineUp:
        random, shape = self._random, self._shape
        first = random.choice(random.choice(self._groups))
        leads = shape == "boss" or (not shape and first.strength > strength / 4 and random.random() < 0.8)
        if leads and (minions := self._minions_for(first)):
            return LineUp(first, random.choice(minions), range(1, _HANDY + 1))
        shape = None if shape == "boss" else shape
        return LineUp(None, first, _COUNTS["solo" if first.creature.legendary and not shape else shape])
