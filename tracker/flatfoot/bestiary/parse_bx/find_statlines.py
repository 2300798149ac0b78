"""Finds the stat lines of B/X and its kin in text: on one line, wrapped, as a list or as a table."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.building import UNNAMED, Passage
from flatfoot.bestiary.checks.check_name import name_guessed
from flatfoot.bestiary.parse_bx.builder_bx import StatLine
from flatfoot.bestiary.parse_bx.bx_fields import REMARK, labels, opening_field, read_fields
from flatfoot.bestiary.parse_bx.bx_names import ECOLOGY, read_name
from flatfoot.bestiary.text.prose import ends_sentence, is_title, tidy, unwrapped

_MARKUP = re.compile(
    r"^[-| :]{3,}$|^>|\*\*(?=#?[A-Za-z])([^*]{1,80})\*\*|\{[^{}]{0,80}\}|[|☐□]|^(?:~~~|```).{0,200}|<br ?/?>"
)
_NUMBER_FIRST = re.compile(r"(?<=[,;:] )(?<!HD: )(?<!Dice: )(\d{1,3}(?:[-+]\d)?) ?(HD|hp|HP)(?=[,;]|\.?$)")
_BULLET = re.compile(r"[-*•] ")
_AC = re.compile(r"(?i)\b(?:armou?r class|[ad]?ac)\b[:=. ]{0,3}(?:[-–−\[]?\d|$)|\bAC: |\b[AD]?AC\d")
_NEXT_CREATURE = re.compile(
    r"(?<=[.;)]) (?=(?:\d{1,3} )?[A-Z][^.:;()]{1,40}(?: \(\d{1,3}\))?(?:: | \()[A-Z]{2}:? ?-?\d)"
)
_LATE_LABEL = re.compile(r"[,;\d)] (?:THAC0|M[VvLl]|(?i:sv)|Dam|XP) ")
_FIGHTING = frozenset({"thac0", "attacks", "morale"})
_TRAIT = re.compile(r"([*•.▶►-] ?)?((?(1)[A-Z][^:.]{0,40}|[A-Z][^:]{0,40}))(?(1)[:.]\*?|:) (.+)")
_LONGEST = 60  # lines
_MOST_UNLABELLED = 5  # lines in a row
_SHORT_ROW = 40
_LOOK_BACK = 16


class _Span(NamedTuple):
    first: int
    column: int  # of the first label
    end: int


def find_statlines(text: str) -> Iterator[StatLine]:
    """Yield the fields of each stat line, before they are interpreted."""
    numbered = [(number, piece) for number, line in enumerate(text.split("\n")) for piece in _pieces(line)]
    lines = [piece for _, piece in numbered]
    spans = list(_spans(lines))
    done = 0
    for n, (first, column, end) in enumerate(spans, 1):
        name, lore, count, above, is_guess = read_name(
            lines[first][:column], lines[max(done, first - _LOOK_BACK) : first]
        )
        traits, length = _traits(lines[end : spans[n].first if n < len(spans) else None], alone=len(spans) == 1)
        done = end + length
        line = read_fields(name or UNNAMED, _rows([lines[first][column:], *lines[first + 1 : end]]))
        line.unread = [name_guessed(name), *line.unread] if is_guess else line.unread
        below = takewhile(_is_row, lines[done : spans[n].first if n < len(spans) else None][:_MOST_UNLABELLED])
        line.original = "\n".join(
            [line.original, *below, *(f"{one.heading}: {one.text}"[:_SHORT_ROW] for one in traits)]
        )
        where = range(numbered[first - above][0], numbered[done - 1][0] + 1)
        yield replace(line, traits=traits, lore="\n".join(filter(None, (lore, line.lore))), where=where, count=count)


def _is_row(line: str) -> bool:
    """Return whether the line may be a row that was not understood, under those that were."""
    return len(line) < _SHORT_ROW and not (ends_sentence(line) or line.startswith("#"))


def _pieces(raw: str) -> list[str]:
    """Return the line without its markup, cut apart where it holds several creatures."""
    raw = raw.replace(" | ", "; ") if raw.count(" | ") > 1 and not raw.lstrip().startswith("|") else raw
    line = _NUMBER_FIRST.sub(r"\2 \1", tidy(_MARKUP.sub(lambda markup: markup[1] or " ", raw)))
    line = line[2:] if _BULLET.match(line) and opening_field(line[2:]) else line
    if len(_AC.findall(line)) > 1:
        return _NEXT_CREATURE.split(line)
    return [line] if line else []


def _spans(lines: list[str]) -> Iterator[_Span]:
    """Yield where each stat line lies.

    Each AC gathers the lines above it and below it, for as long as they bring new fields.
    """
    floor = 0
    for ac, line in enumerate(lines):
        if ac < floor or not _is_anchor(lines, ac):
            continue
        fields, column = _fields(line), _first_label(line)
        first = ac if column else _furthest_line(lines, range(ac - 1, max(ac - _LONGEST, floor - 1), -1), fields, ac)
        end = _furthest_line(lines, range(ac + 1, min(ac + _LONGEST, len(lines))), fields, ac) + 1
        fights = "hd" in fields or (fields & _FIGHTING and len(fields) > 2)
        if fights:
            floor = end
            yield _Span(first, _first_label(lines[first]), end)


def _is_anchor(lines: list[str], at: int) -> bool:
    """Return whether the line has the AC, or is plainly a whole stat line that lacks one."""
    if _AC.search(lines[at]):
        return "ac" in _fields(lines[at])
    whole = "HD" in lines[at] and not opening_field(lines[at]) and {"hd", "attacks"} <= _fields(lines[at])
    return whole and not any(_AC.search(line) and opening_field(line) for line in lines[at + 1 : at + 3])


def _fields(line: str) -> set[str]:
    return {field for field, _ in labels(line)} - {REMARK}


def _first_label(line: str) -> int:
    """Return the column where the facts start.

    A name may hold a label's word, as in "Attack Dog: AC 7" and "Level 2 Guard (AC 5".
    """
    starts = [label for field, label in labels(line) if field != REMARK]
    at = next((n for n, label in enumerate(starts) if label.lastgroup == "ac"), max(len(starts) - 1, 0))
    while at and not re.search(r"[:(] ?$|[a-z)]\. ", line[starts[at - 1].end() : starts[at].start()]):
        at -= 1
    return starts[at].start() if starts else 0


def _furthest_line(lines: list[str], onward: range, fields: set[str], last: int) -> int:
    """Return the furthest line that belongs to the stat line, and add to `fields` those that it passes."""
    for at in onward:
        line, down = lines[at], onward.step > 0
        field = "" if not down and _is_name(line) and not _ends_with_label(line) else opening_field(line)
        found = _fields(line)
        another = (
            "ac" in found
            and len(found) > 1
            and _AC.search(line)
            and field not in ("special", "special_attacks", "defenses")
        )
        if abs(at - last) > _MOST_UNLABELLED + 1 or field in fields or another:
            break
        if field or (down and last == at - 1 and _wraps(lines[at - 1], line, found - fields)):
            fields |= found
            last = at
        elif not down and len(found - fields) > 1 and not ends_sentence(line):
            fields |= found
            return at
        elif down and _TRAIT.match(line) and _goes_on(lines[at + 1 : at + 2], fields):
            continue
        elif _interrupts(line) and not (at and opening_field(lines[at - 1]) and _ends_with_label(lines[at - 1])):
            break
    return last


def _goes_on(below: list[str], fields: set[str]) -> bool:
    return any(opening_field(line) in {"saves", "morale", "xp"} - fields for line in below)


def _ends_with_label(line: str) -> bool:
    """Return whether the line ends with a label, whose value is on the next line."""
    return any(label.end() == len(line) for _, label in labels(line)) or line.endswith(", D")


def _is_name(line: str) -> bool:
    """Return whether the line is a name. "Attack Dog" is one, though it starts with a label."""
    return is_title(line) and not re.search(r"\d|:|^(?:Alignment|AL) ", line)


def _interrupts(line: str) -> bool:
    """Return whether the line is a name, a sentence or a listed trait, and so no row of a stat block."""
    prose = len(line) > (30 if ends_sentence(line) else 80)
    return prose or line[0] in "#*•▶►-" or (_is_name(line) and not ECOLOGY.match(line))


def _wraps(before: str, line: str, fresh: set[str]) -> bool:
    """Return whether the line has no label at its start, and goes on from the one before."""
    if ((trait := _TRAIT.match(line)) and trait[1]) or line.startswith(("#", "* ")):
        return False
    unfinished = before.endswith((",", ";", " or", "+", "×")) or before.count("(") > before.count(")")
    runs_on = not (
        line[0].isupper() or ends_sentence(before) or re.match(r"\d{1,3}(?:[.x]? [A-Z][a-z]|[a-z]?\. [A-Z])", line)
    )
    return unfinished or runs_on or _ends_with_label(before) or bool(fresh and _LATE_LABEL.search(line))


def _rows(lines: list[str]) -> list[str]:
    """Return the lines, with those that are wrapped joined again."""
    rows: list[list[str]] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if not rows or (
            (opening_field(line) or not _wraps(before, line, _fields(line))) and not _ends_with_label(before)
        ):
            rows.append([])
        rows[-1].append(line)
    return [" ".join(row) for row in rows]


def _traits(lines: list[str], *, alone: bool) -> tuple[list[Passage], int]:
    """Return the traits under a stat line, and how many lines they take.

    Without a bullet, "Name: text" could as well introduce the next creature.
    """
    drafts: list[tuple[str, list[str]]] = []
    for n, line in enumerate(lines):
        if (trait := _TRAIT.match(line)) and (trait[1] or alone):
            drafts.append((trait[2], [trait[3]]))
        elif (
            drafts
            and line[0] not in "#*•"
            and not (is_title(line) or (ends_sentence(lines[n - 1]) and line[0].isupper()))
        ):
            drafts[-1][1].append(line)
        else:
            break
    return [Passage(name, unwrapped(text), "trait") for name, text in drafts if text[0] != "Nil"], sum(
        len(text) for _, text in drafts
    )
