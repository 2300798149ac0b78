"""The records that a campaign keeps beside its fight. Each is decoded when it is first wanted."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from typing import Any, Generic, Literal, TypeVar

import msgspec

from flatfoot.library.day import Day
from flatfoot.library.encounter import Encounter, Parked
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.effect import Effect
from flatfoot.rules.record import Record
from flatfoot.rules.ruleset import RuleSet

T = TypeVar("T")
Part = TypeVar("Part")
Roller = Literal["table", "program"]


class Settings(Record, frozen=True):
    characters: Roller = "table"  # who rolls for them in the window
    monsters: Roller = "program"

    def by_table(self, who: Combatant) -> bool:
        """Return whether this combatant's dice are rolled at the table, and not by the program."""
        return (self.characters if who.character else self.monsters) == "table"


class Shelf(Generic[T]):
    """One kind of record. `kind` is its name in the file."""

    def __init__(self, kind: str, shape: type[T]) -> None:
        self.kind, self.decoder = kind, msgspec.json.Decoder(shape)
        SHELVES[kind] = self


SHELVES: dict[str, Shelf[Any]] = {}
CREATURES = Shelf("creature", Creature)  # the GM's own, by case-folded name
SHEETS = Shelf("sheet", Creature)  # each imported character as its sheet last had it, by case-folded name
ENCOUNTERS = Shelf("encounter", Encounter)  # by an id that never changes
PLAYED = Shelf("played", bool)  # the encounters that were fought to the end, by their ids
DAYS = Shelf("day", Day)  # likewise
PARKED = Shelf("parked fight", Parked)  # by a number, the latest highest
RULE_SETS = Shelf("rule set", RuleSet)  # by name
EFFECTS = Shelf("effect", Effect)  # by case-folded label
SETTINGS = Shelf("settings", Settings)  # one, under ""
PICTURES = Shelf("picture", bytes)  # a JPEG or PNG file, by its SHA-256
PICTURE_OWNERS = Shelf("picture owner", str)  # a picture's hash, by the creature or combatant whose it is


class Records(Mapping[str, T]):
    """One shelf's records at one moment."""

    def __init__(self, shelf: Shelf[T], bodies: dict[str, bytes]) -> None:
        self._shelf, self._bodies = shelf, bodies
        self._whole: dict[str, T] = {}
        self._parts: dict[object, dict[str, Any]] = {}

    def __getitem__(self, key: str) -> T:
        if key not in self._whole:
            self._whole[key] = self._shelf.decoder.decode(self._bodies[key])
        return self._whole[key]

    def __contains__(self, key: object) -> bool:
        return key in self._bodies

    def __iter__(self) -> Iterator[str]:
        return iter(self._bodies)

    def __len__(self) -> int:
        return len(self._bodies)

    def skimmed(self, read: Callable[[bytes], Part]) -> Mapping[str, Part]:
        """Return what `read` takes from each record's JSON. A result stays the same object until its record changes."""
        parts = self._parts.setdefault(read, {})
        if len(parts) < len(self._bodies):
            parts.update({key: read(body) for key, body in self._bodies.items() if key not in parts})
        return parts

    def patched(self, changes: Mapping[str, bytes | None]) -> "Records[T]":
        """Return a copy with these records replaced. None is a deletion."""
        new = copy(self)
        new._bodies, new._whole = dict(self._bodies), dict(self._whole)
        new._parts = {read: dict(parts) for read, parts in self._parts.items()}
        for key, body in changes.items():
            for decoded in (new._whole, *new._parts.values()):
                decoded.pop(key, None)
            if body is None:
                new._bodies.pop(key, None)
            else:
                new._bodies[key] = body
        return new


class Library:
    """All of a campaign's shelves. Each is read from the file when it is first wanted."""

    def __init__(self, read: Callable[[str], Iterable[tuple[str, bytes]]] = lambda _: ()) -> None:
        self._read = read
        self._loaded: dict[str, Records[Any]] = {}

    def all(self, shelf: Shelf[T]) -> Records[T]:
        """Return a shelf's records.

        It is the same mapping until one changes, so what is derived from it can be cached.
        """
        if shelf.kind not in self._loaded:
            self._loaded[shelf.kind] = Records(shelf, dict(self._read(shelf.kind)))
        return self._loaded[shelf.kind]

    @property
    def settings(self) -> Settings:
        return self.all(SETTINGS).get("", Settings())

    def note(self, records: Iterable[tuple[str, str, bytes | None]]) -> None:
        """Update the loaded shelves with records that were just stored. None is a deletion."""
        changes: dict[str, dict[str, bytes | None]] = {}
        for kind, key, body in records:
            if kind in self._loaded:
                changes.setdefault(kind, {})[key] = body
        self._loaded.update({kind: self._loaded[kind].patched(bodies) for kind, bodies in changes.items()})
