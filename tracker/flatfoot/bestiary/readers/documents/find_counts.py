"""Finds who is counted under each heading: "five goblins and one bugbear". It knows no creature's name."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from flatfoot.bestiary.readers.common.found_creatures import CountedRoom, Mention
from flatfoot.bestiary.readers.documents.block_names import AMOUNT, COUNT, ROSTER, is_generic
from flatfoot.bestiary.readers.documents.document_lines import ROW_HEADING, Line, plain_words
from flatfoot.bestiary.text.prose import is_title, titled

_WORD = r"[^\W\d_][\w’'-]{0,24}"
_MARKED = r"\*\*[^*]{2,60}\*\*(?!\*)|__[^_]{2,60}__|\[\[[^\[\]]{2,120}\]\]|\[[^\[\]]{2,64}\]\([^()]{0,300}\)"
_MENTION = re.compile(
    rf"(?<![\w.,/+#$–-])(?P<count>{COUNT}|[Aa]n?)"
    rf"(?: ?[x×] ?(?:[A-Za-z]{{3,12}},? ){{0,3}}| (?:[a-z]{{3,12}},? ){{0,2}})(?P<marked>{_MARKED})"
    rf"|(?P<alone>{_MARKED})"
    rf"|(?<![\w.,/+#$–-])(?P<number>{COUNT}|[Aa]n?)(?: ?[x×] ?| )(?=(?P<words>{_WORD}(?: {_WORD}){{0,4}}))"
)
_COUNT_FIRST = re.compile(rf"({COUNT})(?: ?[x×] ?| )(?=\D)")
_COUNT_AFTER = re.compile(rf" ?\([x×]? ?({AMOUNT})\)| [x×] ?(\d{{1,3}})\b")
_NAME_THEN_COUNT = re.compile(rf"(?:^|(?<=[,:;*] ))({_WORD}(?: {_WORD}){{0,3}})(?:{_COUNT_AFTER.pattern})")
_JOINED = re.compile(r"(?:,|\band|\bwith|\bplus|\+|\bled by|\baccompanied by) $")
_ITEM = re.compile(r"[*_]{0,2}[\w ]{1,20}[*_:.]{1,5} ")
_ROSTER = re.compile(rf"(?i)[*_]{{0,2}}(?:{ROSTER})[*_]{{0,2}}[:.][*_]{{0,2}}")
_ASIDE = re.compile(r" ?\([^()]{0,200}\)")
_NOBODY = re.compile(r"(?i)none|n/a|nil|varies|various|tbd|optional|yes|no|easy|medium|hard|deadly")
_MEASURED = re.compile(r"(?i)(?:DC|AC|CR|level|room|area|page|round|phase|wave|tier|day|chapter|takes?|deals?) $")
_POINTS = re.compile(r"[^.(]{0,40}\((?:hp|HP):? ?((?:\d{1,3}, ?){1,40}\d{1,3})\)")
_KEYED = re.compile(
    r"(?:\*\*)?((?:(?:Room|Area) )?[A-Z]?\d{1,3}[a-zA-Z]?[.):] "
    r"(?:[A-Z][^*.:]{2,40}(?<! )(?=[.:]?\*\*|$)|[A-Z][A-Z'’ ,/-]{3,40}(?=:))|[A-Z]\. [A-Z][A-Z'’ ,/-]{3,40}$)"
)
_BARE_KEY = re.compile(r"\*\*(\d{1,4}(?:\.\d\d)?[a-z]?)\.?\*\*\.? (?=[*_]{0,2}[A-Z])")  # of a room or a hex
_NUMBERED = re.compile(r"(\d{1,3})\. ")
_ROOM_LIST = re.compile(r"(?i)(?:\w{1,12} )?(?:rooms|areas|locations|key)")
_LISTED_ROOM = re.compile(r"(\d{1,3}\. \*\*[A-Z][^*]{2,40}\*\*)")
_FIGHT = re.compile(
    r"(?i)[A-Z]?\d{1,3}[a-z]?[.:)] |(?:room|area|scene|zone)\b|.*\b(?:encounter|fight|battle|combat|ambush)\b"
)
_CHAPTER = re.compile(r"(?i)(?:chapter|part|level|act|episode|session|deck|floor)\b")
_DIE = re.compile(r"(?i)\W{0,4}(?:\d?d(?:\d{1,3}|%)|roll)\b")
_TREASURE = re.compile(r"(?i)[*_]{0,3}(?:treasure|loot|rewards?)[*_.:]{0,5}(?:$|(?<=[*.:]) )")
_NO_ROOM = re.compile(r"(?i)\b(?:random|wandering|loot table|equipment)\b|^(?:treasure|loot|rewards?)$")
_NO_CREATURE = re.compile(r"\W{0,4}(?:\(\w{3,14}\) )?(?:check|sav(?:e|ing)|roll|spell|skill|damage)")
_COUNT_CELL = re.compile(rf"[x×]?({AMOUNT})")
_COUNT_TITLE = re.compile(r"(?i)\| ?(?:#|no\.?|qty\.?|quantity|count|number) ?\|")


class _Room(NamedTuple):
    title: Line | None
    name: str
    folder: str
    lines: list[Line]


def find_rooms(
    lines: list[Line], in_blocks: Container[int], stated: Sequence[Mention], file_name: str
) -> Iterator[CountedRoom]:
    """Yield each room that counts something. `stated` are the counts of its stat blocks, in order of line."""
    rooms = list(_rooms(lines, in_blocks, file_name))
    waiting = list(reversed(stated))
    for n, room in enumerate(rooms, 1):
        following = rooms[n].title if n < len(rooms) else None
        mentions = []
        while waiting and (not following or waiting[-1].line < following.number):
            mentions.append(waiting.pop())
        if not _NO_ROOM.search(room.name):
            mentions += _mentions(room.lines)
        if mentions:
            numbers = [line.number for line in (room.title, *room.lines) if line] + [one.line for one in mentions]
            notes = "\n".join(line.words for line in room.lines)
            is_keyed = _FIGHT.match(room.name) or (room.title and room.title.cell)
            fight = bool(room.title and room.title.number not in in_blocks and is_keyed)
            yield CountedRoom(room.name, room.folder, notes, mentions, range(min(numbers), max(numbers) + 1), fight)


def _rooms(lines: list[Line], in_blocks: Container[int], file_name: str) -> Iterator[_Room]:
    """Yield the text under each heading. "Tactics", or any part that several rooms have, stays in its room."""
    above: list[tuple[int, str]] = []
    room = around = _Room(None, file_name, "", [])
    titles = Counter(line.text for line in lines if line.heading)
    for line in lines:
        if line.number in in_blocks:
            if line.heading and above and line.heading <= above[-1][0]:  # a creature's own heading ends the room
                yield room
                above = [(level, title) for level, title in above if level < line.heading]
                room = _Room(line, above[-1][1] if above else line.words, above[0][1] if above[1:] else file_name, [])
            continue
        keyed = None if line.heading or line.row or line.indent > 1 else _keyed(line, around)
        is_part = 0 < line.heading < ROW_HEADING and room.title and (is_generic(line.words) or titles[line.text] > 1)
        if not (keyed or (line.heading and not (is_part and above and line.heading > above[-1][0]))):
            is_after_table = room.title and room.title.cell and not line.cell
            (around if is_after_table else room).lines.append(line)
            continue
        yield room
        level, name = line.heading or ROW_HEADING, plain_words(keyed[1]).rstrip(":.") if keyed else line.words
        name = f"Area {name}" if keyed and " " not in name else name
        name = titled(name) if name.split(" ", 1)[-1].isupper() else name
        above = [(higher, title) for higher, title in above if higher < level]
        chapters = [title for _, title in above if _CHAPTER.match(title)]
        folder = chapters[-1] if chapters else above[0][1] if above else file_name
        room = _Room(line, name, folder, [line] if keyed and keyed.end() < len(line.text) - 3 else [])
        around = around if level == ROW_HEADING else room
        above.append((level, name))
    yield room


def _keyed(line: Line, around: _Room) -> re.Match[str] | None:
    """Return the key that opens a room with no heading. A numbered list within a room, as of tactics, has none."""
    if keyed := _KEYED.match(line.text):
        return keyed
    if _FIGHT.match(around.name):
        return None
    numbered = _NUMBERED.match(line.text) if _ROOM_LIST.fullmatch(around.name) else None
    return _LISTED_ROOM.match(line.text) or _BARE_KEY.match(line.text) or numbered


def _mentions(lines: list[Line]) -> Iterator[Mention]:
    header, listing, treasure = "", False, False
    for line, below in zip_longest(lines, lines[1:]):
        if line.heading or _ROSTER.match(line.text):
            treasure = bool(_TREASURE.match(line.text))
        if treasure or _TREASURE.match(line.text):
            continue
        header = (header if header and not line.gap else line.text) if line.row else ""
        if line.row:
            yield from _in_row(line, header)
            continue
        roster = bool(_ROSTER.match(line.text)) or (line.heading > 0 and bool(_ROSTER.match(f"{line.words}:")))
        listing = roster or (listing and line.bullet)
        yield from _in_text(line, _wrapped(line, below), listed=listing)
        if listing and not line.heading:
            yield from _uncounted_items(line)


def _wrapped(line: Line, below: Line | None) -> str:
    """Return the start of the line below, if a name may run on into it."""
    if not below or below.gap or below.bullet or below.heading or line.heading:
        return ""
    is_open = line.text[-1].isalpha() or (line.text[-1].isdecimal() and below.text[0].islower())
    return f" {below.text[:60]}" if is_open and below.text[0].isalpha() else ""


def _uncounted_items(line: Line) -> Iterator[Mention]:
    """Yield the names that a roster lists with neither a count nor markup, as in "Enemies: Morden Vex, 2 cultists"."""
    text = line.text[label.end() :] if (label := _ROSTER.match(line.text)) else line.text
    for item in re.split(r"[,;] (?:and )?| and ", re.sub(_MARKED, "*", text)):
        name = _ASIDE.sub("", item).strip(" .")
        is_name = is_title(name) and not re.search(r"[*:\d]", name) and not _NOBODY.fullmatch(name)
        if is_name and not (_COUNT_FIRST.match(name) or _COUNT_AFTER.search(item) or name.startswith(("A ", "An "))):
            yield Mention(name, "", line.number, "item")


def _in_row(line: Line, header: str) -> Iterator[Mention]:
    """Yield the count in a row of a table that has a column of them. A table to roll on prepares nothing."""
    if _DIE.match(header) or line.text == header or not (title := _COUNT_TITLE.search(header)):
        return
    cells = [plain_words(cell) for cell in line.text.split("|")]
    at = header.count("|", 0, title.start() + 1)
    count = _COUNT_CELL.fullmatch(cells[at]) if at < len(cells) else None
    if count and (name := next((cell for cell in cells if cell[:1].isalpha()), "")):
        yield Mention(name, count[1], line.number, "marked")


def _in_text(line: Line, wrapped: str, *, listed: bool) -> Iterator[Mention]:
    """Yield the counts that start in the line. A name may run on into what is `wrapped` onto the next."""
    text, counted_before = line.text + wrapped, False
    for found in _MENTION.finditer(text):
        if found.start() >= len(line.text):
            break
        count = found["count"] or found["number"] or ""
        if count and _MEASURED.search(text, max(0, found.start() - 9), found.start()):
            continue
        points = _POINTS.match(text, found.end()) if "(h" in text or "(H" in text else None
        hit_points = tuple(map(int, points[1].split(","))) if points else ()
        if found["words"]:
            # "A guard" is anybody, unless it is listed with others who are counted.
            joined = counted_before and _JOINED.search(text, max(0, found.start() - 16), found.start())
            item = listed and (joined or not found.start() or _ITEM.fullmatch(text, 0, found.start()))
            if count.lower() not in ("a", "an", "one") or joined or item:
                counted_before = True
                yield Mention(found["words"], count, line.number, "listed" if item else "prose", hit_points)
            continue
        if (marked := found["marked"] or found["alone"]).startswith("**_") or _NO_CREATURE.match(text, found.end()):
            continue  # a magic item, an entry's name or a check
        name = plain_words(marked)
        if inside := _COUNT_FIRST.match(name):
            if inside[1].isalpha() and (name.endswith(":") or text.startswith(":", found.end())):
                continue  # a label, such as "Five senses:"
            name, count = name[inside.end() :], inside[1]
        if after := _COUNT_AFTER.search(name) or _COUNT_AFTER.match(text, found.end()):
            name, count = name.removesuffix(after[0]), after[1] or after[2]
        if count or not (name.endswith((":", ".")) or text.startswith(":", found.end())):
            counted_before, is_item = counted_before or bool(count), not count and _ROSTER.match(text)
            yield Mention(name.strip(" .,:;"), count, line.number, "item" if is_item else "marked", hit_points)
    if (line.bullet or listed) and ("(" in text or "x" in text or "×" in text):
        for found in _NAME_THEN_COUNT.finditer(line.text):
            yield Mention(found[1], found[2] or found[3], line.number, "listed" if listed else "prose")
