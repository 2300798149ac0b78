"""Reads a document: cuts it into blocks, gives each to its reader, and accounts for the game numbers that are left."""

import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from flatfoot.bestiary.building import UNNAMED, Passage
from flatfoot.bestiary.checks.check_name import name_guessed
from flatfoot.bestiary.entries.shorthand import has_attack, spelled_out
from flatfoot.bestiary.parse5e.block_header import KIND
from flatfoot.bestiary.parse5e.find_blocks import find_statblocks
from flatfoot.bestiary.parse_bx.builder_bx import StatLine
from flatfoot.bestiary.parse_bx.find_statlines import find_statlines
from flatfoot.bestiary.readers.common.found_creatures import (
    CountedRoom,
    CreatureDraft,
    Fence,
    FoundInFile,
    Leftover,
    Mention,
    draft_of,
    failed_draft,
)
from flatfoot.bestiary.readers.documents.block_names import read_name, singular
from flatfoot.bestiary.readers.documents.document_lines import BOLD, Line, cut, plain_words
from flatfoot.bestiary.readers.documents.document_tables import CreatureTable, read_tables
from flatfoot.bestiary.readers.documents.fact_labels import AC, HP, section_of
from flatfoot.bestiary.readers.documents.find_asides import find_asides
from flatfoot.bestiary.readers.documents.find_counts import find_rooms
from flatfoot.bestiary.readers.documents.find_marked import find_marked
from flatfoot.bestiary.readers.documents.read_marked import read_marked
from flatfoot.bestiary.readers.tables import table_rows
from flatfoot.bestiary.text.prose import folded
from flatfoot.rules.refusal import Refusal

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---", re.DOTALL)
_MAYBE_OLD_SCHOOL = re.compile(r"H[Dd]|Hit Dice|HIT DICE|#A[Tt]|THAC|ML|Morale|CL/XP")
_OLD_SCHOOL = re.compile(r"(?i:thac[0o])|#A[Tt]|\bM[Ll]\b|Morale:? ?\d|CL/XP|\d ?\[\d|\b(?:Sv|SV|Save As|No\. of Att)")
_FIFTH = re.compile(r"\b(?:Challenge(?! Level)|CR\b|Proficiency|Initiative|(?i:passive perception)|DC ?\d)")
_COUNTED_HIT_DICE = re.compile(r"\S{1,4}?(?<!d)(?<!d\d)(?:$|[ *+(,-])")
_OTHER_GAMES = {
    "Shadowdark": re.compile(r"\bS [-+]\d,? D [-+]\d,? C [-+]\d"),
    "Pathfinder or 3.5": re.compile(r"(?i:flat-footed) \d|\bFort:? [-+]\d{1,2}[,;] Ref"),
    "Dungeon Crawl Classics": re.compile(r"\bAct \dd\d\d"),
}
_PLAIN_AC = re.compile(r"(?<!\*)(?:AC|Armou?r Class|ARMOU?R CLASS):? ?(?:\d|$)")
_AROUND_A_SIGN = 40  # lines
_NUMBERS = re.compile(r"AC|HP|[Hh]p|HD|[Hh]it|lass|\+")
_HIT_DICE = re.compile(r"\bHD:? ?\d")
_EACH_ONES = re.compile(r"\b(?:HP|hp):? ((?:\d{1,3}(?:, and|,| and) ){1,40}\d{1,3})(?:$|[.;)]|, [A-Za-z])")
_POINTS = re.compile(r"(?<![\dd(+-])\d{1,3}(?![\dd+-])")


def read_document(text: str, file_name: str) -> FoundInFile:
    """Return all that the text holds. It may be nothing."""
    return _Document(text, file_name).found()


class _Document:
    """Each reader in turn takes the lines that are its own. The strictest formats go first."""

    def __init__(self, text: str, file_name: str) -> None:
        self._file_name = file_name
        self._folder = "" if file_name == UNNAMED else file_name
        self._braced = "{{" in text
        self._formats: list[str] = []
        self._drafts: list[CreatureDraft] = []
        self._fenced: set[CreatureDraft] = set()
        self._counts: list[Mention] = []
        self._rooms: list[CountedRoom] = []
        self._notes: list[str] = []
        self._taken: set[int] = set()
        self._shared: set[int] = set()  # lines of a room's text that have a stat block within them
        lines, fences = cut(text)
        if front := _FRONT_MATTER.match(text):
            fences.insert(0, Fence("front matter", front[1], range(front[0].count("\n") + 1)))
        self._lines, tables = read_tables(lines)
        self._read_fences(fences)
        for table in tables:
            self._read_table(table)
        if _MAYBE_OLD_SCHOOL.search(text):
            self._read_asides()
            self._read_old_school()
        self._read_pasted()
        self._read_marked()
        self._drop_summaries()

    def found(self) -> FoundInFile:
        counts = sorted(self._counts, key=lambda mention: mention.line)
        rooms = [*self._rooms, *find_rooms(self._lines, self._taken - self._shared, counts, self._folder)]
        return FoundInFile(
            ", ".join(dict.fromkeys(self._formats)) or "Adventure text",
            sorted(self._drafts, key=lambda draft: draft.lines.start),
            notes=list(dict.fromkeys(self._notes)),
            rooms=sorted(rooms, key=lambda room: room.lines.start),
            leftovers=list(self._leftovers()),
            document=True,
        )

    def _free(self) -> list[Line]:
        return [line for line in self._lines if line.number not in self._taken]

    def _add(
        self, title: str, draft: CreatureDraft, lines: range, count: str = "", points: tuple[int, ...] = ()
    ) -> None:
        self._formats.append(title)
        self._drafts.append(draft := replace(draft, lines=lines))
        self._taken.update(lines)
        self._counts.append(Mention(draft.name, count, lines.start, "block", points, draft))

    def _read_fences(self, fences: list[Fence]) -> None:
        if not any(
            fence.kind != "front matter" or re.search(r"(?m)^\s*(?:statblock|ac):", fence.text) for fence in fences
        ):
            self._taken.update(number for fence in fences for number in fence.lines)
            return
        from flatfoot.bestiary.readers import obsidian

        creatures = obsidian.creature_fences([fence for fence in fences if not fence.kind.startswith("encounter")])
        drafts = obsidian.read([fence.text for fence in creatures], self._file_name).drafts
        for fence, draft in zip(creatures, drafts, strict=True):
            self._add("Encounter+" if fence.kind == "monster" else "Fantasy Statblocks", draft, fence.lines)
            self._fenced.add(self._drafts[-1])
        for fence in fences:
            self._taken.update(fence.lines)
            if fence.kind.startswith("encounter"):
                self._formats.append("Initiative Tracker")
                try:
                    listed = list(obsidian.encounters(fence.text, fence.lines.start))
                except Refusal as refusal:
                    listed = []
                    self._drafts.append(replace(failed_draft("An encounter", str(refusal)), lines=fence.lines))
                for name, mentions in listed:
                    if name:
                        self._rooms.append(CountedRoom(name, self._folder, "", mentions, fence.lines))
                    else:
                        self._counts += mentions

    def _read_table(self, table: CreatureTable) -> None:
        names = [
            read_name(row[table_rows.name_column(table.rows[0])]) if len(row) == len(table.rows[0]) else None
            for row in table.rows
        ]
        for row, number, count, named in list(zip(table.rows, table.lines, table.counts, names, strict=True))[1:]:
            if named and named.how_many:
                row[table_rows.name_column(table.rows[0])] = named.name
            if any(cell.strip("-: ") for cell in row[1:]) and row != table.rows[0]:
                found = table_rows.read_tables([[table.rows[0], row]])
                self._notes += found.notes
                self._add(
                    "Table", found.drafts[0], range(number, number + 1), count or (named.how_many if named else "")
                )

    def _read_asides(self) -> None:
        for aside in list(find_asides(self._free())):
            statline = next(find_statlines(f"{aside.name} ({aside.facts})"), None)
            if statline and _is_old_school(statline, aside.facts):
                doubts = [name_guessed(statline.name)] if aside.is_far else []
                statline = replace(statline, count=aside.how_many, unread=[*doubts, *statline.unread])
                self._shared.update(_span(aside.lines))
                self._add_statline(statline, aside.lines)

    def _add_statline(self, statline: StatLine, own: list[Line]) -> None:
        points = tuple(map(int, _POINTS.findall(str(statline.hp or ""))))
        count = statline.count or (str(len(points)) if len(points) > 1 else "")
        self._add("B/X stat line", draft_of(statline), _span(own), count, points if len(points) > 1 else ())

    def _read_old_school(self) -> None:
        lines = self._free()
        signs = (at for at, line in enumerate(lines) if _MAYBE_OLD_SCHOOL.search(line.text))
        near = {n for at in signs for n in range(at - _AROUND_A_SIGN, at + _AROUND_A_SIGN)}
        lines = [line for at, line in enumerate(lines) if at in near]
        texts = map(_as_stat_line, lines)
        for statline in find_statlines("\n".join(texts)):
            own = lines[statline.where.start : statline.where.stop]
            if not _is_old_school(statline, " ".join(line.words for line in own)):
                continue
            if len(own) == 1:
                self._shared.add(own[0].number)
            self._add_statline(statline, own)

    def _read_pasted(self) -> None:
        """Read the book's stat blocks that have lost their markup, as in a paste from a PDF."""
        for run in _runs(self._free()):
            if not any(_PLAIN_AC.search(line.text) for line in run):
                continue
            texts = [
                f"{chr(10) if line.gap else ''}{' ' * line.indent}{'- ' if line.bullet else ''}{_unmarked(line)}"
                for line in run
            ]
            numbers = [at for at, line in enumerate(run) for _ in range(1 + line.gap)]
            for printed in find_statblocks("\n".join(texts)):
                own = run[numbers[printed.where.start] : numbers[printed.where.stop - 1] + 1]
                marked = (
                    own[0].heading
                    or (run[0].heading and printed.name == UNNAMED)
                    or any(BOLD.match(line.text) for line in own[:6])
                )
                if (
                    (printed.size or re.match(KIND, printed.kind) or len(printed.scores) > 1)
                    and not marked
                    and not self._refused(own)
                ):
                    entries = [
                        one
                        for passage in printed.passages
                        if isinstance(passage, Passage)
                        for one in spelled_out(passage)
                    ]
                    self._add("5e stat block", draft_of(replace(printed, passages=entries)), _span(own))

    def _read_marked(self) -> None:
        blocks = list(find_marked(self._lines, frozenset(self._taken)))
        for block in blocks:
            own = [block.title, *block.lines]
            if not self._refused(own, block.named.name):
                read = partial(read_marked, block, self._file_name, alone=len(blocks) == 1)
                book = block.lead == "heading" and any(section_of(line.text) for line in own if line.heading)
                if block.lead == "inline":
                    self._shared.add(block.title.number)
                title = (
                    "Notes" if not book else "Homebrewery" if block.title.quoted or self._braced else "5e stat block"
                )
                draft = CreatureDraft(block.named.name or self._file_name, read)
                listed = next(filter(None, (_EACH_ONES.search(line.words) for line in own[: block.ac + 3])), None)
                points = tuple(map(int, _POINTS.findall(listed[1]))) if listed else ()
                self._add(title, draft, _span(own), block.named.how_many or str(len(points) or ""), points)

    def _drop_summaries(self) -> None:
        """Take a creature once where a table or a line sums up its stat block, or a fence has it again as data."""
        namesakes: dict[str, list[CreatureDraft]] = {}
        for draft in self._drafts:
            namesakes.setdefault(folded(singular(draft.name.partition(" (")[0])), []).append(draft)
        fuller: dict[CreatureDraft, CreatureDraft] = {}
        for drafts in (drafts for drafts in namesakes.values() if len(drafts) > 1):
            longest = max(drafts, key=lambda draft: len(draft.lines))
            brief = [draft for draft in drafts if len(draft.lines) <= 2 < len(longest.lines)]
            if fenced := next((draft for draft in drafts if draft in self._fenced and _vitals(draft)), None):
                longest, brief = fenced, [draft for draft in drafts if draft not in self._fenced]
            if brief and (numbers := _vitals(longest)):
                fuller |= {draft: longest for draft in brief if _vitals(draft) == numbers}
        self._drafts = [draft for draft in self._drafts if draft not in fuller]
        self._counts = [replace(one, draft=fuller[one.draft]) if one.draft in fuller else one for one in self._counts]

    def _refused(self, lines: list[Line], name: str = "") -> bool:
        """Return whether the block is of a game that is not read, and list it as a failure if so."""
        text = plain_words(" ".join(line.text for line in lines[:12] if "+" in line.text or "footed" in line.text))
        game = next((game for game, sign in _OTHER_GAMES.items() if sign.search(text)), None)
        if game:
            cause = (
                f"It is a stat block for {game}, which is not read. Write it as a note: “AC 13, HP 17. Bite +4, 1d6”."
            )
            self._add(game, failed_draft(name or lines[0].words, cause), _span(lines))
        return bool(game)

    def _leftovers(self) -> Iterator[Leftover]:
        for line in self._free():
            if _NUMBERS.search(line.text) and _has_game_numbers(line.words):
                yield Leftover(line.number, line.words)


def _has_game_numbers(words: str) -> bool:
    points = HP.search(words)
    stated = points and (words[points.start()].isalpha() or words[: points.start()].rstrip()[-1:] in ".:;,(")
    return bool(AC.search(words) or _HIT_DICE.search(words) or has_attack(words) or stated)


def _vitals(draft: CreatureDraft) -> list[str]:
    try:
        fields = draft.read()
    except Refusal:
        return []
    return [number for value in (fields.ac, fields.hp) for number in re.findall(r"\d+", str(value))[:1]]


def _is_old_school(line: StatLine, text: str) -> bool:
    """Return whether a block with an AC and hit dice is of the older games, by its own words alone."""
    if any(sign.search(text) for sign in _OTHER_GAMES.values()):
        return False
    if _OLD_SCHOOL.search(line.original):
        return True
    return not _FIFTH.search(text) and bool(
        _COUNTED_HIT_DICE.match(str(line.hd or "")) or (line.level and line.attacks and "to hit" not in text)
    )


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield the lines from one heading to the next. "Actions" and its like start no run."""
    count = 0

    def run_number(line: Line) -> int:
        nonlocal count
        count += bool(line.heading and not section_of(line.text))
        return count

    return (list(run) for _, run in groupby(lines, run_number))


def _as_stat_line(line: Line) -> str:
    leader = f"{'#' * line.heading} " if line.heading else "* " if line.bullet else ""
    return leader + html.unescape(line.text.replace("**_", "**").replace("_**", "**"))


def _unmarked(line: Line) -> str:
    return line.words if "*" in line.text or "](" in line.text or line.row or "_" in line.text else line.text


def _span(lines: list[Line]) -> range:
    return range(lines[0].number, lines[-1].number + 1)
