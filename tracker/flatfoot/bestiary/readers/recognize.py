"""Tells a file's format from its content, and hands it to that reader. Each library is loaded only for its format."""

import re
from types import ModuleType

from msgspec.structs import replace

from flatfoot.bestiary.parse5e.block_header import HIT_POINTS
from flatfoot.bestiary.parse5e.find_blocks import find_statblocks
from flatfoot.bestiary.parse_bx.find_statlines import find_statlines
from flatfoot.bestiary.readers import five_etools, homebrewery, improved_initiative, named_fields, open5e, tetra_cube
from flatfoot.bestiary.readers.common.found_creatures import FoundInFile, draft_of, failed_draft
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import without_markup
from flatfoot.bestiary.readers.five_etools_text import untagged
from flatfoot.bestiary.readers.foundry import foundry_reader
from flatfoot.bestiary.readers.tables import table_rows
from flatfoot.rules.refusal import Refusal

_JSON_READERS = (foundry_reader, improved_initiative, tetra_cube, open5e, five_etools, named_fields)
_LISTS = ("monster", "results", "creatures", "monsters", "actors", "data.monsters")
_JSON = re.compile(r"\{\s*[\"}]|\[\s*(?:[{\]\"]|\[\s*[\[\]{\"\d]|null|\d+\s*[,\]])")
_BEFORE_JSON = re.compile(r"\s*(?:(?:```(?:json)?|//.*)\n\s*){0,20}")
_XML = re.compile(r"<(?:\?xml|!DOCTYPE (?!html)|compendium|data\b|campaign|monster|pc\b|characters\b)", re.IGNORECASE)
_HEADING = re.compile(r"^[> \t]{0,8}#", re.MULTILINE)
_CHALLENGE = re.compile(r"\b(?:Challenge|CR)\b[*: ]{1,8}\d")  # which no B/X line has
_SCORES = re.compile(r"\b(?:DEX|Dex)\b")
_OLD_SCHOOL = re.compile("H[Dd]|Hit Dice|HIT DICE|#AT|THAC|ML|Morale|CL/XP")
_ONLY_OLD_SCHOOL = re.compile("THAC|ML[ :]|Morale")
_AC = re.compile(r"\b(?:[AD]?AC|(?i:armou?r class))\b[*:= ]{0,6}[-–−]?\d")
_MARKED = re.compile(r"\*\*|\]\(|^>", re.MULTILINE)
_COLOR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")  # copied from a terminal
_ONLY_AC = "It has an AC, but no hit points, hit dice or attack beside it. "
_FORMATS = (
    "Flatfoot reads its own files, Improved Initiative, Foundry, 5etools, Open5e, the 5e API, Tetra-cube, Fight Club, "
    "Homebrewery, Fantasy Statblocks, 5e stat blocks, B/X stat lines, and tables with a Name column."
)


def unknown_format(cause: str = "") -> Refusal:
    return Refusal(f"No creature was found, because this is no known format. {cause}{_FORMATS}")


def json_in(text: str) -> str:
    """Return the JSON that the text is, or "". Pasted JSON may come in a Markdown fence, or under a comment."""
    lead = _BEFORE_JSON.match(text)
    if not (lead and _JSON.match(text, lead.end())):
        return ""
    return "\n" * lead[0].count("\n") + text[lead.end() :].rstrip().removesuffix("```")


def find_in_json(document: Node, file_name: str) -> FoundInFile:
    """Return the creatures in a JSON document. Each record goes to the first reader that knows it."""
    records = [one for outer in document for one in _unwrapped(outer)]
    by_reader: dict[ModuleType, list[Node]] = {}
    strays = []
    for number, one in enumerate(records, 1):
        if reader := _reader(one):
            by_reader.setdefault(reader, []).append(one)
        else:
            name = one.inner("name", "Name").text if one.mapping else ""
            strays.append(failed_draft(name or f"Record {number}", "It is not a creature, as the others are."))
    if not by_reader:
        raise unknown_format("Nothing in its JSON has both a name and an AC or hit points. ")
    found: list[FoundInFile] = [reader.read(known, file_name) for reader, known in by_reader.items()]
    return FoundInFile(
        ", ".join(one.format for one in found),
        [*(draft for one in found for draft in one.drafts), *strays],
        [lineup for one in found for lineup in one.lineups],
        [note for one in found for note in one.notes],
    )


def find_in_text(text: str, file_name: str) -> FoundInFile:
    """Return the creatures in text that is not JSON. `text` has plain line ends."""
    start = text.lstrip()
    if _XML.match(start) or (start.startswith("<!--") and "<compendium" in text):
        from flatfoot.bestiary.readers import fight_club

        return fight_club.read(start)
    found = "statblock" in text.lower() and _in_yaml(start, file_name, marked=True)
    # An adventure may open with a Markdown table of its monsters, so such a table is tried after its prose.
    found = found or table_rows.read_csv(text, ",;\t") or _in_prose(text) or table_rows.read_csv(text, "|")
    if not (found := found or _in_yaml(start, file_name, marked=False)):
        raise unknown_format(_ONLY_AC if _AC.search(text) and not HIT_POINTS.search(without_markup(text)) else "")
    return found


def _in_yaml(text: str, file_name: str, *, marked: bool) -> FoundInFile | None:
    from flatfoot.bestiary.readers import obsidian

    blocks = obsidian.marked_blocks(text) if marked else obsidian.unmarked_block(text)
    return obsidian.read(blocks, file_name) if blocks else None


def _in_prose(text: str) -> FoundInFile | None:
    if not ("AC" in text or "r class" in text.lower()):
        return None
    text = untagged(_COLOR_CODE.sub("", text).replace("\xa0", " "))
    fifth = homebrewery.read(text) if _HEADING.search(text) else FoundInFile("", [])
    if not fifth.drafts:
        fifth = FoundInFile("5e stat block", [draft_of(printed) for printed in find_statblocks(_unmarked(text))])
    if fifth.drafts and _CHALLENGE.search(text):
        return _with_old_school(fifth, text) if _ONLY_OLD_SCHOOL.search(text) else fifth
    lines = [draft_of(line) for line in find_statlines(text)] if _OLD_SCHOOL.search(text) else []
    if lines and not (fifth.drafts and _SCORES.search(text) and "THAC" not in text):
        return FoundInFile("B/X stat line", lines)
    return fifth if fifth.drafts else None


def _with_old_school(fifth: FoundInFile, text: str) -> FoundInFile:
    """Add the text's B/X stat lines to its 5e blocks, since notes for a table that plays both games hold both."""
    names = {draft.name.casefold() for draft in fifth.drafts}
    lines = [line for line in find_statlines(text) if line.name.casefold() not in names and line.hd is not None]
    drafts = [draft_of(line) for line in lines if line.thac0 is not None or line.morale is not None]
    return replace(fifth, format=f"{fifth.format}, B/X stat line", drafts=[*fifth.drafts, *drafts]) if drafts else fifth


def _unmarked(text: str) -> str:
    """Remove the emphasis, links and quoting of text that was copied from a chat or a wiki, and has no headings."""
    return re.sub(r"(?m)^> ?(?:- )?|^- ", "", without_markup(text)).replace("|", " ") if _MARKED.search(text) else text


def _unwrapped(outer: Node) -> Node | list[Node]:
    listed = next((outer[key] for key in _LISTS if isinstance(outer[key].value, list)), None)
    if listed is not None:
        return listed
    if _reader(outer):
        return [outer]
    named = [one for _, one in outer.items() if "name" in one or "Name" in one]  # by name, or in an envelope
    return named if any(map(_reader, named)) else [outer]


def _reader(one: Node) -> ModuleType | None:
    return next((reader for reader in _JSON_READERS if reader.knows(one)), None)
