"""Reads from an entry's text what its hit or its save leaves behind, by the clauses in `afflictions.toml`.

Each text is read once, and nothing is stored, so pasted, edited and long-stored creatures are all played alike.
"""

import re
from copy import deepcopy
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.played.wordings import LONGEST_SENTENCE, Claims, claims_in, plain, with_terms
from flatfoot.bestiary.text.prose import sentences
from flatfoot.rules.clock import SECONDS
from flatfoot.rules.creatures.creature import Size
from flatfoot.rules.features.common_rules import NO_HEALING, damage_each_turn
from flatfoot.rules.features.rule import Affliction
from flatfoot.rules.record import Record, table
from flatfoot.rules.refusal import Refusal

_MOST_SENTENCES = 30
_JOINT = re.compile(r"(?:,? and |, | )?")
_SAVE = re.compile(r"dc \d+ \w+ saving throw|saving throw: dc \d")
# After an unread sentence with one of these, it is not known what the following sentences depend on.
_NEW_SUBJECT = re.compile(r"success|miss\b|fail|following|whenever|0 hit points|instead|otherwise")
_PLAIN_OUTCOME = re.compile(r"(hit|failure): (?!if )")
_DAMAGE = re.compile(r"\((.+)\) (\w+)")
_CONDITION_OF = {"grapple": "grappled", "poison": "poisoned"}
_LABELS = {"label_burning": "Burning", "label_wound": "Infernal wound"}


class _Clauses(Record, frozen=True):
    cue: str
    openings: tuple[str, ...]
    clauses: tuple[str, ...]
    terms: dict[str, str]


class Aftermath(Struct):
    """All that was read of one entry. It is shared, so only the reader changes it."""

    hit: list[Affliction] = []
    failure: list[Affliction] = []
    bad_failure: list[Affliction] = []  # as well, when the save fails by 5 or more
    second_failure: list[Affliction] = []  # instead, when the repeated save fails
    zero: list[Affliction] = []  # the entry's damage leaves a target that it drops stable, and with these
    largest: Size | None = None  # a larger target makes no save
    has_stages: bool = False
    immune_for: int = 0  # seconds, after a successful save
    immune_after: bool = False  # and also once the effect ends
    # For each sentence that was read, the words left for others to play: "" for none, None if some are the GM's.
    rest: dict[str, str | None] = {}

    @property
    def conditions(self) -> set[str]:
        """The conditions whose cause and end are known."""
        branches = (self.hit, self.failure, self.bad_failure, self.second_failure, self.zero)
        return {name for branch in branches for affliction in branch for name in affliction.conditions}


class _UnreadableError(Exception):
    """The clauses match, but refer to something that was not read."""


@lru_cache(maxsize=4096)
def aftermath_of(text: str) -> Aftermath:
    reader, saves = _Reader(), 0
    for sentence in sentences(text)[:_MOST_SENTENCES]:
        words = plain(sentence)
        saves += len(_SAVE.findall(words))
        if saves > 1:  # an entry's record holds one save
            break
        reader = reader.after(sentence, words)
    found = reader.found
    if found.has_stages and not found.second_failure:  # so the repeated save is not played either
        found.rest = {sentence: None if "repeat" in sentence else rest for sentence, rest in found.rest.items()}
    return found


class _Reader:
    """Builds an aftermath a sentence at a time. The named groups of the clauses are its vocabulary."""

    def __init__(self) -> None:
        self.found = Aftermath()
        self.branch = ""  # the field of the aftermath that the text is now about
        self.rest: str | None = ""
        self.size: Any = None
        self.during = ""

    def after(self, sentence: str, words: str) -> "_Reader":
        """Return the reader with this sentence read, or as it was if any part of the sentence is not understood."""
        if groups := _groups_of(words):
            tried = deepcopy(self)
            tried.rest, tried.size, tried.during = "", None, ""
            try:
                for name, value in groups:
                    tried._take(name, value)
            except (_UnreadableError, Refusal):
                pass
            else:
                tried.found.rest[sentence] = tried.rest
                return tried
        if outcome := _PLAIN_OUTCOME.match(words):
            self.branch = outcome[1]
        elif _NEW_SUBJECT.search(words) or _SAVE.search(words):
            self.branch = ""
        return self

    def _take(self, name: str, value: str) -> None:
        if name.startswith("on_"):
            self._enter(name.removeprefix("on_"))
        elif name in ("rest", "yours"):
            self.rest = value if name == "rest" and self.rest is not None else None
        elif name == "size":
            self.size = value
        elif name == "save_limit":
            self.found.largest, self.size = self.size, None
        elif name == "during":
            self.during = self._given(value)
        elif name == "conditions":
            self._add(Affliction(tuple(value.split(" and "))))
        elif name in _LABELS:
            self._add(Affliction(label=_LABELS[name]))
        elif name in ("immune_for", "immune_after"):
            self._take_immunity(name, value)
        elif name in ("harm", "loss", "harm_on_sources_turn", "blocks_healing"):
            self._take_ongoing(name, value)
        else:
            self._take_end(name, value)

    def _enter(self, branch: str) -> None:
        if branch == "second_failure" and not self.found.has_stages:
            raise _UnreadableError
        if branch == "bad_failure" and not self.found.failure:
            raise _UnreadableError
        self.branch = branch

    def _take_immunity(self, name: str, value: str) -> None:
        if name == "immune_for":
            self.found.immune_for = _seconds(value)
        elif self.found.failure:
            self.found.immune_after = True
        else:
            raise _UnreadableError

    def _take_ongoing(self, name: str, value: str) -> None:
        last = self._afflictions[-1] if self._afflictions else None
        if self.during and (not last or last.conditions or last.during != self.during):
            self._add(Affliction())
        if not self._afflictions or self._afflictions[-1].conditions:
            raise _UnreadableError
        rules = self._afflictions[-1].rules
        if name == "harm":
            rules += (damage_each_turn(" ".join(_DAMAGE.findall(value)[0])),)
        elif name == "loss":
            rules += (damage_each_turn(value, exact=True),)
        elif name == "blocks_healing":
            rules += (NO_HEALING,)
        elif rules:
            rules = (*rules[:-1], replace(rules[-1], of="source"))
        self._change(-1, rules=rules)

    def _take_end(self, name: str, value: str) -> None:
        if name == "time":
            self._change(self._leader, seconds=_seconds(value))
        elif name == "edge":
            self._change(-1, edge=value)
        elif name == "escape":
            self._given("grappled")
            self._change(-1, escape=int(value))
        elif name == "lasts_while":
            self._change(-1, during=self._given(value))
        elif name == "same_duration" and self.found.failure and self.found.failure[0].conditions:
            self._change(-1, during=self.found.failure[0].conditions[0])
        elif name in ("repeats", "repeats_once") and self.branch in ("failure", "second_failure"):
            self._change(self._leader, repeats=True)
            self.found.has_stages |= name == "repeats_once"
        elif name in ("of_source", "ends_on_damage"):
            self._change(-1, **{name: True})
        elif name not in ("repeated", "has_stages") or not self.found.has_stages:
            raise _UnreadableError

    @property
    def _afflictions(self) -> list[Affliction]:
        if not self.branch:
            raise _UnreadableError
        afflictions: list[Affliction] = getattr(self.found, self.branch)
        return afflictions

    @property
    def _leader(self) -> int:
        """The place of the last affliction that does not depend on another."""
        return max((n for n, one in enumerate(self._afflictions) if not one.during), default=-1)

    def _given(self, word: str) -> str:
        """Return the condition that a word refers back to."""
        name = _CONDITION_OF.get(word, word)
        earlier = self._afflictions + (self.found.failure if self.branch == "bad_failure" else [])
        if not any(name in affliction.conditions for affliction in earlier):
            raise _UnreadableError
        return name

    def _add(self, affliction: Affliction) -> None:
        self._afflictions.append(replace(affliction, largest=self.size, during=self.during))

    def _change(self, place: int, **fields: Any) -> None:
        if not self._afflictions:
            raise _UnreadableError
        self._afflictions[place] = replace(self._afflictions[place], **fields)


def _seconds(time: str) -> int:
    count, unit = time.split()
    return int(count) * (SECONDS["minute"] // 10 if unit.startswith("round") else SECONDS[unit.removesuffix("s")])


def _groups_of(words: str) -> Claims:
    """Return the named groups of the clauses that make up a whole sentence, in order, or none if no clauses do."""
    if len(words) > LONGEST_SENTENCE or not re.search(_table().cue, words):
        return ()
    for opening in (*(_pattern(one).match(words) for one in _table().openings), _JOINT.match(words)):
        if opening and (later := _clauses_from(words, opening.end())) is not None:
            return (*claims_in(opening), *later)
    return ()


def _clauses_from(words: str, place: int) -> Claims | None:
    groups: Claims = ()
    while place < len(words):
        joint = _JOINT.match(words, place)
        start = joint.end() if joint else place
        match = next(filter(None, (_pattern(one).match(words, start) for one in _table().clauses)), None)
        if not match:
            return None
        groups, place = (*groups, *claims_in(match)), match.end()
    return groups


@cache
def _table() -> _Clauses:
    return table("afflictions", _Clauses)


@cache
def _pattern(clause: str) -> re.Pattern[str]:
    return with_terms(clause, _table().terms)
