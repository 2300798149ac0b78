"""Gives a passage of a document its meaning, by rewriting it in the words that the readers are sure of.

The document stays the only source of the result, so the GM sees the change, and can undo it or type on.
"""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from flatfoot.bestiary.readers.documents.document_lines import plain_words
from flatfoot.bestiary.text.prose import SMALL_WORDS, titled
from flatfoot.bestiary.text.rules_text import DAMAGE_TYPE, DICE
from flatfoot.rules.refusal import Refusal

_LEADER = re.compile(r"[> \t]*(?:#{1,6} |[-*+•] )?")
_BONUS = re.compile(r"(?<![\d)])(?<!\d )[-+]\d{1,2}\b(?!d\d)")
_DAMAGE = re.compile(rf"\b{DICE}\)?(?: (?i:{DAMAGE_TYPE}))?")
_FILLER = SMALL_WORDS | {"it", "its", "he", "his", "she", "her", "they", "their", "attacks", "attack", "has"}


class Meaning(NamedTuple):
    label: str
    hint: str
    rewrite: Callable[[str], str]
    own_line: bool = True


def _number(label: str, what: str) -> Callable[[str], str]:
    def rewrite(words: str) -> str:
        if not (number := re.search(rf"{DICE}|\d{{1,4}}(?: ?\([^()]{{1,60}}\))?", words)):
            raise Refusal(f"Select the number that is its {what}.")
        return f"{label} {number[0]}"

    return rewrite


def _attack(words: str) -> str:
    bonus, damage = _BONUS.search(words), _DAMAGE.search(words)
    if not (bonus and damage):
        raise Refusal("An attack needs a bonus and dice, such as “Bite +4, 1d10+2”. Type what is missing.")
    lead = re.findall(r"[^\W\d][\w’'-]*", words[: min(bonus.start(), damage.start())])
    runs = [list(run) for is_filler, run in groupby(lead, lambda word: word.lower() in _FILLER) if not is_filler]
    name = titled(" ".join(runs[-1][-2:])) if runs else "Attack"
    rest = words[max(bonus.end(), damage.end()) :].removeprefix(" to hit")
    return f"***{name}.*** {bonus[0]} to hit, {damage[0].replace(')', '')}{rest}"


def _trait(words: str) -> str:
    named = re.match(r"([^.:]{1,40})[.:] (.+)", words)
    return f"***{named[1]}.*** {named[2]}" if named else f"***Trait.*** {words}"


MEANINGS = (
    Meaning("Name", "The name of the creature whose numbers follow", lambda words: f"Name: {words.strip(' .,:;')}"),
    Meaning("AC", "Its Armor Class", _number("AC", "AC")),
    Meaning("Hit points", "Its hit points", _number("HP", "hit points")),
    Meaning("Attack", "An attack, with its bonus and dice", _attack),
    Meaning("Trait", "A trait or another entry of its stat block", _trait),
    Meaning("Room", "The heading of a room, which names its encounter", lambda words: f"## {words.strip(' .:')}"),
    Meaning("Count", "Who is in the room, such as “a guard”", lambda words: f"**{words}**", own_line=False),
    Meaning("Leave out", "Nothing to import", lambda words: f"<!-- {words} -->", own_line=False),
)


def with_meaning(lines: str, start: int, end: int, meaning: Meaning) -> str:
    """Return whole lines with the passage from `start` to `end` rewritten. With no selection, it is the whole line."""
    leader = _LEADER.match(lines)
    assert leader
    if start == end:
        start, end = 0, len(lines)
    start = start if start > leader.end() else 0
    before, passage, after = lines[:start], lines[start:end], lines[end:]
    words = plain_words(" ".join(_LEADER.sub("", line, 1) for line in passage.split("\n")))
    if not words:
        raise Refusal("Select some words first, or put the cursor in their line.")
    if meaning is MEANINGS[-1]:
        return f"{before}{meaning.rewrite(passage.replace('-->', ''))}{after}"
    if not meaning.own_line:
        spaces = passage[len(passage.rstrip()) :]
        return f"{before or leader[0]}{meaning.rewrite(words)}{spaces}{after}"
    quote = lines[: len(lines) - len(lines.lstrip("> \t"))]
    before, after = before.rstrip(" *_("), after.lstrip(" *_.,:;(")
    return "\n".join(filter(None, (before, quote + meaning.rewrite(words), after and quote + after)))
