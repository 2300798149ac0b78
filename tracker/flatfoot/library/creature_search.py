"""Search among the creatures that can be added to a fight: the GM's own, and the bundled ones."""

import re
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.catalog_entry import CatalogEntry, bare_kind
from flatfoot.bestiary.name_search import entry_named
from flatfoot.last_result_cache import LastResultCache
from flatfoot.library.shelves import CREATURES, Library, Records
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.rules.ruleset import RuleSet

_COUNTED = re.compile(r"\s*(?:(\d{1,6})(?:\s*x)?(?:\s+|$))?(.*)", re.DOTALL)
_ENTRY = msgspec.json.Decoder(CatalogEntry)


class CreatureFilter(msgspec.Struct, frozen=True):
    """Narrows and orders a list of entries. None lets everything through."""

    strength: tuple[float, float] | None = None  # from and to, by `measure`
    kind: str | None = None
    size: str | None = None
    source: str | None = None
    order: str = ""  # "strength" or a field of Entry; empty keeps the best match first
    descending: bool = False
    measure: Literal["cr", "hd"] = "cr"  # the game's own; a challenge of 4 and 4 hit dice are not alike

    def sift(self, entries: list[CatalogEntry]) -> list[CatalogEntry]:
        """Return the entries that pass the filter, in its order."""
        for name in ("kind", "size", "source"):
            if (wanted := getattr(self, name)) is not None:
                read = attrgetter(name)
                entries = [entry for entry in entries if read(entry) == wanted]
        if self.strength:
            (low, high), read = self.strength, attrgetter(self.measure)
            entries = [entry for entry in entries if (n := read(entry)) is not None and low <= n <= high]
        if self.order == "strength":
            return self._sorted(entries, attrgetter(self.measure), attrgetter("hd" if self.measure == "cr" else "cr"))
        if self.order == "name":
            return self._sorted(entries, lambda entry: entry.name.casefold())
        return self._sorted(entries, attrgetter(self.order)) if self.order else entries

    def _sorted(self, entries: list[CatalogEntry], *keys: Callable[[CatalogEntry], Any]) -> list[CatalogEntry]:
        """Sort by the first key. Entries for which it is None come last, sorted by the next key."""
        if not (keys and entries):
            return entries
        key = keys[0]
        known = sorted([entry for entry in entries if key(entry) is not None], key=key, reverse=self.descending)
        return known + self._sorted([entry for entry in entries if key(entry) is None], *keys[1:])


def count_and_name(typed: str) -> tuple[int | None, str]:
    """Split "3 goblins" into its count, if it has one, and its name."""
    counted = _COUNTED.fullmatch(typed)
    assert counted
    return int(counted[1]) if counted[1] else None, counted[2].strip()


def _read_entry(body: bytes) -> CatalogEntry:
    """Decode a stored creature as an `Entry`. Their fields have the same names, so the rest is skipped."""
    entry = _ENTRY.decode(body)
    return replace(entry, source="", kind=bare_kind(entry.kind))


def own_entries(library: Library) -> Mapping[str, CatalogEntry]:
    return library.all(CREATURES).skimmed(_read_entry)


# The search keeps an index for each sequence, so these stay the same objects until a creature changes.
@LastResultCache
def _own(creatures: Records[Creature]) -> Sequence[CatalogEntry]:
    return tuple(creatures.skimmed(_read_entry).values())


@LastResultCache
def _own_and_bundled(creatures: Records[Creature]) -> Sequence[CatalogEntry]:
    return (*_own(creatures), *catalog.entries())


def all_entries(library: Library) -> Sequence[CatalogEntry]:
    return _own_and_bundled(library.all(CREATURES))


def search_creatures(words: str, rules: RuleSet, library: Library) -> list[CatalogEntry]:
    """Return the creatures that match the words, best first.

    The edition's own creature of that name comes before other editions': for "giant rat" under B/X, "Rat, Giant".
    """
    found = catalog.search(words, all_entries(library), rules.game.source)
    if not words and rules.game.strength == "hd":  # or its few monsters would be lost among 5e's
        return sorted(found, key=lambda entry: entry.source not in ("", rules.game.source))
    if words and found and found[0].source not in ("", rules.game.source):
        native = entry_named(words, [catalog.entries(rules.game.source)], loose=1)
        return [native, *(entry for entry in found if entry != native)] if native else found
    return found


def creature_of(entry: CatalogEntry, library: Library) -> Creature:
    if found := catalog.load(entry) if entry.source else library.all(CREATURES).get(entry.name.casefold()):
        return found
    raise Refusal(f"The stat block of {quoted(entry.name)} cannot be read.")


def find_creature(words: str, rules: RuleSet, library: Library) -> Creature:
    return creature_of(catalog.find(words, rules.game.source, _own(library.all(CREATURES))), library)
