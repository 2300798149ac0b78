"""Finds the name of an old-school stat line in the text that comes before it."""

import re
from typing import NamedTuple

from flatfoot.bestiary.text.prose import ends_sentence, is_title, titled, unwrapped

# Rows of the longer layouts that say nothing about a fight, and that could pass for a name.
ECOLOGY = re.compile(
    r"(?i)(?:climate|terrain|frequency|organi[sz]ation|activ(?:ity|e time)|diet|intelligence|treasure|size|species"
    r"|magic resistance|% in lair|psionic|habitat|environment|no\b"
    r"|(?:small|medium|large) (?:undead|humanoid|beast|construct)\W*$|type|behaviou?r)\b"
)

_COUNTED = re.compile(
    r"^[^\w]{0,8}(?:\d{1,3}(?:d\d{1,3}(?:[-+]\d{1,3})?|[-–]\d{1,3})?[x×.]? (?:[x×] )?"
    r"|(?:an?|An?|(?i:two|three|four|five|six|seven|eight|nine|ten)) (?=[a-z]))?"
)
_HOW_MANY = re.compile(r" ?\([x×]?\d{1,3}(?:[-–d]\d{1,3})?\)$| [x×] ?\d{1,3}$")
_INTRODUCED = re.compile(r"([A-Z][^:.—–]{0,40})(?:: (?=[A-Z\d])| [—–] )")
_MET = re.compile(r"(?:^|[:.] )(\d{1,3} [^:.]{1,40})\. $")
_STOPPED = re.compile(r"(?:^|[:.] )([A-Z][^:.]{1,40})\. $")
_IN_PROSE = re.compile(
    r".*\b(?:[Tt]he |(?=\d|(?i:an?|two|three|four|five|six) ))((?:\d{1,3} |[A-Z])?(?:[a-z-]{1,20} ){1,4}\()$"
)
_COUNTED_IN_PROSE = re.compile(r" [a-z]{2,20} (\d{1,3}(?:d\d{1,2})? (?:[A-Z][\w-]{1,20} ){1,3}\()$")
_DEFINITE = re.compile(r"[a-z] the (?:[a-z-]{1,20} ){1,4}\($")  # "slays whoever smashed the statue ("
_ROW = re.compile(r"[A-Z][\w -]{1,20}: \S{1,20}")
_LONGEST_HEADING = 50
_LONGEST_CODE = 2  # such as "F3"


class StatLineName(NamedTuple):
    name: str
    description: str = ""
    how_many: str = ""
    lines_above: int = 0
    is_guess: bool = False  # it is the end of a sentence, with nothing to mark it as a name


def read_name(lead: str, above: list[str]) -> StatLineName:
    """Return the name and any description, from what leads the stat line on its own line, or else the lines above."""
    last = lead.rpartition(". ")[2]
    in_prose = None if is_title(last) else _IN_PROSE.search(last[-100:]) or _COUNTED_IN_PROSE.search(last[-100:])
    if _bare(name := in_prose[1] if in_prose else last):
        is_guess = not in_prose and name[:1].islower() and len(name.partition("(")[0].split()) > 1
        return _named(name, "")._replace(is_guess=is_guess or bool(in_prose and _DEFINITE.search(last[-100:])))
    if named := _MET.search(lead[-100:]) or _INTRODUCED.match(lead) or _STOPPED.search(lead[-100:]):
        return _named(named[1], lead[named.end() :].strip())
    if (at := _heading(above)) is None:
        return StatLineName("")
    above = [line.removeprefix("Name: ") for line in above]
    introduced = None if _could_be_name(above[at]) else _INTRODUCED.match(above[at])
    name, rest = (introduced[1], above[at][introduced.end() :].strip("*")) if introduced else (above[at], "")
    return _named(name, unwrapped([rest, *above[at + 1 :]]), len(above) - at)


def _named(title: str, description: str, lines_above: int = 0) -> StatLineName:
    title = title[-100:].strip(" :,;([–—-*")
    counted = _HOW_MANY.search(title) or _COUNTED.match(title)
    count = counted[0].strip(" #*(){}x×") if counted else ""
    count = "" if count.endswith(".") or not count[:1].isalnum() else count  # "3. Orc" is a number in a list
    return StatLineName(_bare(title), description, "1" if count in ("a", "an", "A", "An") else count, lines_above)


def _heading(above: list[str]) -> int | None:
    """Return which line has the name: the last if it could be one, or else the nearest heading, title or short line."""
    backward = range(len(above) - 1, -1, -1)
    lines = [n for n in backward if not (ECOLOGY.match(above[n]) or _is_row(above, n))] or backward[-1:]
    short = [n for n in lines if _could_be_name(above[n])]
    adjoining = [n for n in short[:1] if n == len(above) - 1 and not above[n][0].islower()]
    headings = [n for n in lines if above[n].startswith("#")]
    titles = [n for n in lines if (is_title(above[n]) if n in short else _INTRODUCED.match(above[n]))]
    return next(iter([*adjoining, *headings, *titles, *short]), None)


def _is_row(lines: list[str], at: int) -> bool:
    """Return whether the line is a labelled fact.

    "Sphere: Entropy" is one under a title. Alone, it could introduce the creature.
    """
    return bool(_ROW.fullmatch(lines[at])) and any(
        is_title(line) and ":" not in line for line in lines[max(0, at - 5) : at]
    )


def _could_be_name(line: str) -> bool:
    """Return whether the line could be a name and nothing more."""
    described = ends_sentence(line) or re.search(r" [—–] [*a-z]", line)
    return len(line) < _LONGEST_HEADING and not described and bool(_bare(line))


def _bare(name: str) -> str:
    bare = _COUNTED.sub("", _HOW_MANY.sub("", name[-100:].strip(" :,;([–—-*")))
    return titled(bare) if bare.isupper() and len(bare) > _LONGEST_CODE else bare[:1].upper() + bare[1:]
