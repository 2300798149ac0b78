"""Reads the monsters, spells and conditions of the two System Reference Documents from the text of their pages."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from flatfoot.bestiary.parse5e.block_body import as_paragraphs
from flatfoot.bestiary.spells import Spell
from flatfoot.bestiary.text.prose import ends_sentence, is_title, tidy, titled, unwrapped
from flatfoot.bestiary.text.rules_text import CONDITIONS


class SrdLayout(NamedTuple):
    """Where one SRD has its monsters, spells and conditions, and the quirks of its pages."""

    folder: str
    monsters: tuple[range, ...]
    spells: range
    conditions: range
    tag: str = ""  # follows the name of a condition in its heading
    swapped: tuple[tuple[str, str], ...] = ()  # a column that comes last on its page, and the line it belongs before


LAYOUTS = {
    "srd51": SrdLayout("srd-5.1", (range(261, 358), range(366, 404)), range(114, 195), range(358, 360)),
    "srd52": SrdLayout(
        "srd-5.2.1",
        (range(258, 365),),
        range(107, 176),
        range(177, 192),
        " [Condition]",
        (("Animated Object", "or make attacks"), ("Otherworldly Steed", "face a choice")),
    ),
}

_WORD_GAP = "\t\r \u00a0"
_TRUE_HYPHEN = re.compile("(-\u00ad\u2010\u2011?) *\n")  # 5.1 breaks a word only where it has a hyphen of its own
_HEADER = re.compile(r"\d{1,3}|System Reference Document [\d.]+(?: \d+)?")
_ESSAY = re.compile(
    r"^(?:Half-Dragon Template|Appendix MM-).*?(?=^[^\n]+\n(?:Tiny|Small|Medium|Large) \w+[ ,])", re.M | re.S
)
_NO_FULL_STOP = re.compile(r"(?<=hours)(?=\n ?Phantasms \()")  # which would run two of the cloaker's entries together
_SCHOOL = "abjuration|conjuration|divination|enchantment|evocation|illusion|necromancy|transmutation"
_SPELL_TYPE = re.compile(rf"(?:(\d)\w\w-level|Level (\d)) ({_SCHOOL})|({_SCHOOL}) cantrip", re.IGNORECASE)
_SUMMONED = re.compile(
    r"(?:AC|HP|Speed|CR) [\dN]|(?:Immunities|Resistances|Senses|Languages) [A-Z]|(?:Traits|(?:Bonus )?Actions)$"
)
_SUMMONED_TYPE = re.compile(r"(?:Large|Huge)\b.*, (?:Unaligned|Neutral)$")
_AFTER_TABLE = re.compile(r"[ ¶]|(?:The|On a|Using|If you) [a-z]")
_BROKEN_HEADS = ("Similar", "Area", "Off", "Target", "On")  # of the columns in teleport's table
_SPELL_LABEL = re.compile(r"(Casting Time|Range|Components?|Duration): ?")


def page_lines(package: Path, layout: SrdLayout, pages: Iterable[int]) -> list[str]:
    """Return tidy lines without the page headers. An indented one keeps one leading space."""
    folder = package / "adapters" / layout.folder / "sources" / "text"
    texts = ((folder / f"page-{page:03}.txt").read_bytes().decode() for page in pages)
    return [line for text in texts for line in _in_order(_lines(text), layout)]


def _lines(page: str) -> list[str]:
    lines: list[str] = []
    for n, raw in enumerate(_TRUE_HYPHEN.sub(r"\1", page).split("\n")):
        spaced = _respaced(raw)
        line = tidy(spaced)
        if len(line) == 1 and line.islower() and lines:
            lines[-1] += line
        elif line and not (n < 2 and _HEADER.fullmatch(line)):
            lines.append(f" {line}" if spaced.startswith(" ") else line)
    return lines


def _in_order(lines: list[str], layout: SrdLayout) -> list[str]:
    for column, sequel in layout.swapped:
        place = next((n for n, line in enumerate(lines) if line.startswith(sequel)), None)
        if column in lines and place is not None:
            start = lines.index(column)
            return lines[:place] + lines[start:] + lines[place:start]
    return lines


def _respaced(line: str) -> str:
    """Return the line with its true spaces.

    In 5.1 a true gap between words is four characters, and the plain spaces on such a line are noise.
    """
    if _WORD_GAP not in line:
        return line
    joined = " ".join(word.replace(" ", "") for word in line.split(_WORD_GAP))
    return re.sub(r"(?<=[),:•])(?=[A-Za-z])|(?<=\d\.)(?=[A-Z])|(?<=Duration:)(?=\d)", " ", joined)


def monster_text(package: Path, layout: SrdLayout) -> str:
    pages = (page for run in layout.monsters for page in run)
    return _NO_FULL_STOP.sub(".", _ESSAY.sub("", "\n".join(page_lines(package, layout, pages))))


def read_spells(package: Path, layout: SrdLayout) -> Iterator[Spell]:
    lines = page_lines(package, layout, layout.spells)
    starts = [
        n - 1
        for n, line in enumerate(lines)
        if _SPELL_TYPE.match(line.strip()) and any("Casting Time" in near for near in lines[n + 1 : n + 4])
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield _spell(lines[start:end])


def _spell(lines: list[str]) -> Spell:
    last = next(n for n, line in enumerate(lines) if line.strip().startswith("Duration"))
    last += lines[last + 1].strip()[0].islower()
    kind, *fields = _SPELL_LABEL.split(unwrapped(line.strip() for line in lines[1 : last + 1]))
    found = _SPELL_TYPE.match(kind)
    assert found
    labels = ("Components" if label == "Component" else label for label in fields[::2])
    header = dict(zip(labels, map(str.strip, fields[1::2]), strict=True))
    if "(ritual)" in kind:
        header["Casting Time"] += " or ritual"
    level, school = int(found[1] or found[2] or 0), (found[3] or found[4]).lower()
    return Spell(
        titled(lines[0]),
        level,
        school,
        header,
        re.sub(r"\s?¶+", "\n", as_paragraphs([*_in_rows([*_set_apart(lines[last + 1 :])])])),
    )


def _set_apart(lines: list[str]) -> Iterator[str]:
    """Put a paragraph sign before each line of a summoned creature's header, so that it stays a line of its own."""
    for before, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        scores = re.match(r"(?i:str|int) \d", line)
        if line != "MOD SAVE MOD SAVE MOD SAVE":
            typed = _SUMMONED_TYPE.match(line) or _SUMMONED_TYPE.match(following)
            apart = scores or typed or _SUMMONED.match(line) or before in ("Traits", "Actions", "Bonus Actions")
            shown = line.title() if scores else line
            yield f"¶{shown}" if apart else shown


def _in_rows(lines: list[str]) -> Iterator[str]:
    """Put a paragraph sign before each row of a table. A table runs from a title after a sentence to a paragraph."""
    in_table = in_prose = False
    for before, line in zip(["", *lines], lines, strict=False):
        if in_table and _AFTER_TABLE.match(line):
            in_table = in_prose = False
            yield f"¶{line.strip()}"
            continue
        in_table = in_table or (ends_sentence(before) and _is_table_top(line))
        runs_on = line in _BROKEN_HEADS or (in_prose and not (ends_sentence(before) and line[0].isdigit()))
        if in_table and not runs_on and re.match(r"[A-Z]|\d[\dd–]{0,6} [A-Z]|d\d", line):
            in_prose = bool(re.match(r"[\d–]{1,6} (?:The |\w{3,8}\. )", line))
            yield "¶" + re.sub(r"^([\d–]{1,6}) ", r"\1: ", line)
        else:
            yield line


def _is_table_top(line: str) -> bool:
    return line[0] not in " ¶" and "." not in line and "," not in line and is_title(re.sub(r"^1?d\d+ ", "", line))


def read_conditions(package: Path, layout: SrdLayout) -> dict[str, str]:
    """Return each condition's rules by its name.

    A condition's text runs to the next heading, which in 5.2.1 may be any entry of the glossary.
    """
    texts: dict[str, list[str]] = {}
    current: list[str] = []
    for line in page_lines(package, layout, layout.conditions):
        name = line.strip().removesuffix(layout.tag).lower() if line.endswith(layout.tag) else ""
        heading = current and ends_sentence(current[-1]) and is_title(line.partition(" [")[0]) and "." not in line
        if name in CONDITIONS and name not in texts:
            current = texts[name] = []
        elif heading and line != "Level Effect":
            current = []
        elif line != "Level Effect":
            current.append(re.sub(r"^(\d) (?=[A-Z])", r"• Level \1: ", line))
    return {name: as_paragraphs(lines).replace("Death If", "Death\nIf") for name, lines in texts.items()}
