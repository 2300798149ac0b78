"""Asks the rules once about each state that comes up, and answers for all fights at once by looking it up."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import numpy as np

from flatfoot.forecast.odds.damage_grid import Array
from flatfoot.rules.refusal import Refusal

T = TypeVar("T", bound=Hashable)
TOO_VARIED = "This fight has too many different creatures and attacks to forecast."
_UNKNOWN = np.iinfo(np.intp).min
_MOST_PAIRS = 2_000_000
NUMBER = np.int16  # holds the number of any value
_MOST_VALUES = np.iinfo(NUMBER).max


class Numbered(list[T]):
    """Gives each new value the next number."""

    def __init__(self, *values: T) -> None:
        super().__init__(values)
        self._numbers = {value: n for n, value in enumerate(values)}

    def number(self, value: T) -> int:
        n = self._numbers.setdefault(value, len(self))
        if n == len(self):
            if n > _MOST_VALUES:
                raise Refusal(TOO_VARIED)
            self.append(value)
        return n


class Memo(Generic[T]):
    """Remembers a whole-number function of numbered values, and looks it up for an array of their numbers."""

    def __init__(self, values: list[T], work: Callable[[T], int]) -> None:
        self._values, self._work = values, work
        self._known = np.empty(0, np.intp)

    def __call__(self, numbers: Array) -> Array:
        if len(self._values) > len(self._known):
            self._known = np.append(self._known, np.full(len(self._values), _UNKNOWN))
        return _looked_up(self._known, numbers, self._one)

    def _one(self, number: int) -> int:
        return self._work(self._values[number])


class PairMemo:
    """Remembers a whole-number function of two numbered values, and looks it up for arrays of their numbers."""

    def __init__(self, rows: list[Any], columns: list[Any], work: Callable[[Any, Any], int]) -> None:
        self._rows, self._columns, self._work = rows, columns, work
        self._known = np.empty((0, 0), np.intp)

    def __call__(self, rows: Array, columns: Array) -> Array:
        height, width = self._known.shape
        if len(self._rows) > height or len(self._columns) > width:
            shape = max(height, len(self._rows) * 5 // 4), max(width, len(self._columns) * 5 // 4)
            if shape[0] * shape[1] > _MOST_PAIRS:
                raise Refusal(TOO_VARIED)
            known = np.full(shape, _UNKNOWN)
            known[:height, :width] = self._known
            self._known, width = known, shape[1]
        keys = rows.astype(np.intp, copy=False) * width
        keys += columns
        return _looked_up(self._known.ravel(), keys, self._one)

    def _one(self, key: int) -> int:
        row, column = divmod(key, self._known.shape[1])
        return self._work(self._rows[row], self._columns[column])


def _looked_up(known: Array, keys: Array, work: Callable[[int], int]) -> Array:
    """Return `known[keys]`, after working out the entries that are still missing."""
    found: Array = known.take(keys)
    if len(found) and found.item(found.argmin()) == _UNKNOWN:  # quicker than min
        for key in set(keys[found == _UNKNOWN].tolist()):
            known[key] = work(key)
        found = known.take(keys)
    return found
