"""What a reader finds in a file, before any of it is built."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from flatfoot.bestiary import catalog
from flatfoot.bestiary.building import BuiltCreature
from flatfoot.bestiary.parse5e.builder_5e import Printed, build
from flatfoot.bestiary.parse_bx.builder_bx import StatLine, build_bx
from flatfoot.bestiary.spells import Spellbook
from flatfoot.rules.combatant import Side
from flatfoot.rules.refusal import Refusal

DEEPEST = 100
LARGEST = 100_000_000  # bytes


class CreatureDraft(Struct, frozen=True, eq=False):
    """One record. It is read only when it is built, so that a bad one fails alone and progress can be shown."""

    name: str
    read: Callable[[], Printed | StatLine]
    current_hp: str = ""  # a character's
    lines: range = range(0)  # where it stands in a document, from 0

    def build(self) -> BuiltCreature:
        fields = self.read()
        if isinstance(fields, StatLine):
            return build_bx(fields)
        of_2024 = any("Attack Roll:" in entry.text or "Saving Throw:" in entry.text for entry in fields.passages)
        return build(fields, _spells("srd52" if of_2024 else "srd51"))


class FoundMember(Struct, frozen=True):
    draft: CreatureDraft
    side: Side = "enemy"
    concealed: bool = False
    alias: str = ""


class FoundEncounter(Struct, frozen=True):
    """An encounter, with one member for each copy."""

    name: str
    members: Sequence[FoundMember]
    folder: str = ""
    notes: str = ""


class Fence(Struct, frozen=True):
    """A fenced block of data in a document, such as Obsidian's `statblock`."""

    kind: str
    text: str
    lines: range


class Mention(Struct, frozen=True):
    """Words of a document that may count a creature.

    The name is whole in a stat "block", where data has "named" it, where it is "marked", as in bold, or as an "item"
    of a roster with no count. In "prose", or where creatures are "listed", it is the words that follow the count.
    """

    name: str
    count: str  # as written, or ""
    line: int
    form: Literal["block", "named", "marked", "item", "listed", "prose"]
    hit_points: tuple[int, ...] = ()  # of each
    draft: CreatureDraft | None = None  # a block's
    ac: int | None = None  # in place of the creature's own
    side: Side = "enemy"
    concealed: bool = False


class CountedRoom(Struct, frozen=True):
    """The text under one heading, and what it counts."""

    name: str
    folder: str
    notes: str
    mentions: Sequence[Mention]
    lines: range
    fight: bool = False  # its heading is that of a room or a fight, and not of a list of creatures


class Leftover(Struct, frozen=True):
    """A line that looks like game numbers, and belongs to no stat block."""

    line: int
    text: str
    file: str = ""  # where several were read

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line + 1}" if self.file else f"Line {self.line + 1}"


class FoundInFile(Struct, frozen=True):
    format: str
    drafts: Sequence[CreatureDraft]
    lineups: Sequence[FoundEncounter] = ()
    notes: Sequence[str] = ()  # about the file as a whole
    rooms: Sequence[CountedRoom] = ()
    leftovers: Sequence[Leftover] = ()
    document: bool = False  # it is text to read, and not data


@cache
def _spells(source: str) -> Spellbook:
    """Return the spells of that edition, and those that only the other has."""
    return {**catalog.spellbook("srd51"), **catalog.spellbook("srd52"), **catalog.spellbook(source)}


def draft_of(fields: Printed | StatLine) -> CreatureDraft:
    return CreatureDraft(fields.name, lambda: fields)


def failed_draft(name: str, cause: str) -> CreatureDraft:
    """Return a draft that is refused with this cause when it is built."""

    def refuse() -> Printed:
        raise Refusal(cause)

    return CreatureDraft(name, refuse)


def too_deep() -> Refusal:
    return Refusal(f"The file is nested more than {DEEPEST} levels deep, which no stat block is.")


def too_large() -> Refusal:
    return Refusal(f"The file holds more than {LARGEST // 1_000_000} MB. Export fewer creatures at a time.")
