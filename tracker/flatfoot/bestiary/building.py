"""What the builders share: a printed value made regular, and the report of those that could not be read."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct

from flatfoot.bestiary.text.prose import tidy
from flatfoot.bestiary.text.resistance_lines import Listed, read_resistances
from flatfoot.rules.creatures.action import Kind
from flatfoot.rules.creatures.creature import MAX_NAME, Creature
from flatfoot.rules.refusal import Refusal, quoted

T = TypeVar("T")
Value = str | int | float | None

_BLANK = ("", "-", "–", "—", "--", "⏤", "n/a")
_NOTHING_LISTED = Listed((), (), ())


class FieldReader:
    """Collects a creature's header lines, and a note for each value that could not be read."""

    def __init__(self) -> None:
        self.lines: dict[str, str] = {}
        self.unread: list[str] = []

    def show(self, label: str, value: Value) -> None:
        if text := stated(value):
            self.lines[label] = text

    def read(self, label: str, value: Value, reader: Callable[[str], T]) -> T | None:
        if value is None or not (text := stated(value)):
            return None
        try:
            return reader(text)
        except Refusal as refusal:
            self.lines[label] = text
            self.unread.append(f"{label} {quoted(text)} was not read: {str(refusal).rstrip('.')}.")
            return None

    def listed(self, label: str, value: str) -> Listed:
        if not value:
            return _NOTHING_LISTED
        self.show(label, value)
        found = read_resistances(stated(value))
        self.unread += (f"{label}: {quoted(clause)} is left to the GM." for clause in found.unread)
        return found


@lru_cache(maxsize=1024, typed=True)
def stated(value: Value) -> str:
    text = "" if value is None or value == "" else tidy(str(value))
    return "" if text.lower() in _BLANK else text


UNNAMED = "Unnamed creature"
NO_AC = "No Armor Class was found."


class Built(Struct, frozen=True):
    creature: Creature
    unread: tuple[str, ...] = ()  # one sentence for each thing that was not understood; its text stays in the creature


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
