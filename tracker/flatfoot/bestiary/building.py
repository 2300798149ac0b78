"""What the 5e and B/X builders share: their result, an entry's text, and the report of values that were not read."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct

from flatfoot.bestiary.text.prose import tidy
from flatfoot.bestiary.text.resistance_lines import ResistanceLine, read_resistances
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.creature import MAX_NAME, Creature
from flatfoot.rules.refusal import Refusal, quoted

T = TypeVar("T")
Value = str | int | float | None

_BLANK = ("", "-", "–", "—", "--", "⏤", "n/a")
_NOTHING_LISTED = ResistanceLine((), (), ())


class FieldReader:
    """Collects a creature's header lines, and a note for each value that could not be read."""

    def __init__(self) -> None:
        self.lines: dict[str, str] = {}
        self.unread: list[str] = []

    def show(self, label: str, value: Value) -> None:
        """Keep the value as a header line, if it is stated."""
        if text := stated(value):
            self.lines[label] = text

    def read(self, label: str, value: Value, reader: Callable[[str], T]) -> T | None:
        """Return what `reader` makes of the value. If it refuses, keep the text, note why and return None."""
        if value is None or not (text := stated(value)):
            return None
        try:
            return reader(text)
        except Refusal as refusal:
            self.lines[label] = text
            self.unread.append(f"{label} {quoted(text)} was not read: {str(refusal).rstrip('.')}.")
            return None

    def listed(self, label: str, value: str) -> ResistanceLine:
        """Read a line of resistances, immunities or vulnerabilities."""
        if not value:
            return _NOTHING_LISTED
        self.show(label, value)
        found = read_resistances(stated(value))
        self.unread += (f"{label}: {quoted(clause)} is left to the GM." for clause in found.unread)
        return found


@lru_cache(maxsize=1024, typed=True)
def stated(value: Value) -> str:
    """Return the value as tidy text, or "" if it is blank or a dash."""
    text = "" if value is None or value == "" else tidy(str(value))
    return "" if text.lower() in _BLANK else text


UNNAMED = "Unnamed creature"
NO_AC = "No Armor Class was found."


class BuiltCreature(Struct, frozen=True):
    creature: Creature
    unread: tuple[str, ...] = ()  # one sentence for each thing that was not understood; its text stays in the creature
    wounds: int = 0  # the hit points that a character has lost


def creature_name(printed: str) -> str:
    if not (name := tidy(printed)):
        raise Refusal("The creature has no name.")
    if len(name) > MAX_NAME:
        raise Refusal(f"The name {quoted(name)} is longer than {MAX_NAME} characters.")
    return name


class Passage(Struct, frozen=True):
    """One entry as printed. The heading includes its parenthesis: "Fire Breath (Recharge 5–6)"."""

    heading: str
    text: str
    kind: Kind = "action"
