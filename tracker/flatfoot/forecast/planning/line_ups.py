"""Groups of creatures that belong together and fit the GM's words: a boss with minions, a pair, or a horde."""

import re
from collections.abc import Sequence
from functools import cached_property
from math import sqrt
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.encounters.challenge import ratings
from flatfoot.fight.state import Squad
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot.rules.refusal import Refusal, quoted

MOST_IN_A_HORDE = 16
MOST_MINIONS = 8
_DRAWS = 200  # of which the line-up nearest to the wanted strength is taken, unless one is near enough
_NEAR_ENOUGH = 0.12
# These words of a name say nothing of what a creature lives with.
_UNRELATED = frozenset({"giant", "young", "adult", "ancient", "swarm", "of", "large", "huge", "greater", "lesser"})
_MIXED_KINDS = ("undead", "elemental", "construct", "plant", "ooze", "fey", "celestial")  # any two of one go together
_PLURALS = (("ves", "f"), ("ies", "y"), ("ies", "ie"), ("es", ""), ("s", ""), ("men", "man"))


class Candidate:
    """A creature that may be suggested."""

    def __init__(self, creature: Creature) -> None:
        self.creature = creature
        self.kind = catalog.entry_of(creature).kind
        self.name_words = frozenset(_words(creature.name))

    @cached_property
    def strength(self) -> float:
        """A number that adds up over a group: the geometric mean of what it takes and what it deals."""
        creature = self.creature
        points = (creature.ac or 10) - 13 + (ratings.best_attack_bonus(creature) or 0) - 5
        return sqrt(ratings.effective_hit_points(creature) * ratings.damage_per_round(creature) * 1.08**points)

    @cached_property
    def kin(self) -> frozenset[str]:
        """The marks of its family. Creatures that share one belong together."""
        creature = self.creature
        if self.kind == "dragon":
            return frozenset([" ".join(sorted(self.name_words - _UNRELATED - {"wyrmling"}))])
        tags = set(_words(creature.kind.partition("(")[2])) - {"any", "race", "shapechanger", "titan"}
        if self.kind in _MIXED_KINDS or self.kind == "giant":
            tags.add(self.kind)
        if self.kind == "humanoid" and not tags:
            tags.add(f"people {creature.alignment}")
        names = _words(creature.name.partition(",")[0])
        return frozenset(tags | set(names[-1:] if self.kind in ("beast", "swarm", "") else names) - _UNRELATED)

    def fits(self, phrase: Sequence[str]) -> bool:
        """Return whether every word is in its name, type or size. With no type, its description stands for that."""
        creature = self.creature
        known = {*self.name_words, *_words(creature.kind or creature.lore), creature.size}
        known.update(_words(creature.lines.get("Habitat", "")))
        return all(not known.isdisjoint(_singulars(word)) for word in phrase)


class LineUp(Struct, frozen=True):
    """A leader, if there is one, and a number of followers. Only that number is tuned."""

    leader: Candidate | None
    follower: Candidate
    count: int

    @property
    def squads(self) -> tuple[Squad, ...]:
        followers = (Squad(self.follower.creature, self.count),) if self.count else ()
        return (Squad(self.leader.creature), *followers) if self.leader else followers

    @property
    def strength(self) -> float:
        """The sum over its members. A crowd counts for less, since it loses attacks as it loses members."""
        total = self.count * self.follower.strength + (self.leader.strength if self.leader else 0)
        return total * sqrt((1 + 1 / (self.count + bool(self.leader))) / 2)

    def nearest_to(self, strength: float) -> "LineUp":
        """Return it with the number of followers that comes nearest to that strength."""
        counts = range(1, (MOST_MINIONS if self.leader else MOST_IN_A_HORDE) + 1)
        return min((replace(self, count=n) for n in counts), key=lambda other: abs(other.strength - strength))


class LineUps:
    """Draws line-ups from the creatures that fit some words. Commas separate alternatives: "undead, wolves"."""

    def __init__(self, words: str, own: Sequence[Creature], game: Edition, random: Random) -> None:
        creatures = [*own, *map(catalog.load, catalog.entries(game.source))]
        everyone = [Candidate(one) for one in creatures if one.hp and not one.character and one.attacks]
        phrases = [phrase for text in words.split(",") if (phrase := _words(text))]
        if not any(one.fits(phrase) for phrase in phrases for one in everyone):
            phrases = [[word] for phrase in phrases for word in phrase]  # "undead wolves" means either
        if phrases:
            fitting = [one for one in everyone if any(map(one.fits, phrases))]
        else:
            fitting = [one for one in everyone if _is_usual_enemy(one.creature)]
        self._candidates = [one for one in fitting if one.strength]
        self._random, self._are_named_together = random, len(phrases) > 1
        if not self._candidates:
            raise Refusal(f"No creature fits {quoted(words)}. Try a type, such as undead, or a name, such as wolf.")

    def draw(self, strength: float, tried: set[tuple[object, ...]]) -> LineUp | None:
        """Return a random line-up of about that strength, or None if all that come up have been tried."""
        found = []
        for _ in range(_DRAWS):
            line_up = self._any(strength).nearest_to(strength)
            if key_of(line_up) not in tried:
                if abs(line_up.strength / strength - 1) < _NEAR_ENOUGH:
                    return line_up
                found.append(line_up)
        return min(found, key=lambda line_up: abs(line_up.strength - strength), default=None)

    def _any(self, strength: float) -> LineUp:
        first = self._random.choice(self._candidates)
        if first.strength < strength / 3 or self._random.random() < 0.25:
            return LineUp(None, first, 1)
        weaker = [one for one in self._candidates if first.strength / 8 < one.strength < first.strength * 0.7]
        minions = [one for one in weaker if self._are_named_together or one.kin & first.kin]
        return LineUp(first, self._random.choice(minions), 1) if minions else LineUp(None, first, 1)


def key_of(line_up: LineUp) -> tuple[object, ...]:
    return tuple((squad.creature.name, squad.count) for squad in line_up.squads)


def _is_usual_enemy(creature: Creature) -> bool:
    """Return whether it may be suggested unasked: it is not good, and it can come ashore."""
    return "good" not in creature.alignment.replace("non-good", "") and not re.match(
        r"(0|5) ft|Swim", creature.lines.get("Speed") or creature.lines.get("Movement", "")
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _singulars(word: str) -> set[str]:
    return {word, *(word.removesuffix(ending) + stem for ending, stem in _PLURALS if word.endswith(ending))}
