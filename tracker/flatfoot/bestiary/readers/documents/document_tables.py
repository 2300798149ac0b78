"""Tells what each table of a document holds, and turns those that are part of a stat block into its lines."""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary.building import stated
from flatfoot.bestiary.readers.common.field_names import field_named, match_columns
from flatfoot.bestiary.readers.common.markup import with_sign
from flatfoot.bestiary.readers.documents.block_names import ROSTER
from flatfoot.bestiary.readers.documents.document_lines import ROW_HEADING, Line, plain_words
from flatfoot.rules.creatures.creature import ABILITIES

_BORDER = re.compile(r"(?<!\\)\|(?![^\[\]]{0,200}\]\])")
_COUNT = re.compile(r"(?i)#|no\.?|qty\.?|quantity|count|number|amount|how many")
_DIE = re.compile(r"(?i)\d?d(?:\d{1,3}|%)\b|roll\b")
_ROSTER = re.compile(rf"(?i)(?:{ROSTER})(?:\(s\))?")
_PLACE = re.compile(r"(?i)location|room|area|place|hex|key|scene|wave|encounter")
_VALUE = re.compile(r"(?i)stats?|values?|details?")
_TO_HIT = re.compile(r"(?i)hit|bonus|atk|attack|mod")
_DAMAGE = re.compile(r"(?i)damage|dmg")
_DC = re.compile(r"\bDC:? ?(\d{1,2})")
_SAVED = re.compile(rf"(?i)\b({'|'.join(ABILITIES)})\w{{0,9}} (?:sav|DC)|DC ?\d\d? ({'|'.join(ABILITIES)})")
_SIGNED = re.compile(r"[-+−–]\d{1,2}\b")


class CreatureTable(NamedTuple):
    """A table with a creature to a row, under its header."""

    rows: list[list[str]]
    lines: list[int]  # of each row, in the source
    counts: list[str]  # for each row, or "" where the table has none


def read_tables(lines: list[Line]) -> tuple[list[Line], list[CreatureTable]]:
    """Return the lines with facts and attacks taken out of their tables, and the tables of whole creatures."""
    kept: list[Line] = []
    tables = []
    for is_table, run in groupby(lines, lambda line: line.row):
        for rows in _split_at_gaps(list(run)) if is_table else [list(run)]:
            if not is_table or "DEX" in rows[0].text[:40]:
                kept += rows
            elif table := _creature_table(rows, cells := [_cells(row) for row in rows]):
                tables.append(table)
            else:
                kept += _as_lines(rows, cells)
    return kept, tables


def _split_at_gaps(rows: list[Line]) -> Iterator[list[Line]]:
    starts = [at for at, row in enumerate(rows) if row.gap or not at]
    return (rows[start:end] for start, end in zip(starts, [*starts[1:], len(rows)], strict=True))


def _cells(row: Line) -> list[str]:
    return list(map(plain_words, _marked_cells(row)))


def _marked_cells(row: Line) -> list[str]:
    return [cell.strip() for cell in _BORDER.split(row.text.removeprefix("|").removesuffix("|"))]


def _creature_table(rows: list[Line], cells: list[list[str]]) -> CreatureTable | None:
    numbers = [row.number for row in rows]
    if len(cells[0]) > 2 and {"ac", "hp"} <= {field_named(row[0]) for row in cells[1:]} and all(cells[0][1:]):
        if any(field_named(title) or re.match(r"(?i)value|notes?|details?", title) for title in cells[0][1:]):
            return None
        cells = [list(column) for column in zip_longest(*cells, fillvalue="")]  # a creature to a column
        cells[0][0], numbers = "Name", numbers[:1] * len(cells)
    header = cells[0]
    columns = match_columns(header)
    if len(cells) < 2 or "ac" not in columns or not {"hp", "hit_dice"} & set(columns):
        return None
    counted = next((at for at, title in enumerate(header) if _COUNT.fullmatch(title)), None)
    if "name" not in columns:
        first = 1 if counted == 0 or _DIE.match(header[0]) else 0
        if first in columns.values() and first != columns.get("kind"):
            return None
        if not all(re.search(r"[^\W\d]{2}", "".join(row[first : first + 1])) for row in cells[1:]):
            return None  # a table of figures by level or by challenge
        header[first] = "Name"
    if counted is None or (header[counted] == "#" and [row[counted] for row in cells[1:3]] == ["1", "2"]):
        return CreatureTable(cells, numbers, [""] * len(cells))
    counts = ["".join(row[counted : counted + 1]) for row in cells]
    return CreatureTable([[*row[:counted], *row[counted + 1 :]] for row in cells], numbers, counts)


def _as_lines(rows: list[Line], cells: list[list[str]]) -> list[Line]:
    header, body = cells[0], list(zip(rows[1:], cells[1:], strict=True))
    fields = [field_named(title) for title in header]

    def written(pairs: list[tuple[Line, str]]) -> list[Line]:
        return [replace(row, text=text, row=False, bullet=True) for row, text in pairs]

    if _DIE.match(header[0]):
        return rows
    if rooms := _rooms(header, rows[1:]):
        return rooms
    if len(body) == 1 and {"ac", "hp"} & set(fields) and _SIGNED.sub("", header[-1]).strip("0123456789 "):
        row, values = body[0]
        return written([(row, f"**{title}:** {value}") for title, value in zip(header, values, strict=False)])
    if attacks := _attacks(header, body):
        return written(attacks)
    labelled = [(row, values) for row, values in zip(rows, cells, strict=True) if any(values)]
    if not re.search(r"\d", rows[0].text) and any(header) and (not fields[0] or _VALUE.fullmatch(header[-1])):
        labelled = labelled[1:]  # "Stat | Value"
    labels = {field_named(values[0]) for _, values in labelled}
    if labels >= set(ABILITIES) and len(labelled) == len(ABILITIES):
        return [row for row, _ in labelled]
    if len(header) == 2 or labels & {"ac", "hp", "class", "speed"}:
        return written([(row, text) for row, values in labelled for text in _pairs(values)])
    return rows


def _rooms(header: list[str], rows: list[Line]) -> list[Line]:
    """Return a heading, a roster and notes for each row of a table of places and who is there, or else nothing."""
    roster = next((at for at in reversed(range(len(header))) if _ROSTER.fullmatch(header[at])), None)
    place = next((at for at, title in enumerate(header) if at != roster and _PLACE.fullmatch(title)), None)
    if roster is None or place is None:
        return []
    counted = next((at for at, title in enumerate(header) if title != "#" and _COUNT.fullmatch(title)), None)
    lines, name = [], ""
    for row in rows:
        cell = dict(enumerate(_marked_cells(row)))
        texts = [f"**Creatures:** {cell.get(counted, '') if counted is not None else ''} {cell.get(roster, '')}"]
        texts += (
            f"{title}: {cell[at]}"
            for at, title in enumerate(header)
            if cell.get(at) and at not in (place, roster, counted)
        )
        here = plain_words(cell.get(place, ""))
        if here and (here != name or counted is None):  # with a column of counts, a room takes a row for each kind
            lines.append(replace(row, text=(name := here), heading=ROW_HEADING, row=False, cell=True))
        lines += (replace(row, text=" ".join(text.split()), row=False, gap=True, cell=True) for text in texts)
    return lines


def _pairs(values: list[str]) -> Iterator[str]:
    """Yield a row's facts. It may hold two or three, side by side."""
    side_by_side = len(values) % 2 == 0 and any(map(field_named, values[2::2]))
    for label, *rest in (values[at : at + 2] for at in range(0, len(values), 2)) if side_by_side else [values]:
        value = " — ".join(filter(None, rest))
        if label or value:
            yield f"**{label.rstrip(':')}:** {value}" if label and value else label or value


def _attacks(header: list[str], body: list[tuple[Line, list[str]]]) -> list[tuple[Line, str]]:
    """Return an entry for each row of a table of attacks, or nothing for another table."""
    damage = next((at for at, title in enumerate(header) if at and _DAMAGE.search(title)), None)
    bonus = next((at for at, title in enumerate(header) if at not in (0, damage) and _TO_HIT.search(title)), None)
    if damage is None or bonus is None:
        return []
    kind = next((at for at, title in enumerate(header) if at > damage and title.lower().endswith("type")), damage)
    entries = []
    for row, values in body:
        cell = dict(enumerate(map(stated, values)))
        roll = with_sign(cell.get(bonus, ""))
        roll = f"{roll} to hit" if _SIGNED.fullmatch(roll) else roll
        harm = " ".join(cell.get(at, "") for at in dict.fromkeys((damage, kind))).strip()
        whole = " ".join(values)
        if not _SIGNED.match(roll) and (dc := _DC.search(whole)) and (ability := _SAVED.search(whole)):
            roll = f"DC {dc[1]} {ability[1] or ability[2]} save"
        others = (
            f"{header[at]} {text}" if text[0].isdecimal() else text
            for at, text in cell.items()
            if text and at < len(header) and at not in (0, bonus, damage, kind)
        )
        if cell[0]:
            entries.append((row, f"***{cell[0]}.*** " + ". ".join([", ".join(filter(None, (roll, harm))), *others])))
    return entries
