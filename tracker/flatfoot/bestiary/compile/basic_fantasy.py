"""Reads the monsters of Basic Fantasy's core rules from `bfrpg-data`, and their evasion from bx-evasion.toml."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.parse_bx.builder_bx import StatLine
from flatfoot.rules.armor.worn_armor import NATURAL_RUNGS
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.record import Record, table

_NEXT_CHAPTER = "PART 7: TREASURE"  # the file runs the last monster's description on into the rest of the book


class _Stat(Struct):
    raw: str | None = None


class _Provenance(Struct):
    book: str


class _Table(Struct):
    rows: list[list[str]]


class _Monster(Struct):
    name: str
    provenance: _Provenance
    stats: dict[str, _Stat | None]
    description: list[str] = []
    tables: list[_Table] = []


class _File(Struct):
    data: list[_Monster]


def read_monsters(package: Path, source: str) -> Iterator[StatLine]:
    """Yield the core book's monsters. The field guides in the same file are under another licence."""
    for monster in msgspec.json.decode((package / "data" / "bestiary.json").read_bytes(), type=_File).data:
        if monster.provenance.book != "core":
            continue
        # A dash on each side marks a cell that spans the book's columns.
        raw = {key: (stat.raw or "").strip("– ") if stat else "" for key, stat in monster.stats.items()}
        rows = (_row(row) for table in monster.tables for row in table.rows)
        yield StatLine(
            name=monster.name,
            source=source,
            basic_fantasy=True,
            ac=raw.get("armor_class"),
            hd=raw.get("hit_dice"),
            attacks=raw.get("attacks", ""),
            damage=raw.get("damage", ""),
            movement=raw.get("movement", ""),
            saves=raw.get("save_as", ""),
            morale=raw.get("morale"),
            xp=raw.get("xp"),
            lines={"Number Appearing": raw.get("no_appearing", ""), "Treasure Type": raw.get("treasure_type", "")},
            lore="\n".join([*monster.description, *rows]).partition(_NEXT_CHAPTER)[0],
        )


def _row(cells: list[str]) -> str:
    """Return a table's row as one line. The file repeats a cell that spans columns in each of them."""
    label, *values = cells
    if len(set(values)) == 1:
        values = [value for value in values[:1] if value != label]
    return f"{label}: {' | '.join(values)}" if values else label


_DICE = ("1d4", "1d6", "1d8", "2d6")  # the standard ladder, in the order of NATURAL_RUNGS


class _EvasionRow(Record, frozen=True):
    evasion: int
    soak: Literal["none", "worn", "1d4", "1d6", "1d8", "2d6"]


@cache
def _evasion_table() -> dict[str, _EvasionRow]:
    return table("bx-evasion", dict[str, _EvasionRow])


def with_evasion(monster: Creature) -> Creature:
    """Return a Basic Fantasy monster with its nimbleness, and the natural armor that gives its soak die."""
    label = _evasion_table()[monster.name]
    nimbleness = label.evasion - 10
    if label.soak not in _DICE:
        return replace(monster, nimbleness=nimbleness, hide=0)
    rung = _DICE.index(label.soak)
    hide = max(monster.remainder - nimbleness, NATURAL_RUNGS[rung])
    if rung + 1 < len(NATURAL_RUNGS):
        hide = min(hide, NATURAL_RUNGS[rung + 1] - 1)
    return replace(monster, nimbleness=nimbleness, hide=hide)
