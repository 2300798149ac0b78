"""A cache of one entry, for what is derived from a value that cannot be hashed."""

from collections.abc import Callable
from typing import Generic, TypeVar

Source = TypeVar("Source")
Made = TypeVar("Made")


class LastResultCache(Generic[Source, Made]):
    """Calls `make` again only for a different object. State is immutable, so the same object has the same content."""

    def __init__(self, make: Callable[[Source], Made]) -> None:
        self._make = make
        self._last: tuple[Source, Made] | None = None

    def __call__(self, source: Source) -> Made:
        last = self._last
        if last is None or last[0] is not source:
            last = self._last = source, self._make(source)
        return last[1]
