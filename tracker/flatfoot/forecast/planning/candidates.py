"""The creatures that may be suggested: which fit the GM's words, how strong each is, and which belong together."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from math import sqrt

from flatfoot.bestiary import catalog
from flatfoot.encounters.challenge import ratings
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import WEAPON_TYPES
from flatfoot.rules.record import Record, table

_PLURALS = (("ves", "f"), ("ies", "y"), ("ies", "ie"), ("es", ""), ("s", ""), ("men", "man"))


class Company(Record, frozen=True):
    leaders: frozenset[str]
    followers: frozenset[str]


class Companies(Record, frozen=True, rename="kebab"):
    """The contents of companies.toml."""

    mixed_types: frozenset[str]
    unrelated: frozenset[str]
    tame: frozenset[str]
    companies: tuple[Company, ...]


@cache
def _companies() -> Companies:
    return table("companies", Companies)


class Candidate:
    def __init__(self, creature: Creature) -> None:
        self.creature = creature
        self._type = catalog.entry_of(creature).kind
        self._name = frozenset(words_in(creature.name))
        self._words = self._name | {*words_in(creature.kind), self._type}

    @cached_property
    def strength(self) -> float:
        """A number that adds up over a group: the geometric mean of what it takes and what it deals."""
        creature = self.creature
        points = (creature.ac or 10) - 13 + (ratings.best_attack_bonus(creature) or 0) - 5
        return sqrt(ratings.effective_hit_points(creature) * ratings.damage_per_round(creature) * 1.08**points)

    @property
    def is_usual_enemy(self) -> bool:
        """Whether it may be suggested unasked: it is neither good nor tame, and it can come ashore."""
        creature = self.creature
        is_good = "good" in creature.alignment.replace("non-good", "")
        is_bound = re.match(r"(0|5) ft|Swim", creature.lines.get("Speed") or creature.lines.get("Movement", ""))
        return not is_good and not is_bound and self._name.isdisjoint(_companies().tame)

    @cached_property
    def is_erratic(self) -> bool:
        """Whether its numbers say little of its threat: it casts spells, or is immune to weapons."""
        creature = self.creature
        is_immune = any(one.type in (*WEAPON_TYPES, "all") for one in creature.immune)
        return is_immune or any(action.kind == "spell" for action in creature.actions)

    def is_of_type(self, phrase: Sequence[str]) -> bool:
        return len(phrase) == 1 and self._type in _singulars(phrase[0])

    def fits(self, phrase: Sequence[str]) -> bool:
        """Return whether every word is in its name, type, size or habitat."""
        known = {*self._words, self.creature.size, *words_in(self.creature.lines.get("Habitat", ""))}
        return all(not known.isdisjoint(_singulars(word)) for word in phrase)

    def may_lead(self, other: "Candidate") -> bool:
        """Return whether the two belong together, with this one at the head."""
        known = _companies()
        if any(one.leaders & self._words and one.followers & other._words for one in known.companies):
            return True
        if self._type != other._type:
            return False
        if self._type == "dragon":
            return self._family == other._family
        return self._type in known.mixed_types or not self._family.isdisjoint(other._family)

    @cached_property
    def _family(self) -> frozenset[str]:
        """The words that tell its sort: for "Giant Wolf Spider" and "Spider, Giant Crab", that is spider."""
        first, comma, rest = self.creature.name.partition(",")
        names = words_in(first + rest if self._type == "dragon" else first)
        tags = words_in(self.creature.kind.partition("(")[2])
        return (
            frozenset((*(names[-1:] if self._type == "beast" and not comma else names), *tags)) - _companies().unrelated
        )


def candidates(own: Sequence[Creature], source: str) -> list[Candidate]:
    """Return the GM's creatures and a source's that can fight. One of the GM's hides the bundled one of its name."""
    names = {creature.name for creature in own}
    return [*_fighters(own), *(one for one in _bundled(source) if one.creature.name not in names)]


@cache
def _bundled(source: str) -> list[Candidate]:
    return _fighters([catalog.load(entry) for entry in catalog.entries(source)])


def _fighters(creatures: Sequence[Creature]) -> list[Candidate]:
    return [Candidate(one) for one in creatures if one.hp and not one.character and one.attacks]


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _singulars(word: str) -> set[str]:
    return {word, *(word.removesuffix(ending) + stem for ending, stem in _PLURALS if word.endswith(ending))}
