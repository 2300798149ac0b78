"""Cuts what follows a stat block's header into its entries."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage
from flatfoot.bestiary.entries.spell_lists import SPELL_LIST
from flatfoot.bestiary.parse5e.entry_headings import ATTACK, heading, section, with_regular_headings
from flatfoot.bestiary.text.prose import NUMBERS, ends_sentence, folded, is_title, unwrapped
from flatfoot.rules.creatures.action import Kind

_LEGENDARY = re.compile(r"(?:take|has) (\w{1,5}) legendary actions|Action Uses: (\d{1,2}(?: \([^()]{1,30}\))?)")
_MECHANICS = re.compile(
    r"\b(?:DC|damage|saving throw|target|[Hh]it [Pp]oints?|feet of|action|(?:its|next) turns?|AC|attack roll)\b"
)
_RULE_OPENING = re.compile(r" |(?:If|Any|While|When|It|Its) (?!takes a)|The \w+ (?:can|has|is)\b|.*\bthis attack")
_ACTING = re.compile(rf"(?i:multi.?attack)|[^.]{{1,200}}\. {ATTACK}")
_SHORT_LINE = 36


class BlockBody(NamedTuple):
    passages: list[Passage]
    legendary: str
    lore: str


class _EntryLines(NamedTuple):
    heading: str
    kind: Kind
    lines: list[str]


def read_body(name: str, lines: list[str]) -> BlockBody:
    """Return the entries, the number of legendary actions and the lore.

    `lines` are tidy, but for one leading space on those that were indented.
    """
    drafts, rest = _split_entries(with_regular_headings(lines))
    if drafts:
        cut = _lore_start(name, drafts[-1])
        rest = drafts[-1].lines[cut:] + rest
        del drafts[-1].lines[cut:]
    passages, legendary = [], ""
    for title, kind, wrapped in drafts:
        text = as_paragraphs(wrapped)
        if title:
            passages.append(Passage(title, text[len(title) + 1 :].strip(), kind))
        elif kind == "legendary" and (count := legendary_count(text)):
            legendary = count
        elif kind == "lair":
            opening, *options = text.split("\n•")
            passages.append(Passage("Lair Actions", opening, kind))
            passages += (Passage(f"Lair Action {n}", option, kind) for n, option in enumerate(options, 1))
        else:
            passages.append(Passage("Note", text, kind))
    while rest and is_title(rest[-1]) and not ends_sentence(rest[-1]):
        rest.pop()
    return BlockBody(with_actions_marked(passages), legendary, as_paragraphs(rest))


def legendary_count(introduction: str) -> str:
    """Return how many legendary actions the words above them allow, or ""."""
    count = _LEGENDARY.search(introduction)
    return str(NUMBERS.get(count[1], count[1] or count[2])) if count else ""


def as_paragraphs(lines: list[str]) -> str:
    """Join wrapped lines into paragraphs. An indent, a bullet, a spell list or a heading starts one."""
    groups: list[list[str]] = []
    for n, line in enumerate(lines):
        after_stop = n > 0 and (ends_sentence(lines[n - 1]) or lines[n - 1].endswith(":"))
        listed = SPELL_LIST.match(line.strip()) or line.lstrip().startswith(("•", "*"))
        headed = after_stop and re.match(r"\d{1,2}[.:] ", line)
        if not groups or listed or headed or (after_stop and line.startswith(" ")):
            groups.append([])
        groups[-1].append(line.strip())
    return "\n".join(map(unwrapped, groups))


def with_actions_marked(passages: list[Passage]) -> list[Passage]:
    """Turn the traits that are really actions into actions.

    Where the title "Actions" is missing, the actions start at the first attack.
    """
    acting = [
        bool(one.kind == "trait" and _ACTING.match(f"{one.heading.rstrip('.:')}. {one.text}")) for one in passages
    ]
    if any(one.kind == "action" for one in passages):
        return [replace(one, kind="action") if acts else one for one, acts in zip(passages, acting, strict=True)]
    first = acting.index(True) if any(acting) else len(passages)
    return passages[:first] + [replace(one, kind="action") if one.kind == "trait" else one for one in passages[first:]]


def _split_entries(lines: list[str]) -> tuple[list[_EntryLines], list[str]]:
    """Return the entries, and the lines from the first heading that is not part of a stat block."""
    plain = [line.strip() for line in lines]
    drafts: list[_EntryLines] = []
    kind: Kind = "trait"
    opened = in_list = False
    actions = next((at for at, line in enumerate(plain) if section(line) == "action"), 0)
    for at, line in enumerate(plain):
        if titled := section(line):
            kind, opened, in_list = titled, False, False
            continue
        if line.isdecimal() and not opened:
            continue
        before = plain[at - 1] if opened else "."
        stopped = ends_sentence(before) or before.endswith(":") or (in_list and not before.endswith((",", "-")))
        title, certain = heading(plain, at) or ("", False)
        if certain or (title and stopped and not (opened and lines[at][0] == " ")):
            drafts.append(_EntryLines(title, kind, []))
            opened, in_list = True, False
        elif opened and stopped and _is_outside_heading(line) and (not in_list or len(before) < _SHORT_LINE):
            if at > actions and not _ACTING.match(unwrapped(plain[at + 1 : at + 3])):
                return drafts, lines[at:]
            continue  # a picture's caption, or a page's heading
        elif not opened:
            drafts.append(_EntryLines("", kind, []))
            opened = True
        in_list = in_list or bool(SPELL_LIST.match(line))
        drafts[-1].lines.append(lines[at])
    return drafts, []


def _is_outside_heading(line: str) -> bool:
    return is_title(line) and not re.search(r"[.,:]$|[.:] ", line.removeprefix("Variant: ")) and len(line) < _SHORT_LINE


def _lore_start(name: str, last: _EntryLines) -> int:
    """Return the line of the last entry at which unmarked lore starts.

    Lore names the creature early, and has no rules in it.
    """
    stem = folded(name).rpartition(" ")[2][:-1] or folded(name)
    lines, start = last.lines, len(last.lines)
    for at in range(len(lines) - 1, 1 if lines[0][:-1] == last.heading else 0, -1):
        if _MECHANICS.search(lines[at]):
            break
        if (
            ends_sentence(lines[at - 1])
            and not _RULE_OPENING.match(lines[at])
            and stem in folded(" ".join(lines[at : at + 3]))
        ):
            start = at
    return start
