"""Markdown stat blocks, as Homebrewery and GM Binder write them: in a blockquote, in {{monster}}, or bare."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.checks.check_header import original_text
from flatfoot.bestiary.entries.spell_lists import SPELL_LIST
from flatfoot.bestiary.parse5e.block_body import read_body, with_actions_marked
from flatfoot.bestiary.parse5e.block_header import AC_LINE, LABEL, PAGE_HEADING, SCORES_LINE, SURELY_TYPE, read_top
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.entry_headings import SECTIONS
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile
from flatfoot.bestiary.readers.common.markup import plain_paragraphs, without_markup
from flatfoot.bestiary.text.prose import tidy
from flatfoot.rules.creatures.action import Kind

_SPACER = re.compile(r"[-_*:| ]*|\\(?:page|column)\w{0,12}|```|null|\{[^{}]{0,200}\}")
_BRACES = re.compile(r"\{\{(?:[\w,#:%.=-]|\"[^\"]{0,80}\"){0,200} ?|\}\}")
_STYLE = re.compile(r" ?\{[\w-]{1,40}:[^{}]{1,200}\}$")
_BOLD = re.compile(
    r"(?:[*_]{2,3}|<(?:b|strong)>)(?=[^*_\s])((?:\\.|[^*_\\]){1,200}?)(?:[*_]{2,3}|</(?:b|strong)>)[.:]?"
)
_DASH = re.compile(r"--(?<![-!:]--)(?= ?\d)")  # which Homebrewery prints as an en dash
_LEADER = re.compile(r"(?:#{1,6} ?(?:\d{1,2}\) )?|[-*+] )")
_SECTION_WORD = re.compile("|".join({title.split()[-1] for title in SECTIONS}))
_SUBHEADING = re.compile(rf"(?i){PAGE_HEADING}:?")
_BOLD_ITALIC = ("***", "**_", "_**", "___")
_LOOK_BACK = 10
_LONGEST_SECTION = 60  # lines


class _MarkdownLine(Struct, frozen=True):
    text: str  # with its emphasis
    section: Kind | None  # the one that it heads
    heading: int  # its level, or 0
    quoted: bool
    depth: int  # in {{ }}
    shallowest: int  # the least depth since the line before

    @property
    def words(self) -> str:
        return _words(self.text)


@lru_cache(maxsize=1024)
def _words(text: str) -> str:
    return tidy(without_markup(text).replace("::", " ").replace("|", " "))


def read(text: str) -> FoundInFile:
    lines = list(_lines(text))
    starts: list[tuple[int, int]] = []
    for ac, line in enumerate(lines):
        if (
            not line.heading
            and ("AC" in line.text[:40] or "lass" in line.text[:40].lower())
            and AC_LINE.match(line.words)
        ):
            above = range(ac - 1, max(ac - _LOOK_BACK, starts[-1][1] if starts else -1), -1)
            headings = (n for n in above if _is_title(lines, n))
            if (name := next(headings, None)) is not None and not lines[name].section:
                starts.append((name, ac))
    ends = [*(name for name, _ in starts), len(lines)][1:]
    blocks = ((lines[name:end], ac - name) for (name, ac), end in zip(starts, ends, strict=True))
    return FoundInFile(
        "Homebrewery", [CreatureDraft(block[0].words, partial(_printed, block, ac)) for block, ac in blocks]
    )


def _lines(text: str) -> Iterator[_MarkdownLine]:
    text = _DASH.sub("–", text)
    first, *commented = text.split("<!--")
    depth, shallowest, continues = 0, 0, False
    for raw in "".join([first, *(piece.partition("-->")[2] for piece in commented)]).split("\n"):
        if not raw:
            continues = False
            continue
        line = raw.lstrip("> \t").rstrip().removesuffix("\\").rstrip()
        quoted = raw.lstrip().startswith(">") or (continues and not line.startswith(("#", "<", "{{")))
        if "{{" in line or "}}" in line:
            depth = max(0, depth + line.count("{{") - line.count("}}"))
            line = "" if line.startswith(("{{footnote", "{{pageNumber")) else _BRACES.sub("", line).strip()
        line = _STYLE.sub("", line) if line.endswith("}") else line
        spacer = _SPACER.fullmatch(line) or (line.startswith("<") and not without_markup(line).strip())
        continues = quoted and not spacer
        if not spacer:
            bare = line[leader.end() :] if (leader := _LEADER.match(line)) else line
            yield _MarkdownLine(bare, _section(bare), len(line) - len(line.lstrip("#")), quoted, depth, shallowest)
        shallowest = min(shallowest, depth) if spacer else depth


def _is_title(lines: list[_MarkdownLine], at: int) -> bool:
    """Return whether the line is a heading, or in bold over the type line."""
    if lines[at].heading:
        return not _is_subheading(lines, at)
    bold = _BOLD.fullmatch(lines[at].text)
    return bool(bold and SURELY_TYPE.match(lines[at + 1].words) and not LABEL.match(lines[at].words))


def _is_subheading(lines: list[_MarkdownLine], at: int) -> bool:
    """Return whether the heading stands between the name and the facts, as "Statistics" or a type line may."""
    words = lines[at].words
    return bool(
        _SUBHEADING.fullmatch(words) or (at and lines[at - 1].heading and SURELY_TYPE.match(words) and "," in words)
    )


def _section(text: str) -> Kind | None:
    if len(text) >= 60 or not _SECTION_WORD.search(text.lower()):
        return None
    return SECTIONS.get(_words(text).lower().partition(" (")[0].rstrip(":"))


def _printed(lines: list[_MarkdownLine], ac: int) -> Printed:
    end = _end(lines, ac)
    first_entry = next((n for n in range(ac + 1, end) if _opens_entry(lines[n])), end)
    body = 1 + next((n for n in range(first_entry - 1, ac, -1) if _is_labelled(lines[n])), ac)
    words = [line.words for line in lines[:body]]
    printed = read_top(words[0], words[1:ac], words[ac:], wrapped=False)
    beyond = [line.words for line in lines[end:] if "Attack:" in line.text or "Attack Roll:" in line.text]
    printed.original = original_text(words[1:ac], words[ac:], [*(line.text for line in lines[body:end]), *beyond])
    if not any(_BOLD.match(line.text) or (line.heading and not line.section) for line in lines[body:end]):
        unmarked = read_body(printed.name, [line.words for line in lines[body:end]])
        return replace(printed, passages=unmarked.passages, legendary=unmarked.legendary, lore=unmarked.lore)
    return replace(printed, passages=with_actions_marked(list(_passages(lines[body:end]))))


def _end(lines: list[_MarkdownLine], ac: int) -> int:
    """Return the line at which the block ends.

    With no frame or quote around it, a block goes on at least to its Actions, whatever headings come first.
    """
    below, quoted = range(ac + 1, len(lines)), lines[ac].quoted
    bare = not (quoted or lines[0].depth)
    actions = next((n for n in below if bare and lines[n].heading and lines[n].section == "action"), ac)
    return next((n for n in below if n > actions and _is_outside(lines, n, quoted=quoted)), len(lines))


def _is_outside(lines: list[_MarkdownLine], at: int, *, quoted: bool) -> bool:
    """Return whether the line lies past the block's end.

    One line that has lost its ">" does not end a block that plainly goes on.
    """
    line, depth = lines[at], lines[0].depth
    if depth:
        return line.shallowest < depth
    goes_on = any(
        after.quoted and _opens_entry(after) for after in lines[at + 1 : at + 2] if not after.heading or after.section
    )
    return bool(line.heading and not line.section and not _names_entry(lines, at)) or (
        line.quoted != quoted and not (quoted and goes_on)
    )


def _names_entry(lines: list[_MarkdownLine], at: int) -> bool:
    """Return whether the heading is of a lower level than that of the section that it stands in."""
    above = (
        line for line in reversed(lines[max(0, at - _LONGEST_SECTION) : at]) if 0 < line.heading < lines[at].heading
    )
    return any(line.section for line in islice(above, 1))


def _opens_entry(line: _MarkdownLine) -> bool:
    """Return whether an entry starts at the line. A label is bold too, but upright and with no full stop."""
    if line.heading or line.section:
        return True
    bold = _BOLD.match(line.text)
    return bool(bold and (line.text.startswith(_BOLD_ITALIC) or "." in bold[0]) and not _is_labelled(line))


def _is_labelled(line: _MarkdownLine) -> bool:
    """Return whether the line is a header fact. A trait may start with a label's word, as "Speed Burst" does."""
    if "|" in line.text or SCORES_LINE.match(line.text):
        return True
    bold = _BOLD.match(line.text)
    return bool(LABEL.fullmatch(bold[1].strip(" :")) if bold else LABEL.match(line.words))


def _passages(lines: list[_MarkdownLine]) -> Iterator[Passage]:
    kind: Kind = "trait"
    drafts: list[tuple[str, Kind, list[str]]] = []
    opened = False
    for line in lines:
        bold = _BOLD.match(line.text)
        if section := line.section:
            kind, opened = section, False
        elif line.heading or (bold and not SPELL_LIST.match(f"{bold[1]}:")):
            rest = line.text[bold.end() :] if bold else ""
            drafts.append((without_markup(bold[1]) if bold else line.words, kind, [rest]))
            opened = True
        elif opened:
            drafts[-1][2].append(line.text)
        else:
            drafts.append(("Lair Actions" if kind == "lair" else "Note", kind, [line.text]))
            opened = True
    for heading, kind, text in drafts:
        yield Passage(heading, plain_paragraphs("\n".join(text).replace("::", " ")), kind)
