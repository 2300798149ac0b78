"""Finds the stat lines that a paragraph gives in parentheses, and the bold name that each belongs to."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from flatfoot.bestiary.readers.documents.block_names import COUNT, is_generic, is_one, singular
from flatfoot.bestiary.readers.documents.document_lines import BOLD, Line, plain_words

_ASIDE = re.compile(r"\(((?:HD|AC)\b(?:[^()]|\([^()]{0,80}\)){8,500})\)")
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>")
_ITEM = re.compile(r"\d{1,3}[.)] ")
_COUNTED = re.compile(rf"(?<![\w.])({COUNT}) (?:[a-z]{{3,12}} )?$")
_OWN_COUNT = re.compile(rf"\b(?!one ){COUNT}(?: [^\W\d][\w’'-]{{2,20}}){{1,3}}$")  # "The **door** hides 3 orcs (HD 1"
_NAME = re.compile(rf"(?:({COUNT}) )?([^\W\d][^:.]{{1,50}})")
_NEAR = 3  # words between a name and its stat line


class Aside(NamedTuple):
    name: str
    how_many: str
    facts: str
    lines: list[Line]  # from the name to the closing parenthesis
    is_far: bool  # so the name may be something else's


def find_asides(lines: list[Line]) -> Iterator[Aside]:
    """Yield those of each paragraph in which all have such a name, unless the paragraph is only a stat line."""
    for paragraph in _paragraphs(lines):
        text = " ".join(line.text for line in paragraph)
        if "**" not in text or not (found := list(_ASIDE.finditer(text))):
            continue
        text = _TAG.sub(lambda tag: " " * len(tag[0]), text)
        floors = [0, *(one.end() for one in found)]
        bolds = [_bold_name(text, floor, one.start()) for floor, one in zip(floors, found, strict=False)]
        starts = list(accumulate((len(line.text) + 1 for line in paragraph), initial=0))
        asides = []
        for one, bold in zip(found, bolds, strict=True):
            if not (bold and (named := _NAME.fullmatch(plain_words(bold[1])))):
                break
            between = plain_words(text[bold.end() : one.start()])
            if _OWN_COUNT.search(between[-80:]) or not (bold.start() or between or found[1:]):
                break
            counted = _COUNTED.search(text, max(0, bold.start() - 30), bold.start())
            own = paragraph[bisect_right(starts, bold.start()) - 1 : bisect_right(starts, one.end() - 1)]
            count = named[1] or (counted[1] if counted else "")
            name = singular(named[2]) if count and not is_one(count) else named[2]
            asides.append(
                Aside(name[0].upper() + name[1:], count, plain_words(one[1]), own, len(between.split()) > _NEAR)
            )
        else:
            yield from asides


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        if line.gap or line.bullet or line.heading or line.row or _ITEM.match(line.text):
            yield paragraph
            paragraph = []
        if not (line.heading or line.row):
            paragraph.append(line)
    yield paragraph


def _bold_name(text: str, start: int, end: int) -> re.Match[str] | None:
    """Return the last bold words, unless they are a label or a title."""
    bolds = [bold for bold in BOLD.finditer(text, start, end) if bold[0].startswith(("**", "__"))]
    is_label = bolds and (bolds[-1][0].endswith(":") or is_generic(bolds[-1][1]))
    return bolds[-1] if bolds and not is_label else None
