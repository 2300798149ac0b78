"""Small tools for arrays: growing them, grouping them, and remembering an answer for each distinct key."""

from collections.abc import Callable, Hashable, Iterator
from random import Random
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Values = Any  # an array with one value for each cell, or one value for them all
Index = Array | slice
T = TypeVar("T", bound=Hashable)
ALL = slice(None)
_ROOM = 64  # places in a memo's table for each answer, so that few answers share a place


def where(mask: Array) -> Array:
    return mask.nonzero()[0]


def selected(values: Array, mask: Array) -> Array:
    """Return `values[mask]`, but sooner, and with no copy if that is all of them."""
    return values if np.count_nonzero(mask) == len(mask) else values.compress(mask)


def groups(numbers: Array) -> Iterator[tuple[int, Index]]:
    """Yield each distinct one of some small numbers, with where it stands."""
    if len(numbers) and not np.count_nonzero(numbers != numbers[0]):
        yield int(numbers[0]), ALL
        return
    for number in where(np.bincount(numbers)).tolist():
        yield number, where(numbers == number)


class Growing:
    """An array that can be added to."""

    def __init__(self, dtype: DTypeLike = np.int64) -> None:
        self._values, self.size = np.zeros(64, dtype), 0

    def __getitem__(self, index: Array) -> Array:
        return self._values.take(index)

    def append(self, value: int) -> None:
        self._make_room(1)
        self._values[self.size] = value
        self.size += 1

    def extend(self, values: ArrayLike) -> int:
        """Add some values, and return where they begin."""
        start, more = self.size, np.asarray(values)
        self._make_room(len(more))
        self.size += len(more)
        self._values[start : self.size] = more
        return start

    def _make_room(self, more: int) -> None:
        if self.size + more > len(self._values):
            old, self._values = self._values, np.zeros(2 * (self.size + more), self._values.dtype)
            self._values[: self.size] = old[: self.size]


class Numbered(Generic[T]):
    """Gives each distinct thing a number, from 0."""

    def __init__(self, *first: T) -> None:
        self.things = list(first)
        self._numbers = {thing: n for n, thing in enumerate(first)}

    def number(self, thing: T) -> int:
        number = self._numbers.setdefault(thing, len(self.things))
        if number == len(self.things):
            self.things.append(thing)
        return number


class Memo:
    """Whole numbers, remembered by key.

    A key is a sum of salts: a random 64-bit number for the question, and one for each thing that bears on its answer.
    """

    def __init__(self) -> None:
        self._answers: dict[int, int] = {}
        self._salts: dict[Hashable, np.int64] = {}
        self._random = Random(0)
        self._lay_out(bits=12)

    def salt(self, *thing: Hashable) -> np.int64:
        salt = self._salts.get(thing)
        if salt is None:
            salt = self._salts[thing] = np.int64(self._random.getrandbits(64) - 2**63 | 1)
        return salt

    def get(self, keys: Array, answer: Callable[[int], int]) -> Array:
        """Return the answer for each key. A new key's is what `answer` gives for a position that has that key."""
        places = (keys.view(np.uint64) >> self._shift).view(np.int64)  # a negative place is slow to take
        found, is_missed = self._values.take(places), self._keys.take(places) != keys
        if np.count_nonzero(is_missed):
            missed = where(is_missed)
            lacking = keys[missed].tolist()
            for key, position in dict(zip(lacking, missed.tolist(), strict=True)).items():
                if key not in self._answers:
                    self._answers[key] = answer(position)
                place = key % 2**64 >> self._shift
                self._keys[place], self._values[place] = key, self._answers[key]
            found[missed] = [self._answers[key] for key in lacking]
            if len(self._answers) * _ROOM > len(self._keys):
                self._lay_out(bits=66 - self._shift)
        return found

    def _lay_out(self, bits: int) -> None:
        self._shift, self._keys, self._values = 64 - bits, np.full(1 << bits, -1), np.zeros(1 << bits, np.int64)
        keys = np.fromiter(self._answers, np.int64)
        places = keys.view(np.uint64) >> self._shift
        self._keys[places], self._values[places] = keys, list(self._answers.values())
