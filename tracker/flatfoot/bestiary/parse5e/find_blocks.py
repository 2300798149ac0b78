"""Finds 5e stat blocks, in the layout of 2014 or 2024, in text from a book, a PDF or a page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.building import NO_AC, UNNAMED
from flatfoot.bestiary.checks.check_header import original_text
from flatfoot.bestiary.parse5e.block_body import read_body
from flatfoot.bestiary.parse5e.block_header import (
    AC_LINE,
    HIT_POINTS,
    PAGE_HEADING,
    SURELY_TYPE,
    TYPE_LINE,
    is_header,
    labelled,
    read_top,
)
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.entry_headings import opens_entry, section
from flatfoot.bestiary.parse5e.restore_lines import numbered_lines
from flatfoot.bestiary.text.prose import ends_sentence, folded, is_title, singulars, unwrapped
from flatfoot.rules.creatures.creature import MAX_NAME

_VALUE = re.compile(r"[-+−–(\d][^A-Z]{0,40}$|(?:Level|Source|Habitat|Environment|Treasure|Role|XP|Tags):")
_PAGE_FURNITURE = re.compile(rf"Legacy\b|Learn More$|[Bb]y [A-Z]|Source\b|Stat ?[Bb]lock|(?i:{PAGE_HEADING}):?$")
_ROW = re.compile(r"(?:• )?[A-Z][a-z]{2,12}: [^.:]{1,30}")
_FIFTH = re.compile(r"\b(?:Speed|STR|Str|Challenge|CR)\b|to hit")
_IN_ENTRY = re.compile(r"\dd\d| to hit")
_SPEED_OR_SCORES = re.compile(r"Speed|STR")
_OTHER_GAME = re.compile(r"\b(?:THAC0|M[VL]|Morale|flat-footed|(?:Save|S[Vv]) [FCTM]\d)\b|AC:? -?\d ?\[")
_RATING = re.compile(r"(?:CR|Challenge):? \d")
_SCORES_ROW = re.compile(r"(?:(?:STR|DEX|CON|INT|WIS|CHA|\d{1,2} ?\([-+−–]?\d{1,2}\)) ?){1,12}")
_CLOSED = re.compile(r"(?:XP\)|PB \+\d{1,2}\))$")
_UNFINISHED = re.compile(r"(?:\b(?:has|have|with|an|of|is)|[(,])$")
_MOST_ABOVE_AC = 40  # lines
_MOST_ABOVE_TYPE = 5
_NEAR = 8


class _Start(NamedTuple):
    """The lines of a block's name, of the first fact under it, and of its AC. With no name, the first two are one."""

    name: int
    top: int
    ac: int


def find_statblocks(text: str) -> Iterator[Printed]:
    """Yield the fields of each stat block, before they are interpreted. An indented line starts a paragraph."""
    numbered = numbered_lines(text)
    lines = [line for _, line in numbered]
    plain = [line.strip() for line in lines]
    starts = list(_starts(plain))
    for n, start in enumerate(starts, 1):
        end = starts[n].name if n < len(starts) else len(lines)
        if n < len(starts) and end - 1 > start.ac and _is_heading_over(lines[end - 1], lines[end]):
            end -= 1
        printed = _block(lines[start.name : end], _Start(0, start.top - start.name, start.ac - start.name))
        yield replace(printed, where=range(numbered[start.name][0].start, numbered[end - 1][0].stop))


def _is_heading_over(line: str, name: str) -> bool:
    """Return whether the line is a book's heading over a stat block: its name again, or that of its group."""
    return is_title(line) and any(form in folded(name) for form in singulars(folded(line[:MAX_NAME])))


def _starts(lines: list[str]) -> Iterator[_Start]:
    """Yield where each block starts: at an AC under a type line, which may wrap, or beside hit points."""
    floor = 0
    for ac, line in enumerate(lines):
        if not (AC_LINE.match(line) or _lacks_ac(lines, ac)):
            continue
        top = _first_fact(lines, ac, floor)
        typed = next((n for n in range(top - 1, max(top - 4, floor - 1), -1) if _is_type(lines, n, top)), None)
        top = top if typed is None else typed - (typed > floor + 1 and bool(_RATING.match(lines[typed - 1])))
        start = _Start(_name(lines, top, floor), top, ac)
        if typed is not None or _is_untyped_block(lines, start, first=not floor):
            floor = ac + 1
            yield start


def _is_untyped_block(lines: list[str], start: _Start, *, first: bool) -> bool:
    """Return whether an AC with no type line starts a block. An entry may give one too, as that of a web."""
    name, top, ac = start
    near = " ".join(line[:200] for line in lines[top : ac + _NEAR])
    if not HIT_POINTS.search(near) or _OTHER_GAME.search(near):
        return False
    if name < top and is_title(lines[name]):
        return True
    in_sentence = top and _UNFINISHED.search(lines[top - 1])
    return not in_sentence and bool((_FIFTH if first or name < top else _SPEED_OR_SCORES).search(near))


def _lacks_ac(lines: list[str], at: int) -> bool:
    """Return whether this line has hit points under a type line, and no AC is near.

    They then stand in for the AC. Otherwise the block would become part of the one above.
    """
    if not (at and HIT_POINTS.match(lines[at]) and any(map(SURELY_TYPE.match, lines[max(at - 2, 0) : at]))):
        return False
    return not any(map(AC_LINE.match, lines[at - 1 : at + 3 * _NEAR]))


def _first_fact(lines: list[str], at: int, floor: int) -> int:
    floor = max(at - _MOST_ABOVE_AC, floor)
    while at > floor and (is_header(lines[at - 1]) or _VALUE.match(lines[at - 1])):
        at -= 1
    return at


def _is_type(lines: list[str], at: int, top: int) -> bool:
    """Return whether this is a type line. "Large Spider" is a name unless a name stands over it."""
    if any(map(ends_sentence, lines[at + 1 : top])) and not SURELY_TYPE.match(lines[at]):
        return False
    named = at > 0 and not ends_sentence(lines[at - 1])
    sized = TYPE_LINE.match(lines[at]) and (named or "," in lines[at])
    return bool(sized or (SURELY_TYPE.match(lines[at]) and (named or not is_title(lines[at]))))


def _name(lines: list[str], top: int, floor: int) -> int:
    """Return the name's line: the one over the facts, or a title over a few lines of description, or else `top`."""
    for at in range(top - 1, max(top - 1 - _MOST_ABOVE_TYPE, floor - 1), -1):
        line = lines[at]
        if section(line) or is_header(line):
            break
        row = at > floor and _ROW.fullmatch(line) and is_title(lines[at - 1])
        if row or len(line) > MAX_NAME or _PAGE_FURNITURE.match(line):
            continue
        if is_title(line.lstrip("0123456789. ")) or (
            at == top - 1 and not (ends_sentence(line) or _IN_ENTRY.search(line))
        ):
            return at
    return top


def _block(lines: list[str], start: _Start) -> Printed:
    plain = [line.strip() for line in lines]
    end = next((n for n in range(start.ac + 1, len(lines)) if _ends_header(plain, n)), len(lines))
    facts, entries = plain[start.ac : end], lines[end:]
    if not any(re.search(r"(?i)\bdex", line) for line in plain[start.top : end]):
        facts += filter(_SCORES_ROW.fullmatch, plain[end:])  # a PDF's columns can put the table anywhere
        entries = [line for line in entries if not _SCORES_ROW.fullmatch(line.strip())]
    name = re.sub(r"^\d{1,3}[.)] |:$", "", plain[0]) if start.top else UNNAMED
    printed = read_top(name, plain[start.top : start.ac], facts, wrapped=True)
    body = read_body(printed.name, entries)
    description = unwrapped(line for line in plain[1 : start.top] if not _PAGE_FURNITURE.match(line))
    unread = [*printed.unread, *([] if printed.ac else [NO_AC])]
    original = original_text(plain[bool(start.top) : start.ac], facts, plain[end:])
    lore = "\n".join(filter(None, (description, body.lore)))
    return replace(
        printed, passages=body.passages, legendary=body.legendary, lore=lore, unread=unread, original=original
    )


def _is_fact(line: str) -> bool:
    return is_header(line.lstrip("| "))


def _ends_header(lines: list[str], at: int) -> bool:
    """Return whether the header ends before this line. The challenge closes it, unless more facts follow."""
    if labelled(lines[at]) or (_VALUE.match(lines[at]) and any(map(_is_fact, lines[at + 1 : at + 4]))):
        return False
    closed = _CLOSED.search(lines[at - 1][-12:]) and not any(map(is_header, lines[at : at + 2]))
    return bool(closed) or opens_entry(lines, at)
