"""Cuts a document into lines that know their structure: headings, quotes, frames, bullets, fences and tables.

Markdown, Homebrewery's braces and HTML all come out alike. A CommonMark parser would not do: to it, Homebrewery's rules
make headings, and an indented paste is code.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from flatfoot.bestiary.readers.common.found_creatures import Fence
from flatfoot.bestiary.readers.common.markup import without_markup
from flatfoot.bestiary.readers.five_etools_text import untagged
from flatfoot.bestiary.text.prose import tidy

BOLD = re.compile(r"[*_]{2,3}(?=[^*_\s])((?:\\.|[^*_\\]){1,200}?)[*_]{2,3}[.:]?")
ROW_HEADING = 7  # the level of a room that is a table's row or a keyed paragraph, below any true heading

_RULE = re.compile(r"[-_*=─━ ]{3,}")
_SPACER = re.compile(r"[-_*:| ]*|\\(?:page|column)\w{0,12}|null|\{[^{}]{0,200}\}|:::.{0,80}|\^[\w-]{1,40}")
_TABLE_RULE = re.compile(r"[-:| ]*\|[-:| ]*")
_BRACES = re.compile(r"\{\{(?:[\w,#:%.=-]|\"[^\"]{0,80}\"){0,200} ?|\}\}")
_STYLE = re.compile(r" ?\{(?:[\w-]{1,40}:|[#.:])[^{}]{1,200}\}$")
_DASH = re.compile(r"--(?<![-!:]--)(?= ?\d)")  # which Homebrewery prints as an en dash
_LEADER = re.compile(r"(?P<heading>#{1,6})(?![#A]t?\b|AT\b) ?(?:\d{1,2}\) )?|[-*+•▪◦●] +(?!\d{1,3}\))(?:\[[ xX]\] )?")
_CALLOUT = re.compile(r"\[![^\[\]]{1,60}\][-+]? ?")
_FENCE = re.compile(r"[`~]{3,8} ?([\w-]{0,40})[^`]{0,80}")
_DATA_FENCES = ("statblock", "encounter", "encounter-table", "monster")
_COLOR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")  # copied from a terminal
_UNSHOWN = re.compile(r"<!--|<(style|script)\b", re.IGNORECASE)
_TAG = re.compile(r"(?<!\\)<(/?)([a-zA-Z][a-zA-Z\d]{0,10})\b[^<>]{0,500}>")
_TAGS = {  # what stands for the opening tag, and for the closing one
    **dict.fromkeys(("b", "strong"), ("**", "**")),
    **dict.fromkeys(("i", "em"), ("*", "*")),
    **dict.fromkeys(("br", "ul", "ol", "dl", "caption", "thead", "tbody"), ("\n", "\n")),
    **dict.fromkeys(("p", "table"), ("\n\n", "\n\n")),
    **dict.fromkeys(("div", "section", "aside", "blockquote", "details"), ("\n{{\n", "\n}}\n")),
    **dict.fromkeys(("td", "th"), (" ", " |")),
    "summary": ("\n##### ", "\n"),
    **{f"h{level}": (f"\n{'#' * level} ", "\n") for level in range(1, 7)},
    "tr": ("\n|", "\n"),
    "li": ("\n- ", "\n"),
    "hr": ("\n___\n", ""),
    "dt": ("\n**", "** "),
    "dd": ("", "\n"),
    **dict.fromkeys(("html", "head", "body", "meta", "link", "main", "center", "figure"), ("", "")),
}
_LONGEST_ROW = 200  # lines of HTML
_DECORATION = re.compile("[\U0001f300-\U0001faff\u2600-\u260f\u2613-\u27bf\u2b50\ufe0f\u200d] ?")


class Line(Struct, gc=False):
    number: int  # in the source, from 0
    text: str  # with its emphasis, but without the marks of a heading, a bullet or a quote
    heading: int = 0  # its level
    bullet: bool = False
    indent: int = 0
    quoted: bool = False
    depth: int = 0  # in {{ }} or <div>
    shallowest: int = 0  # the least depth since the line before
    gap: bool = False  # a blank line comes before it
    ruled: bool = False  # a horizontal rule comes before it
    row: bool = False  # of a table
    cell: bool = False  # it was made of a cell of a table of rooms

    @property
    def words(self) -> str:
        return plain_words(self.text)


@lru_cache(maxsize=4096)
def plain_words(text: str) -> str:
    return tidy(without_markup(text).replace("::", " ").replace("|", " "))


def cut(text: str) -> tuple[list[Line], list[Fence]]:
    """Return the lines that show something, and the fences of data, which are not among them."""
    text = _DASH.sub("–", _COLOR_CODE.sub("", _shown(text)).replace("\xa0", " "))
    raws: list[tuple[int, str]] = []
    fences: list[Fence] = []
    source = enumerate(text.split("\n"))
    for number, raw in source:
        opening = _FENCE.fullmatch(raw.lstrip("> \t").rstrip()) if "```" in raw or "~~~" in raw else None
        if opening and opening[1].lower() in _DATA_FENCES:
            fences.append(_fence(opening[1].lower(), number, raw.count(">", 0, raw.index(opening[0])), source))
        raws.append((number, "___" if opening else raw))
    return list(_lines(_without_html(_with_underlined_headings(raws)))), fences


def _with_underlined_headings(raws: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Mark a lone line as a heading if it is underlined to its own length, which a mere rule is not."""
    for at in range(1, len(raws)):
        if raws[at][1].startswith(("====", "----")) and (at == 1 or not raws[at - 2][1].strip()):
            (number, title), line = raws[at - 1], raws[at][1].rstrip()
            if title[:1].isalnum() and not line.strip(line[0]) and abs(len(line) - len(title.rstrip())) <= 2:
                raws[at - 1 : at + 1] = (number, f"{'#' if line[0] == '=' else '##'} {title}"), (number + 1, "")
    return raws


def _shown(text: str) -> str:
    """Return the text without its comments, styles and scripts. Every line keeps its number."""
    pieces, at = [], 0
    while found := _UNSHOWN.search(text, at):
        closing = f"</{found[1]}>" if found[1] else "-->"
        if (end := text.find(closing, found.end())) < 0:
            break
        pieces += [text[at : found.start()], "\n" * text.count("\n", found.start(), end)]
        at = end + len(closing)
    return "".join([*pieces, text[at:]])


def _fence(kind: str, first: int, quotes: int, source: Iterator[tuple[int, str]]) -> Fence:
    body, last = [], first
    for last, raw in source:  # noqa: B007
        if raw.lstrip("> \t").startswith(("```", "~~~")):
            break
        body.append(raw.split(">", quotes)[-1])
    return Fence(kind, "\n".join(body), range(first, last + 1))


def _without_html(raws: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the lines with their HTML turned into Markdown. A table's row becomes one line."""
    resume = 0
    for at, (number, raw) in enumerate(raws):
        if at < resume:
            continue
        if "<" not in raw:
            yield number, raw
            continue
        if "<tr" in raw and raw.rfind("<tr") > raw.rfind("</tr>"):
            below = range(at + 1, min(at + _LONGEST_ROW, len(raws)))
            resume = 1 + next((n for n in below if "</tr>" in raws[n][1]), at)
            raw = " ".join(text.strip() for _, text in raws[at:resume])
        lead = raw[: len(raw) - len(raw.lstrip("> \t"))]
        in_row = raw.startswith("|", len(lead))
        marked = _TAG.sub(_markdown_for, raw[len(lead) :]).replace("****", "")
        pieces = [marked.replace("\n", "; ")] if in_row else marked.strip("\n").split("\n")
        blank = [""] if marked.startswith("\n\n") else []
        yield from ((number, lead + piece.strip()) for piece in [*blank, *pieces] if piece.strip() or blank)


def _markdown_for(tag: re.Match[str]) -> str:
    marks = _TAGS.get(tag[2].lower())
    return marks[bool(tag[1])] if marks else tag[0]


def _lines(raws: Iterator[tuple[int, str]]) -> Iterator[Line]:
    depth = shallowest = 0
    gap, ruled, continues = True, False, False
    for number, raw in raws:
        if not (text := raw.lstrip("> \t").rstrip().removesuffix("\\").rstrip()):
            gap, continues = True, False
            continue
        lead = raw[: raw.index(text[0])]
        quoted = ">" in lead or (continues and not text.startswith(("#", "{{")))
        if "{" in text or "}}" in text:
            text = untagged(text) if "{@" in text else text
            depth = max(0, depth + text.count("{{") - text.count("}}"))
            text = "" if text.startswith(("{{footnote", "{{pageNumber")) else _BRACES.sub("", text).strip()
            text = _STYLE.sub("", text)
        if callout := _CALLOUT.match(text) if quoted else None:
            title = text[callout.end() :].strip("* ")
            text, gap, ruled = title and f"**{title}**", True, True
        if not text.isascii():
            text = _DECORATION.sub("", text).strip()
        if _SPACER.fullmatch(text) or _RULE.fullmatch(text) or (text[0] in "<!" and not without_markup(text).strip()):
            ruled = ruled or bool(_RULE.fullmatch(text))
            gap = gap or not _TABLE_RULE.fullmatch(text)
            shallowest, continues = min(shallowest, depth), False
            continue
        leader = _LEADER.match(text)
        level = len(leader["heading"] or "") if leader else 0
        text = text[leader.end() :].rstrip("# " if level else "") if leader else text
        indent = len(lead.rpartition(">")[2].expandtabs(4))
        row = text.startswith("|") and text.count("|") > 1
        if level and _RULE.fullmatch(text):
            gap = ruled = True
            continue
        if text:
            yield Line(
                number, text, level, bool(leader) and not level, indent, quoted, depth, shallowest, gap, ruled, row
            )
        shallowest, gap, ruled, continues = depth, False, False, quoted
