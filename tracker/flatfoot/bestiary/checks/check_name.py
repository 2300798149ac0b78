"""Tells when another line of the page has been taken for a creature's name."""

import re
from collections.abc import Iterator

from flatfoot.bestiary.text.prose import is_title
from flatfoot.rules.creatures.creature import SIZES
from flatfoot.rules.refusal import quoted

_TYPE_LINE = rf"\b(?:{'|'.join(SIZES)}) \w{{3,12}}(?: \([^()]{{1,40}}\))?, (?:un|any|neu|law|cha|typ)"
_LABEL = r"\b(?:AC|HD|HP|CR|XP|Hit(?: Dice| Points)?|Speed|Source|Page) \d|\dd\d|: |;|://|^#|\b(?:19|20)\d\d\b"
_HEADING = r"stat ?block|^by |^(?:actions?|traits?|stats|description|monsters?|creatures?|notes?|encounter|treasure)$"
_SENTENCE = r"\b(?:has|have|is|are|uses?|following|with)\b|^[\W\d]+$|\.\w{2,4}$| [-–—] \w+ \w+ \w"
_NO_NAME = re.compile(rf"(?i:{_TYPE_LINE}|{_LABEL}|{_HEADING}|{_SENTENCE})|[a-z]{{3}}[.!?]$|[<>=]| \*\w")
_LONGEST = 8  # words
_MOST_UNCAPITALIZED = 3  # words


def name_doubts(name: str) -> Iterator[str]:
    uncapitalized = sum(word.islower() for word in name.partition(" (")[0].split())
    is_phrase = uncapitalized > _MOST_UNCAPITALIZED and not is_title(name.partition(" (")[0])
    if _NO_NAME.search(name) or name.count(" ") >= _LONGEST or is_phrase:
        yield f"{quoted(name)} was taken as the name, but does not look like one."


def name_guessed(name: str) -> str:
    return f"Its name, {quoted(name)}, was taken from the sentence around its numbers."
