"""Tells a file's format from its content, and hands it to that reader. Each library is loaded only for its format."""

import re
from collections.abc import Sequence
from types import ModuleType

from flatfoot.bestiary.readers import five_etools, improved_initiative, named_fields, open5e, tetra_cube
from flatfoot.bestiary.readers.common.found_creatures import FoundInFile, Leftover, failed_draft
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.documents.read_document import read_document
from flatfoot.bestiary.readers.foundry import foundry_reader
from flatfoot.bestiary.readers.sheets import beyond_reader, roll20_reader
from flatfoot.bestiary.readers.tables import table_rows
from flatfoot.rules.refusal import Refusal, quoted

_JSON_READERS = (
    beyond_reader,
    roll20_reader,
    foundry_reader,
    improved_initiative,
    tetra_cube,
    open5e,
    five_etools,
    named_fields,
)
_OTHER_FORMATS = {  # by the keys that give each away
    "a character from Avrae": ("levels.total_level", "stats"),
    "a character from Pathbuilder": ("build.ancestry",),
    "a character from Dicecloud": ("creatures", "creatureProperties"),
    "a monster from D&D Beyond": ("averageHitPoints", "actionsDescription"),
}
_INSTEAD = "Import the sheet that it came from, or paste its numbers: “Lio: AC 14, HP 27. Rapier +5, 1d8+3”."
_LISTS = ("monster", "results", "creatures", "monsters", "actors", "data.monsters")
_JSON = re.compile(r"\{\s*[\"}]|\[\s*(?:[{\]\"]|\[\s*[\[\]{\"\d]|null|\d+\s*[,\]])")
_BEFORE_JSON = re.compile(r"\s*(?:(?:```(?:json)?|//.*)\n\s*){0,20}")
_XML = re.compile(r"<(?:\?xml|!DOCTYPE (?!html)|compendium|data\b|campaign|monster|pc\b|characters\b)", re.IGNORECASE)
_MARKDOWN = re.compile(r"^[> ]{0,8}(?:#{1,6} [^,;\t]*$|```\w|\*\*)", re.MULTILINE)
_AROUND_ROWS = re.compile(r"^(?:```\w{0,8}|# [^,;\t\n]*)$", re.MULTILINE)
_AROUND_A_TABLE = 3  # lines
_YAML = re.compile(r"^stats:", re.MULTILINE)
_FORMATS = (
    "Flatfoot reads its own files, D&D Beyond, Roll20, Foundry, Improved Initiative, 5etools, Open5e, the 5e API, "
    "Tetra-cube, Fight Club, chapters and notes with 5e stat blocks or B/X stat lines, and tables with a Name column."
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
        if other := next((name for name, paths in _OTHER_FORMATS.items() if all(one[path] for path in paths)), ""):
            raise Refusal(f"This is {other}, which is not read. {_INSTEAD}")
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
    """Return what text that is not JSON holds, which may be nothing. `text` has plain line ends."""
    start = text.lstrip()
    if _XML.match(start) or (start.startswith("<!--") and "<compendium" in text):
        from flatfoot.bestiary.readers import fight_club

        return fight_club.read(start)
    if not _MARKDOWN.search(text) and (table := table_rows.read_csv(text, ",;\t")):
        return table
    if _YAML.search(text) and not _MARKDOWN.search(text) and not start.startswith("---"):
        from flatfoot.bestiary.readers import obsidian

        if obsidian.is_creature(start):
            return obsidian.read([start], file_name)
    document = read_document(text, file_name)
    prose = sum("|" not in line for line in text.split("\n") if line.strip())
    if document.drafts or document.rooms:
        return document
    lone = table_rows.read_csv(text, "|") if prose <= _AROUND_A_TABLE else None  # which needs no AC
    return lone or _csv_in_markdown(text) or document


def _csv_in_markdown(text: str) -> FoundInFile | None:
    """Read rows that stand in a code fence, or under comments that look like headings."""
    rows = _AROUND_ROWS.sub("", text)
    return None if rows == text or _MARKDOWN.search(rows) else table_rows.read_csv(rows, ",;\t")


def nothing_in(leftovers: Sequence[Leftover]) -> Refusal:
    """Return the refusal for a document with no creature and no encounter."""
    if not leftovers:
        return unknown_format()
    first = leftovers[0]
    return Refusal(
        f"No creature was found. Line {first.line + 1}, {quoted(first.text)}, has game numbers, but a creature needs a "
        "name, an AC, and hit points or hit dice beside it: “Sump Lizard: AC 13, HP 17. Bite +4, 1d10+2”."
    )


def _unwrapped(outer: Node) -> Node | list[Node]:
    if beyond_reader.knows(outer):
        return [outer]  # its `creatures` are its pets
    listed = next((outer[key] for key in _LISTS if isinstance(outer[key].value, list)), None)
    if listed is not None:
        return listed
    if _reader(outer):
        return [outer]
    named = [one for _, one in outer.items() if "name" in one or "Name" in one]  # by name, or in an envelope
    return named if any(map(_reader, named)) else [outer]


def _reader(one: Node) -> ModuleType | None:
    return next((reader for reader in _JSON_READERS if reader.knows(one)), None)
