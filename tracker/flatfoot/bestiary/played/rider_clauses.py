"""Cuts a sentence into the clauses of riders.toml, and fills each clause's value with what its pattern found."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from flatfoot.bestiary.played.wordings import Claims, claims_in, keywords_of, with_terms
from flatfoot.bestiary.text.cue_index import CueIndex
from flatfoot.bestiary.text.prose import NUMBERS
from flatfoot.rules.clock import SECONDS
from flatfoot.rules.damage import TYPES
from flatfoot.rules.record import Record, table

_MOST_CLAUSES = 12  # in a sentence
_JOINT = re.compile(r"(?:[,;]? and |[,;] | )?")
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_AMOUNT = re.compile(rf"(?:\d+ ?\()?(\d*d\d+(?: ?[-+] ?\d+)?|\d+)\)?(?: ({'|'.join(TYPES)}))?")
_NOT_A_NAME = frozenset({"a", "an", "and", "or"})


class _RiderFile(Record, frozen=True):
    plain: str
    holds_one: tuple[str, ...]
    aliases: dict[str, str]
    openings: dict[str, dict[str, Any]]
    clauses: dict[str, dict[str, Any]]
    terms: dict[str, str]


class Clause(NamedTuple):
    value: dict[str, Any]  # as the file has it
    groups: Claims


@cache
def rider_file() -> _RiderFile:
    return table("riders", _RiderFile)


@lru_cache(maxsize=8192)
def readings_of(words: str) -> tuple[tuple[Clause, ...], ...]:
    """Return each way in which an opening and some clauses make up a whole sentence."""
    readings = []
    clauses = _possible("clauses", words)
    for pattern in _possible("openings", words):
        match = _compiled(pattern).match(words)
        if match and (later := _clauses_from(words, match.end(), clauses)) is not None:
            readings.append((Clause(rider_file().openings[pattern], claims_in(match)), *later))
    return tuple(readings)


def _clauses_from(words: str, place: int, patterns: list[str]) -> list[Clause] | None:
    found: list[Clause] = []
    while place < len(words):
        joint = _JOINT.match(words, place)
        start = joint.end() if joint else place
        matches = [(match, one) for one in patterns if (match := _compiled(one).match(words, start))]
        if not matches or len(found) == _MOST_CLAUSES:
            return None
        match, pattern = max(matches, key=lambda pair: pair[0].end())
        found.append(Clause(rider_file().clauses[pattern], claims_in(match)))
        place = match.end()
    return found


def _possible(section: str, words: str) -> list[str]:
    """Return the patterns whose keywords are all in a sentence. The longest rules out nearly all, so it goes first."""
    return [pattern for pattern, others in _keywords(section).cued_by(words) if all(map(words.__contains__, others))]


@cache
def _keywords(section: str) -> CueIndex[tuple[str, tuple[str, ...]]]:
    found = {pattern: keywords_of(pattern.replace("’", "'")) for pattern in getattr(rider_file(), section)}
    return CueIndex((keywords[0], (pattern, keywords[1:])) for pattern, keywords in found.items())


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return with_terms(pattern.replace("’", "'"), rider_file().terms)


def _damage(words: str) -> str:
    return " + ".join(f"{dice.replace(' ', '')} {kind}".strip() for dice, kind in _AMOUNT.findall(words))


def _names(words: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", words) if word not in _NOT_A_NAME]


def _seconds(time: str) -> int:
    count, unit = time.split()
    return int(count) * (SECONDS["minute"] // 10 if unit.startswith("round") else SECONDS[unit.removesuffix("s")])


_VALUES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("damage", "first", "other_damage", "more", "rolled"), _damage),
    **dict.fromkeys(("states", "types", "not_types"), _names),
    **dict.fromkeys(("of_source", "after_end"), lambda _: True),
    "time": _seconds,
    "unaware": lambda sense: ["deafened"] if sense == "hear" else ["blinded", "unconscious"],
    "count": lambda word: int(word) if word.isdecimal() else NUMBERS[word],
}


def values_of(groups: Claims) -> dict[str, Any]:
    """Return what each placeholder stands for: dice as rules write them, a list of names, seconds or a number."""
    values = {name: _VALUES.get(name, str)(words) for name, words in groups}
    values["whose"] = "source" if "of_source" in values else "self"
    if "kind" in values:
        values["kind_title"] = values["kind"].capitalize()
    if "states" in values:
        values["states_text"] = " or ".join(values["states"])
    return values


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """Return a copy with its placeholders filled. A key is left out if one has no value, or nothing is left of it."""
    if isinstance(template, dict):
        items = ((key, filled(value, values)) for key, value in template.items())
        return {key: value for key, value in items if value is not None and value != {}}
    if isinstance(template, list):
        return [filled(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return values.get(whole[1])
    return template.format_map(values) if set(_PLACEHOLDER.findall(template)) <= values.keys() else None
