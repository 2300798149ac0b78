"""What a reader finds in a file, before any of it is built."""

from collections.abc import Callable, Sequence
from functools import cache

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


class FoundInFile(Struct, frozen=True):
    format: str
    drafts: Sequence[CreatureDraft]
    lineups: Sequence[FoundEncounter] = ()
    notes: Sequence[str] = ()  # about the file as a whole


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
