"""Reads a table of monsters or characters, one to a row, and undoes what a spreadsheet did to its cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from unicodedata import normalize

from msgspec.structs import replace

from flatfoot.bestiary.building import Passage, stated
from flatfoot.bestiary.entries.shorthand import has_attack, spelled_out
from flatfoot.bestiary.parse5e.block_body import read_body
from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.entry_headings import SECTIONS
from flatfoot.bestiary.parse_bx.builder_bx import StatLine
from flatfoot.bestiary.readers.common.field_names import ATTACK_FIELDS, header_from_facts, is_header_row, match_columns
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile, failed_draft
from flatfoot.bestiary.readers.common.json_node import Node
from flatfoot.bestiary.readers.common.markup import (
    attack_wording,
    class_named,
    damage_wording,
    plain_paragraphs,
    with_sign,
)
from flatfoot.bestiary.text.prose import paragraphs, signed, tidy
from flatfoot.rules.creatures.creature import ABILITIES
from flatfoot.rules.refusal import Refusal

Row = Sequence[str]

TITLE = "Spreadsheet"
_TITLE_ROWS = 20
_SUMMARY = re.compile(r"(?:grand |sub ?)?totals?:?|sum:?|average:?", re.IGNORECASE)


def read_csv(text: str, delimiters: str) -> FoundInFile | None:
    """Read the text as a table. Return None if no delimiter makes a header of any of the first rows."""
    for delimiter in delimiters:
        try:
            first = list(islice(_rows(text[:100_000], delimiter), _TITLE_ROWS))
        except Refusal:
            continue
        if any(map(is_header_row, first)):
            return read_tables([list(_rows(text, delimiter))])
    return None


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from rows
    except csv.Error as error:
        raise Refusal(f"The table is broken at line {rows.line_num}: {error}.") from None


def read_tables(tables: Iterable[Sequence[Row]]) -> FoundInFile:
    drafts: list[CreatureDraft] = []
    unused: list[str] = []
    columns: dict[str, int] = {}
    inferred = False
    for rows in tables:
        top = next((n for n, row in enumerate(rows[:_TITLE_ROWS]) if is_header_row(row)), None)
        if top is None:
            continue
        headers, columns = rows[top], match_columns(rows[top])
        unused += (tidy(title) for at, title in enumerate(headers) if at not in columns.values() and title.strip())
        party = "cr" not in columns and (
            bool({"player", "class", "level"} & set(columns))
            or headers[columns["name"]].lower().startswith(("char", "pc", "party", "hero"))
        )
        if _holds_modifiers(rows[top + 1 :], columns):
            columns = {f"{field} mod" if field in ABILITIES else field: at for field, at in columns.items()}
        inferred |= any(f"{ability} mod" in columns and ability not in columns for ability in ABILITIES)
        for number, row in enumerate(rows[top + 1 :], top + 2):
            if row == headers or not any(cell.strip("-: ") for cell in row) or row[0].startswith("```"):
                continue
            cells = {
                field: unformatted(field, row[at].strip()) if at < len(row) else "" for field, at in columns.items()
            }
            name = cells["name"] or f"Row {number}"
            if fault := _why_no_creature(row, len(headers), columns, cells):
                drafts.append(failed_draft(name, f"Row {number} {fault}"))
            else:
                drafts.append(CreatureDraft(name, partial(_fields, cells, party), cells.get("hp", "")))
    if not columns:
        raise Refusal(f"No sheet has a header in its first {_TITLE_ROWS} rows. One needs Name and a fact, such as AC.")
    if not drafts:
        raise Refusal("No creature was found: the table has a header, and no rows under it.")
    notes = [f"These columns were not read: {', '.join(dict.fromkeys(unused))}."] if unused else []
    if inferred:
        notes.append("The abilities are given as modifiers. Each became the even score that has it.")
    return FoundInFile(TITLE, drafts, notes=notes)


def name_column(header: Row) -> int:
    return match_columns(header)["name"]


def _why_no_creature(row: Row, width: int, columns: dict[str, int], cells: dict[str, str]) -> str:
    """Return why the row is no creature, or ""."""
    if _SUMMARY.fullmatch(cells["name"]):
        return "sums up the others, so it is not a creature."
    if any(cell.strip() for cell in row[width:]):
        return "has more cells than the header. A comma may lack its quotes."
    numbers = [cells[field] for field in ("ac", "hp", "cr") if field in cells]
    if len(row) <= max(columns.values()):
        if sum(bool(cell.strip()) for cell in row) == 1:
            return "is one cell, so it looks like a remark."
        if numbers and not any(number[:1].isdigit() for number in numbers):
            return "stops short and has no numbers. It may be the rest of a cell that lacks its quotes."
    return ""


def _holds_modifiers(rows: Sequence[Row], columns: dict[str, int]) -> bool:
    """Return whether the ability columns hold modifiers.

    A beast's Int may be 2, but no table's Dex scores are all 5 or less.
    """
    places = [(ability, columns[ability]) for ability in ABILITIES if ability in columns]
    cells = [
        cell for row in rows for key, at in places if at < len(row) and (cell := stated(unformatted(key, row[at])))
    ]
    if not cells or not all(map(MODIFIER.fullmatch, cells)):
        return False
    return not all(map(str.isdecimal, cells)) or ("dex" in columns and len(cells) > 2 and max(map(int, cells)) <= 5)


def _fields(cells: dict[str, str], party: bool) -> Printed | StatLine:
    def cell(field: str) -> str:
        return cells.get(field, "")

    if not party and ("thac0" in cells or ("hit_dice" in cells and "cr" not in cells and "d" not in cell("hit_dice"))):
        return StatLine(
            **{field: cell(field) for field in ("name", "ac", "hp", "damage", "saves", "morale", "alignment", "xp")},  # type: ignore[arg-type]
            hd=cell("hit_dice"),
            thac0=cell("thac0") or with_sign(cell("to_hit")),
            attacks=cell("attack"),
            movement=cell("speed"),
            lore=cell("lore"),
        )
    return replace(
        header_from_facts({field: Node(cell(field)) for field in cells}),
        name=cells["name"],
        character=party,
        class_name=class_named(cell("class")),
        level=cell("level") or "".join(re.findall(r"\b\d{1,2}$", cell("class"))) if "cr" not in cells else None,
        scores={ability: cell(ability) or score_for_modifier(cell(f"{ability} mod")) for ability in ABILITIES},
        passages=list(_passages(cells)),
        lore=cell("lore"),
    )


def _passages(cells: dict[str, str]) -> Iterator[Passage]:
    lines = [
        line
        for section in SECTIONS
        if cells.get(section)
        for line in (section.title(), *paragraphs(plain_paragraphs(cells[section])).split("\n"))
    ]
    yield from read_body(cells["name"], lines).passages if lines else ()
    for number in dict.fromkeys(field.partition(" ")[2] for field in sorted(cells) if field.startswith(ATTACK_FIELDS)):
        attack, bonus, *damage = (stated(cells.get(f"{field} {number}".strip())) for field in ATTACK_FIELDS)
        yield from _attack(f"Attack {number}".strip(), attack, bonus, damage_wording(*damage))


def _attack(unnamed: str, attack: str, bonus: str, damage: str) -> Iterator[Passage]:
    name = attack if attack[:1].isalpha() else unnamed
    if not bonus and re.fullmatch(r"[-+]\d{1,2}", attack):
        attack, bonus = "", attack
    if bonus:
        yield Passage(name, attack_wording(bonus, damage))
    elif has_attack(typed := f"{attack}, {damage}".rstrip(", ")):
        yield from spelled_out(Passage(unnamed, typed))
    elif damage and not attack.startswith("+"):
        yield Passage(name, f"The target takes {damage} damage." if damage.isdecimal() else damage)
    elif attack:
        yield Passage(unnamed, f"{attack} {damage}")


MODIFIER = re.compile(r"[-+−–]\d{1,2}|\d", re.ASCII)

_WORDS = ("name", "lore")
_COUNTS = ("hp", "xp")  # whole, and large enough to have thousands
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[ .,'’]\d{3}", re.ASCII)
_FORMATTED = re.compile(
    r"[-+]?\d{1,6}(?:[.,]\d{1,20})?[Ee][-+]?\d{1,2}|[-+]?\d{1,6}(?:,\d{1,2}|\.0{1,2})|0[.,]\d{1,3}", re.ASCII
)
_NEGATIVE = re.compile(r"\((\d{1,2})\)|(\d{1,2})-", re.ASCII)  # as accountants write it
_MONTHS = {"jan": "1", "feb": "2", "apr": "4", "aug": "8"}
_DATE = re.compile(
    r"(?:\d{4}[-/.])?(\w{1,9})[-/. ]{1,2}(\w{1,9})(?:[-/., ]{1,2}\d{2,4})?(?:[ T][\d:]{4,8}(?: ?[AP]M)?)?"
)


def unformatted(field: str, cell: str) -> str:
    """Return the cell as it was meant, before a spreadsheet formatted it."""
    if field in _WORDS or len(cell) > 30 or cell.isalpha():
        return cell
    text = normalize("NFKC", cell).replace("\u2044", "/")
    if field in _COUNTS and _THOUSANDS.fullmatch(text):
        return re.sub(r"\D", "", text)
    if _FORMATTED.fullmatch(text):
        number = f"{float(text.replace(',', '.')):.10g}"
        return f"+{number}" if text.startswith("+") else number
    if negative := _NEGATIVE.fullmatch(text):
        return f"-{negative[1] or negative[2]}"
    return _undated(text) if field == "cr" else text


def score_for_modifier(modifier: str) -> str:
    return str(10 + 2 * signed(modifier)) if MODIFIER.fullmatch(modifier) else modifier


def _undated(cr: str) -> str:
    """Return the challenge rating that a date stands for.

    A spreadsheet turns 1/4 into the 4th of January or the 1st of April. Either way it can only have been 1/4.
    """
    if not (date := _DATE.fullmatch(cr)) or re.fullmatch(r"\d{1,3}\.\d{1,9}", cr):
        return cr
    one, other = sorted(_MONTHS.get(part[:3].lower(), part).lstrip("0") for part in date.groups())
    return f"1/{other}" if one == "1" and other in ("2", "4", "8") else cr
