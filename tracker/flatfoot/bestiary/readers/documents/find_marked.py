"""Finds the 5e stat blocks that a document's own structure marks out, from a book's layout down to a line of notes.

Each AC with hit points beside it is one creature. Its name is the nearest that leads it: on its line, in bold, as the
bullet that it hangs under, or as a heading. How it was named decides where it ends.
"""

import re
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.checks.check_name import name_doubts
from flatfoot.bestiary.entries.shorthand import first_attack, has_attack, opens_with_attack
from flatfoot.bestiary.entries.spell_lists import SPELL_LIST
from flatfoot.bestiary.parse5e.block_header import KIND, LABEL, SIZE, SURELY_TYPE
from flatfoot.bestiary.readers.common.derived_creatures import is_bundled
from flatfoot.bestiary.readers.documents.block_names import COUNT, Named, introduces, is_generic, read_name
from flatfoot.bestiary.readers.documents.document_lines import BOLD, Line, plain_words
from flatfoot.bestiary.readers.documents.fact_labels import (
    AC,
    HP,
    fact_in,
    in_book_order,
    is_fact_as_heading,
    section_of,
)
from flatfoot.bestiary.text.prose import ends_sentence, is_title

Lead = Literal["heading", "title", "inline", "none"]

_IN_SENTENCE = re.compile(
    r"(?i)\b(?:ha[sd]|have|having|with|an|of|is|to|gains?|its|their|his|her|becomes?|vs\.?|against|at|\+\d)[: ]{1,2}$"
)
_OBJECT = re.compile(
    r"(?i)\b(?:door|gate|portcullis|wall|window|lock|chain|manacle|rope|web|webbing|net|pillar|column|crystal|altar|chest"
    r"|barrel|bar|cage|bridge|brazier|orb|rune|barricade|lever|section|anchor|pylon|obelisk|totem|boat|wagon|cart)s?$"
)
_NEXT_CREATURE = re.compile(
    rf"(?:(?<=[.;)])|(?<=\),)|(?<=\) and)|(?<=\), and)) (?=[*_]{{0,3}}(?:(?:{COUNT}|[Aa]n?|[Tt]he) )?"
    r"[^.:;()|]{3,50}(?:\([x×]?\d{1,2}\))?[*_.: ]{0,5}[(—–:.-][*_ ]{0,3}(?:CR [\d/]{1,3}[,;] )?(?:AC|HP)\b[*: ]{1,5}\d)"
)
_IN_PROSE = re.compile(
    rf".*\b((?:{COUNT}|(?i:an?|the)) "
    rf"(?:(?!(?:of|in|by|with|and|are|is|the|an?) )[\w’'-]{{2,20}} ){{0,3}}[\w’'-]{{2,20}})$"
)
_ARTICLE = re.compile(r"(?i:an?|the) (?=[a-z])|an? ")
_TYPE = re.compile(rf"(?i:{SIZE}) (?:\w{{1,12}} ){{0,2}}{KIND}")
_BOOK_RULE = re.compile(r"Attack(?: Roll)?:|Saving Throw:|saving throw")
_NEAR = 8  # lines between an AC and its hit points
_LOOK_BACK = 14  # lines, for a title that is no heading
_LONGEST_TITLE = 70


class MarkedBlock(NamedTuple):
    named: Named
    lead: Lead
    title: Line  # the line that names it
    lines: list[Line]  # the rest of it
    ac: int  # which of them has the AC
    under: str  # the headings above it


class _Start(NamedTuple):
    first: int
    ac: int
    named: Named
    lead: Lead
    column: int = 0  # where the facts start in the words of an inline block


def find_marked(lines: list[Line], taken: Container[int]) -> Iterator[MarkedBlock]:
    """Yield the blocks among the lines. Those whose number is `taken` belong to another reader's blocks."""
    lines = [piece for line in lines for piece in _one_creature_each(line)]
    starts: list[_Start] = []
    headings: list[int] = []  # those that the line stands under
    unders: list[str] = []
    floor = -1
    for at, line in enumerate(lines):
        if line.number in taken:
            floor = at
        elif _is_anchor(lines, at, floor) and (start := _start(lines, at, floor, headings)):
            if starts and _restates(lines, starts[-1], start):
                starts[-1] = starts[-1]._replace(named=starts[-1].named if starts[-1].named.name else start.named)
                continue
            starts.append(start)
            unders.append(" ".join(lines[n].text for n in headings))
            floor = at
        if line.heading:
            headings = [*(n for n in headings if lines[n].heading < line.heading), at]
    for n, start in enumerate(starts, 1):
        limit = starts[n].first if n < len(starts) else len(lines)
        limit = next((at for at in range(start.ac + 1, limit) if lines[at].number in taken), limit)
        title, own = lines[start.first], lines[start.first : _end(lines, start, limit)]
        if start.lead == "inline":
            own[0] = replace(title, text=title.words[start.column :], heading=0)
        elif start.lead != "none":
            own = own[1:]
        ac = start.ac - start.first - (start.lead in ("heading", "title"))
        given = (fact.text for line in own if line.text.startswith("Name") and (fact := fact_in(line.text)))
        named = read_name(name) if start.lead in ("none", "heading") and (name := next(given, "")) else start.named
        yield MarkedBlock(named, start.lead, title, own, ac, unders[n - 1])


def _one_creature_each(line: Line) -> list[Line]:
    if line.text.count("AC") < 2:
        return [line]
    pieces = [""]
    for piece in _NEXT_CREATURE.split(line.text):
        if AC.search(plain_words(pieces[-1][-400:])):
            pieces.append(piece)
        else:
            pieces[-1] = f"{pieces[-1]} {piece}".lstrip()
    return [replace(line, text=piece) for piece in pieces]


def _is_anchor(lines: list[Line], at: int, floor: int) -> bool:
    line = lines[at]
    if not (("AC" in line.text or "r class" in line.text.lower()) and (ac := AC.search(words := line.words))):
        return False
    points = HP.search(words, max(0, ac.start() - 120), ac.end() + 160)
    first = min(ac.start(), points.start()) if points else ac.start()
    if _IN_SENTENCE.search(words[max(0, first - 12) : first]) or line.row or _is_in_entry(line, words[:first]):
        return False
    if points:
        return True
    fact = fact_in(line.text)
    if not (fact and fact.field == "header"):
        return False
    above = range(max(floor + 1, at - _NEAR), at)
    near = (lines[n] for n in (*range(at + 1, min(at + _NEAR, len(lines))), *above))
    return any((HP.search(other.words[:80]) and fact_in(other.text)) or _is_type(other) for other in near)


def _is_in_entry(line: Line, before: str) -> bool:
    """Return whether an AC stands within a book's entry, as a web's or a severed limb's does."""
    return bool(_BOOK_RULE.search(before)) or (line.text.startswith("***") and len(before) > _LONGEST_TITLE)


def _is_type(line: Line) -> bool:
    return len(line.text) < 120 and bool(SURELY_TYPE.match(line.words) or _TYPE.match(line.words))


def _start(lines: list[Line], ac: int, floor: int, headings: list[int]) -> _Start | None:
    line = lines[ac]
    if fact_in(line.text) or not (column := _facts_column(line.words)):
        return _start_above(lines, ac, floor, headings)
    if (attack := first_attack(line.words[:column])) is not None:  # "Wolf: bite +4 (2d4+2), AC 13"
        column = max(line.words.rfind(mark, 0, attack) + len(mark) for mark in (": ", "(", " — "))
    lead = line.words[:column]
    if _is_type(replace(line, text=lead)) or is_generic(lead.strip(" :.,(–—-")):
        lines[ac] = replace(line, text=line.words[column:]) if is_generic(lead.strip(" :.,(–—-")) else line
        return _start_above(lines, ac, floor, headings)
    named = _inline_name(line, lead)
    doubtful = _OBJECT.search(named.name) or next(name_doubts(named.name), "")
    if not named.name or (doubtful and not has_attack(line.words)):
        return None
    return _Start(ac, ac, named, "inline", column)


def _facts_column(words: str) -> int:
    """Return where the facts start: at the first of the labels that lead up to the AC or the hit points."""
    first = min(found.start() for pattern in (AC, HP) if (found := pattern.search(words)))
    labels = [label.start() for label in LABEL.finditer(words, max(0, first - 60), first + 1) if label.start() < first]
    valued = (at for at in labels if re.match(r"(?:CR|Init\w{0,6}|Speed):? ?[+\d½¼][^.()]{0,20}$", words[at:first]))
    return next(valued, first)


def _inline_name(line: Line, lead: str) -> Named:
    lead = lead.strip(" :.,;([–—|·•-")
    bolds = [title for bold in BOLD.finditer(line.text) if (title := plain_words(bold[1]).strip(" :.")) in lead]
    bolds = [title for title in bolds if title and not is_generic(title) and not LABEL.fullmatch(title)]
    last = lead.rpartition(". ")[2]
    before, _, after = lead.rpartition(bolds[-1]) if bolds else ("", "", "")
    aside = re.sub(r"\([^()]{0,80}\)?", "", after).strip(" :.,–—-")
    labels = aside and (read_name(aside).how_many or (":" in after and is_title(aside) and not _TYPE.match(aside)))
    if labels:  # "Patrol: 2 Guards (AC 16"
        return _inline_name(replace(line, text=""), aside)
    if bolds and len(aside.split()) > 2 and not (_TYPE.search(aside) or has_attack(line.words)):
        return Named("")  # a sentence about a thing
    if bolds:
        count = re.search(rf"\b{COUNT}(?: ?[x×])? $", before[-20:])
        asides = re.match(r"(?: ?[(\[][^()]{1,40}[)\]]?| [x×] ?\d{1,2})*", after)
        named = read_name(f"{count[0] if count else ''}{bolds[-1]}{asides[0] if asides else ''}")
        return named._replace(rest=named.rest or after[asides.end() if asides else 0 :].strip(" :.,;(–—-"))
    label, _, introduced = last.rpartition(": ")
    named = read_name(introduced if is_generic(label) or len(label) > 30 else last)
    if len(named.name.split()) <= 3 or (is_title(named.name.partition(" (")[0]) and len(named.name) < _LONGEST_TITLE):
        return read_name(_ARTICLE.sub("", introduced, 1)) if _ARTICLE.match(introduced) else named
    if prose := _IN_PROSE.match(last[-120:]):
        return read_name(re.sub(r"(?i)^an? ", "1 ", re.sub(r"(?i)^the ", "", prose[1])))
    opening = re.split(r"[,:(]| [-–—] ", last)[0]
    return read_name(opening) if is_title(opening) else Named("")


def _start_above(lines: list[Line], ac: int, floor: int, headings: list[int]) -> _Start:
    """Return the start of a block whose facts stand under its name."""
    top, adjoining = ac, True
    for at in range(ac - 1, max(floor, ac - _LOOK_BACK), -1):
        line, fact = lines[at], None if lines[at].heading else fact_in(lines[at].text)
        if line.heading and not (at and lines[at - 1].heading and _is_type(line) and "," in line.text):
            break
        if fact and fact.field == "name":
            headed = headings and headings[-1] == at - 1 > floor
            return _Start(at - 1 if headed else at, ac, read_name(fact.text), "heading" if headed else "title")
        if title := None if fact else _title(lines, at, adjoining=adjoining):
            return _Start(at, ac, read_name(title), "title")
        adjoining = adjoining and bool(fact or _is_type(line) or is_generic(line.words) or line.text[0] in "*_")
        top = at if adjoining and not _is_type(lines[top]) else top  # what is above a type line is another's
    for at in reversed(headings):
        words = lines[at].words
        if not (is_generic(words) or section_of(words) or (_is_type(lines[at]) and "," in words)):
            if at <= floor:
                break
            return _Start(at, ac, read_name(words), "heading")
    return _Start(top, ac, Named(""), "none")


def _title(lines: list[Line], at: int, *, adjoining: bool) -> str:
    """Return the name that a line gives to the facts under it, or "". `adjoining` is with only facts between."""
    line, below = lines[at], lines[at + 1]
    words = line.words
    if section_of(line.text) or is_generic(words) or has_attack(words) or line.row:
        return ""
    if _is_type(line) and not _is_type(below):
        return ""
    bold = BOLD.match(line.text)
    if bold and at and lines[at - 1].heading and re.search(r"\||\bXP\b", bold[1]):
        return ""  # a line of facts under the name, such as "Custom | CR 3 | 700 XP"
    rest = words.removeprefix(plain_words(bold[1])).strip(" :.") if bold else ""
    if bold and (not rest or re.match(rf"[(\[x×]|[-–—,|]? ?(?:{_TYPE.pattern}|CR )", rest)):
        return words if len(bold[1]) < _LONGEST_TITLE and (adjoining or not line.bullet) else ""
    parent = below.bullet and (below.indent > line.indent or not line.bullet) and not below.gap
    if bold and adjoining and (re.match("[-–—,]", rest) or (parent and line.bullet)) and not is_generic(bold[1]):
        return plain_words(bold[1])
    if line.bullet and below.indent <= line.indent:
        return ""  # an item of another list
    if not adjoining or len(words) > _LONGEST_TITLE or (line.text[0] in "*_" and not bold):
        return ""
    label, _, named = words.rstrip(":").rpartition(": ")
    after_heading = at and lines[at - 1].heading and not is_generic(lines[at - 1].words)
    if label:
        is_base = after_heading and re.search("(?i)stat|base", label) and is_bundled(named)
        return named if introduces(label) and not is_base else ""
    if after_heading and not (words.endswith(":") or read_name(words).how_many):
        return ""
    name = read_name(words).name.partition(" (")[0]
    wrapped = words[0].islower() and at and not (line.gap or ends_sentence(lines[at - 1].words))
    brief = not wrapped and (len(name.split()) <= 3 or (is_title(name) and not words.islower()))
    return words if brief and not ends_sentence(words) else ""


def _restates(lines: list[Line], before: _Start, start: _Start) -> bool:
    """Return whether a block only repeats the numbers of the one above, as a sheet's summary or an infobox does."""
    is_boxed = lines[start.ac].quoted and not lines[before.ac].quoted and start.ac - before.ac < _LOOK_BACK
    return (start.lead == "none" or (is_boxed and before.named.name in ("", start.named.name))) and _vitals(
        lines, before.ac
    ) == _vitals(lines, start.ac)


def _vitals(lines: list[Line], ac: int) -> list[str]:
    near = in_book_order(" ".join(line.words for line in (*lines[ac : ac + 4], *lines[max(0, ac - 3) : ac])))
    return (
        re.findall(r"(?i)\b(?:AC|class)\W{0,3}(\d+)", near)[:1] + re.findall(r"(?i)(?:HP|points)\W{0,3}(\d+)", near)[:1]
    )


def _end(lines: list[Line], start: _Start, limit: int) -> int:
    title, anchor = lines[start.first], lines[start.ac]
    depth, quoted = min(title.depth, anchor.depth) or anchor.depth, anchor.quoted and title.quoted
    level = title.heading or next((line.heading for line in lines[start.first : start.ac] if line.heading), 0)
    below = range(start.ac + 1, limit)
    actions = next((at for at in below if section_of(lines[at].text) == "action"), start.ac)
    acted = has_attack(anchor.text)
    for at in below:
        line = lines[at]
        if line.shallowest < depth and (acted or not section_of(line.text)):
            return at
        if quoted and not line.quoted:
            if not _goes_on(lines[at : at + 2], acted=acted):
                return at
            quoted = not (section_of(line.text) or opens_with_attack(line.words)) and not line.heading
        if line.heading and not section_of(line.text):
            under_section = lines[actions].heading and line.heading > lines[actions].heading
            is_header = is_generic(line.words) or is_fact_as_heading(line) or (line.quoted and not title.quoted)
            part = line.heading > level > 0 or (at < actions and is_header)
            if not (part or (under_section and at > actions)):
                return at
        elif start.lead != "heading" and at > actions and _ends_note(lines, at, start, sectioned=actions > start.ac):
            return at
        acted = acted or has_attack(line.text)
    return limit


def _goes_on(lines: list[Line], *, acted: bool) -> bool:
    """Return whether a block goes on past the end of its quote: with its actions, or after one stray line."""
    if not acted and (section_of(lines[0].text) or opens_with_attack(lines[0].words)):
        return True
    return any(line.quoted and (section_of(line.text) or line.text.startswith("***")) for line in lines[1:])


def _ends_note(lines: list[Line], at: int, start: _Start, *, sectioned: bool) -> bool:
    """Return whether a block with no heading of its own ends before this line."""
    line, title = lines[at], lines[start.first]
    if section_of(line.text) or fact_in(line.text):
        return start.lead == "inline" and line.gap and not section_of(line.text) and not line.bullet
    if title.bullet and start.lead != "none" and line.indent <= title.indent and line.bullet:
        return start.lead != "inline" or not opens_with_attack(line.words)
    if not line.gap or opens_with_attack(line.words) or line.text.startswith(("***", "**_", "_**")):
        return False
    if line.ruled or (title.quoted and line.quoted and start.lead != "inline"):
        return line.ruled and not title.quoted
    before, listed = lines[at - 1], SPELL_LIST.match(line.words)
    if line.bullet:
        return False
    name, stop, _ = line.words.partition(". ")
    is_entry = BOLD.match(line.text) or (stop and is_title(name.partition(" (")[0]))
    book = sectioned or any(map(_is_type, lines[start.first : start.ac]))
    return not (line.row or section_of(before.text) or (book and is_entry) or listed)
