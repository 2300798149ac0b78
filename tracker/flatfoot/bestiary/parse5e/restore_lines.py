"""Gives pasted 5e text a book's lines: no bullets or ornaments, and breaks where copying has lost them."""

import re
from collections.abc import Iterator
from itertools import groupby

from flatfoot.bestiary.parse5e.block_header import HIT_POINTS, KIND, LABEL, SIZE, TYPE_LINE, is_header
from flatfoot.bestiary.parse5e.entry_headings import ATTACK, NOTE, SECTIONS, TITLE, section
from flatfoot.bestiary.text.prose import is_title, tidy, unwrapped
from flatfoot.bestiary.text.rules_text import CONDITIONS
from flatfoot.rules.damage import TYPES

_PAGE_MARK = re.compile(r"(?:\d{1,3} )?System Reference Document [\d.]{1,8}(?: \d{1,3})?|Not for resale\..{0,200}")
_FRAMED = re.compile(r"[-=_~#*─━]{2,40} ?(\w.{0,80}?) ?[-=_~#*─━]{2,40}|[-=_~*─━ ]{3,200}")
_BULLET = re.compile(r"[-•*·▪◦●] ")
_ENTRY = rf"{TITLE}{NOTE}[.:] [A-Z+]"
_NAMED = re.compile(rf"{TITLE}{NOTE}(?:: |(?:\.| [–—-]) [A-Z+])|[^.]{{1,40}}?[.:]? {ATTACK}")
_LABELLED_TOP = re.compile(
    rf"(?:(?:monster |creature )?name|stat ?block|(?:size|type)[\w ,/]{{0,24}}(?=: {SIZE} (?!Type:))): ", re.IGNORECASE
)
# A wrapped sentence may also end in "Hit Points.", so a number must follow any label that it could end in.
_STOPPED_LABEL = re.compile(
    r"(Skills|Senses|Languages|(?:Damage|Condition) \w{9,14}s|[A-Z][A-Za-z ]{1,22}(?=\. (?:\w{3} )?\+?\d))\.(?= \S)"
)
_SPELLED = {name.replace(" ", ""): name.title() for name in SECTIONS}
_PLURALS = [name for name in SECTIONS if name.endswith(("actions", "traits"))]
_SECTION = "|".join(spelling for name in _PLURALS for spelling in (name.title(), name.upper()))
_INLINE_SECTION = re.compile(
    rf"(?<=[.)\d—-]) [-=]{{0,4}}({_SECTION})[-=:]{{0,4}}(?: (?=[A-Z])|$)|(?:^| )({_SECTION}):? (?={_ENTRY})"
    rf"|^({_SECTION}): "
)
# Some viewers copy a line break as nothing at all.
_GLUED = re.compile(
    rf"(?=[A-Z])(?:(?<=[a-z)]\.)(?=[A-Z][A-Za-z])|(?<=[a-z\d).—])(?={SIZE} \w|Melee |Ranged |{_SECTION}"
    r"|(?:Armou?r Class|Hit Points|Speed"
    r"|Saving Throws|Skills|Damage [IRV]\w{5,14}|Condition Immunities|Senses|Languages|Challenge|Proficiency)\b"
    r"|(?:AC|HP|CR|Initiative) [-+\d]|STR|DEX|CON|INT|WIS|CHA)"
    r"|(?<=STR|DEX|CON|INT|WIS)(?=DEX|CON|INT|WIS|CHA)|(?<=ctions|Traits|CTIONS)|(?<=XP\)))"
)
# Where a PDF's hyphen was copied as a space.
_RULE_WORDS = [*TYPES, *CONDITIONS, "dexterity", "constitution", "intelligence", "wisdom", "charisma", "failure"]
_RULE_WORDS += ["success", "damage", "saving", "condition", "creature", "repeats", "advantage", "disadvantage"]
_HALVES = {(word[:n], word[n:]) for word in _RULE_WORDS for n in range(2, len(word) - 1)} - {("in", "visible")}
_AC = re.compile(r"\b(?:(?i:Armou?r Class)|AC):? ?\d")
_MORE_FACTS = re.compile(r"\b(?:Speed:? \d|STR\b|Str:? \d)")
_TYPE = re.compile(rf"\b(?<![Ss]warm of ){SIZE}(?: or {SIZE})? (?={KIND})")
_CAPITALS = re.compile(r"(?<=[a-z]{3}\.) ([A-Z][A-Z ]{3,60})$")  # the next block's name
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.!]) ")
_FIRST_ENTRY = re.compile(
    rf"(?:(?<=[\d)—-])|(?<=ft\.)|(?<=[,;|])) (?={TITLE}{NOTE}(?:\. [A-Z]|[.:]? {ATTACK}))"
    rf"|(?<=XP\)) (?=[A-Z])|(?<=[a-z]) (?=[A-Z]\w{{1,20}}{NOTE}\. {ATTACK}|Multiattack\.)"
)
_ATTACK_LIST = re.compile(rf"(?:^|(?<=[ .,;]))Attacks?: (?=[A-Z][^.;]{{1,60}} {ATTACK})")
_TYPE_CELL = re.compile(r"(Size|Type|Alignment):?[ \t]{0,8}")
_FLOWED_TOP = re.compile(rf"\S {_TYPE.pattern}[^\n]{{1,80}} {_AC.pattern}")
_LOOK = 300  # characters


def restored_lines(text: str) -> list[str]:
    return [line for _, line in numbered_lines(text)]


def numbered_lines(text: str) -> list[tuple[range, str]]:
    """Return the text as tidy lines, each with the lines of the text that it comes from.

    One that starts an indented paragraph keeps one leading space, unless most lines are indented.
    """
    runs = groupby(_with_type_cells_joined(text.split("\n")), lambda raw: bool(raw[1].strip()))
    raws = [raw for filled, paragraph in runs if filled for raw in _true_lines(list(paragraph))]
    indents = 2 * sum(raw[0] in " \t" for _, raw in raws) < len(raws)
    lines: list[tuple[range, str]] = []
    for origin, raw in raws:
        line = _GLUED.sub(" ", _with_whole_words(tidy(raw.removesuffix("\\"))))
        bare = _undecorated(line)
        pieces = [piece for part in _split_at_headers(bare) for piece in _split_at_sections(part)]
        if pieces and indents and raw[0] in " \t" and bare == line:
            pieces[0] = f" {pieces[0]}"
        lines += ((origin, piece) for piece in pieces if piece.strip())
    return lines


def _with_whole_words(line: str) -> str:
    words = line.split(" ")
    for at in range(len(words) - 1, 0, -1):
        if (words[at - 1].lower(), words[at].rstrip(".,:;")) in _HALVES:
            words[at - 1] += words.pop(at)
    return " ".join(words)


def _with_type_cells_joined(raws: list[str]) -> Iterator[tuple[range, str]]:
    label = ""
    for number, raw in enumerate(raws):
        if cell := _TYPE_CELL.fullmatch(raw):
            label = f"{cell[1]}: "
        elif raw.strip() or not label:
            yield range(number, number + 1), label + raw
            label = ""


def _true_lines(paragraph: list[tuple[range, str]]) -> list[tuple[range, str]]:
    """Return the paragraph's lines.

    Where a block's name, type and AC share a line, its breaks were lost, and any that it has are mere wrapping.
    """
    lines = [raw for _, raw in paragraph]
    flowed = len(lines) > 1 and _FLOWED_TOP.search(lines[0][:_LOOK]) and not any(map(section, map(str.strip, lines)))
    if not flowed or _BULLET.match(lines[1].lstrip()):
        return paragraph
    return [(range(paragraph[0][0].start, paragraph[-1][0].stop), unwrapped(map(tidy, lines)))]


def _undecorated(line: str) -> str:
    """Return the line without ornaments or page marks. A bullet stays where it starts an option within an entry."""
    if framed := _FRAMED.fullmatch(line):
        line = framed[1] or ""
    if _BULLET.match(line) and (
        LABEL.match(line, 2) or TYPE_LINE.match(line, 2) or _NAMED.match(line, 2) or is_title(line[2:])
    ):
        line = line[2:]
    if (stopped := _STOPPED_LABEL.match(line)) and LABEL.fullmatch(stopped[1]):
        line = f"{stopped[1]}:{line[stopped.end() :]}"
    if top := _LABELLED_TOP.match(line):
        line = line[top.end() :]
    if len(line) < 40 and not line.islower():
        line = _SPELLED.get(line.lower().replace(" ", ""), line)  # a PDF spaces out small capitals
    return "" if _PAGE_MARK.fullmatch(line) else line


def _split_at_headers(line: str) -> list[str]:
    """Break the line before each name, type and header that it holds. A web's "(AC 10; HP 5)" is no header."""
    breaks = [0]
    for ac in _AC.finditer(line):
        start = max(breaks[-1], ac.start() - _LOOK)
        near = line[max(start, ac.start() - 80) : ac.end() + _LOOK]
        if not (ac.start() and (HIT_POINTS.search(near) or _TYPE.match(line) or _FLOWED_TOP.search(near))):
            continue
        name = max((end.end() for end in _SENTENCE_END.finditer(line, start, ac.start())), default=start)
        types = [kind.start() for kind in _TYPE.finditer(line, start, ac.start())][-1:]
        if types and types[0] < name:
            name = max((end.end() for end in _SENTENCE_END.finditer(line, start, types[0])), default=start)
        labels = (label.start() for label in LABEL.finditer(line, max([name, *types]) + 1, ac.end()))
        header = next((at for at in labels if is_header(line[at : at + 24])), ac.start())
        lead = line[name:header].strip(" ,:(–—|·•-")
        if not breaks[1:] and is_header(line[:header]):
            breaks.append(ac.start())
        elif types or _MORE_FACTS.search(near) or (not name and is_title(re.split("[(,]", lead)[0])):
            breaks += [name, *types, header]
    pieces = (line[start:end] for start, end in zip(breaks, [*breaks[1:], len(line)], strict=True))
    return [piece.strip(" ,:(–—|·•-") for piece in pieces] if breaks[1:] else _split_off_name(line)


def _split_off_name(line: str) -> list[str]:
    """Break a line such as "Mud Cat, Small beast" into a name and a type line."""
    if capitals := _CAPITALS.search(line):
        return [line[: capitals.start()], capitals[1]]
    joint = re.search(rf"(?:,| [-–—|]) (?={SIZE} {KIND})| (?={SIZE} \w{{3,12}}(?: \([^()]{{1,40}}\))?, \w)", line[:120])
    if (
        joint
        and is_title(line[: joint.start()])
        and not TYPE_LINE.match(line)
        and not line[: joint.start()].endswith((" of", " or"))
    ):
        return [line[: joint.start()], line[joint.end() :]]
    return [line]


def _split_at_sections(line: str) -> list[str]:
    """Break the line around the titles of sections, and between a header and its first entry."""
    line = _ATTACK_LIST.sub("\nActions\n", line) if "Attack" in line else line
    line = _INLINE_SECTION.sub(lambda title: f"\n{title[title.lastindex or 0]}\n", line)
    first, *others = line.split("\n")
    if is_header(first) and not section(first):
        entries = (found for found in _FIRST_ENTRY.finditer(first) if not LABEL.match(first, found.end()))
        if entry := next(entries, None):
            first, others = first[: entry.start()], [first[entry.end() :], *others]
    return [piece for raw in (first, *others) if (piece := raw.strip())]
