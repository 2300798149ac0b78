"""The library of an open campaign. A record that cannot be read is left out and reported, and the rest are used."""

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from contextlib import suppress
from typing import Any, TypeVar

from flatfoot.library.shelves import SHELVES, Library, Records, Shelf
from flatfoot.rules.refusal import quoted
from flatfoot.storage.errors import UNDECODABLE, StorageError, decoding, explained
from flatfoot.storage.fight_records import Row
from flatfoot.storage.store import Store

T = TypeVar("T")
Part = TypeVar("Part")


class StoredRecords(Records[T]):
    """A shelf that skips damaged records, and reports each once. Only asking for one by its key is refused."""

    def __init__(self, shelf: Shelf[T], bodies: dict[str, bytes], store: Store) -> None:
        super().__init__(shelf, bodies)
        self._store, self._reported = store, set[str]()

    def __getitem__(self, key: str) -> T:
        if key not in self._whole:
            self._whole[key] = self._read(key, self._shelf.decoder.decode)
        return self._whole[key]

    def get(self, key: str, default: Any = None) -> Any:
        with suppress(KeyError, StorageError):
            return self[key]
        return default

    def items(self) -> ItemsView[str, T]:
        return self._readable().items()

    def values(self) -> ValuesView[T]:
        return self._readable().values()

    def skimmed(self, read: Callable[[bytes], Part]) -> Mapping[str, Part]:
        with suppress(*UNDECODABLE):
            return super().skimmed(read)
        parts = self._parts[read]
        for key in [key for key in self if key not in parts]:
            with suppress(StorageError):
                parts[key] = self._read(key, read)
        return parts

    def rows(self) -> Iterator[Row]:
        return ((self._shelf.kind, key, body) for key, body in self._bodies.items())

    def _readable(self) -> dict[str, T]:
        return {key: value for key in self if (value := self.get(key)) is not None}

    def _read(self, key: str, read: Callable[[bytes], Part]) -> Part:
        body = self._bodies[key]
        with suppress(*UNDECODABLE):
            return read(body)
        try:
            name = f"the {self._shelf.kind} {quoted(str(key)) if key else 'record'}"
            with explained("read", self._store.path), decoding(name):
                return read(body)
        except StorageError as error:
            if key not in self._reported:
                self._reported.add(key)
                self._store.trouble = error
            raise


class StoredLibrary(Library):
    def __init__(self, store: Store) -> None:
        super().__init__(store.read)
        self._store = store
        self.written: dict[tuple[str, str], bytes | None] = {}  # since the file was read, for a rescue without it

    def all(self, shelf: Shelf[T]) -> Records[T]:
        if shelf.kind not in self._loaded:
            try:
                self._loaded[shelf.kind] = StoredRecords(shelf, dict(self._read(shelf.kind)), self._store)
            except StorageError as error:
                self._store.trouble = error
                return Records(shelf, {})
        return self._loaded[shelf.kind]

    def note(self, records: Iterable[Row]) -> None:
        shelved = [row for row in records if row[0] in SHELVES]
        self.written.update(((kind, key), body) for kind, key, body in shelved)
        super().note(shelved)

    def in_memory(self) -> dict[str, list[Row]]:
        """Return the rows of the shelves that have been read, by kind."""
        return {kind: list(shelf.rows()) for kind, shelf in self._loaded.items() if isinstance(shelf, StoredRecords)}
