"""The wordings that the program plays or knows to be scenery, from `wordings.toml`, and which a sentence matches."""

import re
import zlib
from functools import cache, lru_cache
from itertools import count
from typing import Literal, NamedTuple

from flatfoot.bestiary.text.prose import with_hit_points_spelled
from flatfoot.rules.damage import TYPES
from flatfoot.rules.record import Record, table

State = Literal["played", "yours", "scenery"]
Claims = tuple[tuple[str, str], ...]  # what a sentence says of its entry's record: a claim's name, and the words

LONGEST_SENTENCE = 600  # characters; a longer one matches nothing

_TERM = re.compile(r"\{([a-z_]+)\}")
_CLAIM = re.compile(r"\(\?P<([a-z_]+)>")
_WORD_CLAIM = re.compile(r"\(\?P<[a-z_]+>([a-z ]+)\)(?![?*])")
_INNERMOST_GROUP = re.compile(r"\([^()]*\)")
_NOT_LITERAL = re.compile(r"\\.|\[[^\]]*\]|\{[^}]*\}")
_PLAIN = str.maketrans({"’": "'", "−": "-", "–": "-", "*": "", "_": ""})
_ARTICLE = re.compile(r"\bthe ")
_WORD = re.compile(r"[\w-]+")
_OWN_VERB = re.compile(r" (?:can|makes|has|is) ")


class WordingFile(Record, frozen=True):
    terms: dict[str, str]
    played: tuple[str, ...]
    played_by_name: dict[str, tuple[str, ...]]
    notes: tuple[str, ...]
    scenery: tuple[str, ...]
    rule_words: str


class Wording(NamedTuple):
    state: State
    pattern: str
    keywords: tuple[str, ...]  # every sentence that matches has them, so most patterns are never compiled
    entry_name: str = ""  # it holds only in an entry of this name


class Reading(NamedTuple):
    """A wording that a sentence matches. It holds if the entry's record bears out the claims."""

    state: State
    claims: Claims
    entry_name: str


@cache
def wording_file() -> WordingFile:
    return table("wordings", WordingFile)


@lru_cache(maxsize=8192)
def readings(sentence: str, creature_name: str) -> tuple[Reading, ...]:
    """Return each wording that matches the whole of a sentence in this creature's stat block."""
    if len(sentence) > LONGEST_SENTENCE:
        return ()
    return _readings(with_own_name(sentence, creature_name))


@lru_cache(maxsize=1024)
def with_own_name(sentence: str, creature_name: str) -> str:
    """Return a sentence as the wordings have it: plain, and with its creature as "the monster"."""
    text, words = plain(sentence), _name_words(creature_name)
    opening = _name_end(text, 0, words)
    pieces, at = (["the monster"], opening) if opening and _OWN_VERB.match(text, opening) else ([], 0)
    for article in _ARTICLE.finditer(text, at):
        if article.start() >= at and (end := _name_end(text, article.end(), words)):
            pieces += [text[at : article.start()], "the monster"]
            at = end
    return "".join([*pieces, text[at:]])


@lru_cache(maxsize=1024)
def note_claims(note: str) -> Claims | None:
    """Return the claims of one part of a heading's parenthesis, such as "Recharge 5–6", or None if it is unknown."""
    matches = (_compiled(pattern).fullmatch(plain(note)) for pattern in wording_file().notes)
    return next((claims_in(found) for found in matches if found), None)


def has_rule_word(sentence: str) -> bool:
    return bool(_compiled(wording_file().rule_words).search(plain(sentence)))


@lru_cache(maxsize=8192)
def _readings(sentence: str) -> tuple[Reading, ...]:
    found = []
    for wording in _wordings():
        if wording.keywords[0] not in sentence or not all(map(sentence.__contains__, wording.keywords)):
            continue
        if match := _compiled(wording.pattern).fullmatch(sentence):
            found.append(Reading(wording.state, claims_in(match), wording.entry_name))
    return tuple(found)


@cache
def _wordings() -> tuple[Wording, ...]:
    file = wording_file()
    wordings = [Wording("played", pattern, keywords_of(pattern)) for pattern in file.played]
    for name, patterns in file.played_by_name.items():
        wordings += [Wording("played", pattern, keywords_of(pattern), name) for pattern in patterns]
    return (*wordings, *(Wording("scenery", pattern, keywords_of(pattern)) for pattern in file.scenery))


def keywords_of(pattern: str) -> tuple[str, ...]:
    """Return the runs of plain words that are outside every group and not optional, the longest first."""
    outside, groups = _NOT_LITERAL.sub("#", _WORD_CLAIM.sub(r"\1", pattern)), 1
    while groups:
        outside, groups = _INNERMOST_GROUP.subn("#", outside)
    runs: list[str] = re.findall(r"[a-z' :,-]+(?![?*])", outside)
    return ("",) if "|" in outside or not runs else tuple(sorted(runs, key=len, reverse=True))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return with_terms(pattern, {})


def with_terms(pattern: str, more_terms: dict[str, str]) -> re.Pattern[str]:
    """Compile a wording with its terms filled in. Groups are numbered, since one claim may appear twice."""
    terms = wording_file().terms | {"type": "|".join(TYPES)} | more_terms
    while _TERM.search(pattern):
        pattern = _TERM.sub(lambda term: f"(?:{terms[term[1]]})", pattern)
    numbers = count()
    return re.compile(_CLAIM.sub(lambda claim: f"(?P<{claim[1]}{next(numbers)}>", pattern))


def claims_in(match: re.Match[str]) -> Claims:
    return tuple((name.rstrip("0123456789"), words) for name, words in match.groupdict().items() if words is not None)


def checksum(sentence: str) -> int:
    return zlib.crc32(sentence.encode(errors="replace"))


@lru_cache(maxsize=8192)
def plain(sentence: str) -> str:
    return with_hit_points_spelled(" ".join(sentence.lower().translate(_PLAIN).split()).rstrip(".:"))


@lru_cache(maxsize=256)
def _name_words(creature_name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(creature_name.lower()) or ["monster"])


def _name_end(text: str, at: int, words: frozenset[str]) -> int:
    """Return where the words of a creature's name that start at `at` end, or 0. A pattern for each would be slow."""
    end = 0
    while (word := _WORD.match(text, at)) and word[0] in words:
        end = word.end()
        if not text.startswith(" ", end):
            break
        at = end + 1
    return end
