"""A cache of one entry, for what is derived from a value that cannot be hashed."""

from collections.abc import Callable
from typing import Generic, TypeVar

Source = TypeVar("Source")
Result = TypeVar("Result")


class LastResultCache(Generic[Source, Result]):
    """Calls `make` again only for a different object. State is immutable, so the same object has the same content."""

    def __init__(self, make: Callable[[Source], Result]) -> None:
        self._make = make
        self._last: tuple[Source, Result] | None = None

    def __call__(self, source: Source) -> Result:
        last = self._last
        if last is None or last[0] is not source:
            last = self._last = source, self._make(source)
        return last[1]
