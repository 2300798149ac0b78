"""Finds which of many patterns a text could match, without looking for the words of each."""

from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class CueIndex(Generic[T]):
    """Items, each with a cue: some words that a text must hold. They are filed under the longest whole one."""

    def __init__(self, cued: Iterable[tuple[str, T]]) -> None:
        self._cued = list(cued)
        self._places: dict[str, list[int]] = {"": []}
        for place, (cue, _) in enumerate(self._cued):
            self._places.setdefault(max(cue.split(" ")[1:-1], key=len, default=""), []).append(place)

    def cued_by(self, text: str) -> list[T]:
        """Return the items whose cue is in the text, in their order."""
        words = self._places.keys() & {"", *text.split(" ")}
        found = [place for word in words for place in self._places[word] if self._cued[place][0] in text]
        return [self._cued[place][1] for place in sorted(found)]
