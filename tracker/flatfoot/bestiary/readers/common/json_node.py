"""A place in someone else's JSON or YAML, where anything may be missing or of another type."""

import gc
import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from flatfoot.bestiary.readers.common.found_creatures import DEEPEST, too_deep
from flatfoot.rules.refusal import Refusal, quoted

_NUMBER = re.compile(r"[-+]?\d{1,6}(?:\.\d{1,20})?", re.ASCII)
_SPACE = re.compile(r"\s*")


class Node(Struct, frozen=True, eq=False, gc=False):
    value: Any = None

    def __getitem__(self, path: str) -> "Node":
        """Return the node at `path`, which is keys with dots between them."""
        value = self.value
        if type(value) is not dict:
            return NOTHING
        if "." not in path:
            return Node(value[path]) if path in value else NOTHING
        for key in path.split("."):
            if type(value) is not dict or key not in value:
                return NOTHING
            value = value[key]
        return Node(value)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __iter__(self) -> Iterator["Node"]:
        """Iterate over a list. A lone value is a list of one."""
        value = self.value
        return map(Node, value if type(value) is list else [value] if value or value == 0 else ())

    def __bool__(self) -> bool:
        return bool(self.value)

    def __or__(self, other: "Node") -> "Node":
        """Return this node if it is stated, or else the other. Unlike `or`, this keeps a 0."""
        return self if self.value or self.value == 0 else other

    @property
    def stated(self) -> bool:
        return bool(self.value) or self.value == 0

    @property
    def mapping(self) -> bool:
        return isinstance(self.value, dict)

    def items(self) -> list[tuple[str, "Node"]]:
        value = self.value
        return list(zip(value, map(Node, value.values()), strict=True)) if type(value) is dict else []

    def inner(self, *keys: str) -> "Node":
        """Return the first of these keys that is stated, or the node itself if it is not an object."""
        if type(self.value) is not dict:
            return self
        for key in keys:
            if (found := self[key]).stated:
                return found
        return NOTHING

    @property
    def text(self) -> str:
        """The value as text. An object is spelled out, so that the builder reports it."""
        if isinstance(self.value, str):
            return self.value
        if self.value is None:
            return ""
        if isinstance(self.value, list):
            return self.joined()
        if isinstance(self.value, float):
            return str(self.value).removesuffix(".0")
        return str(self.value) if self.stated else ""

    def joined(self, *keys: str, joint: str = ", ") -> str:
        return joint.join(filter(None, ((item.inner(*keys) if keys else item).text for item in self)))

    def number(self, what: str) -> float:
        """Return the value as a number, or refuse it under the name `what`. What is not stated counts as 0."""
        if type(self.value) is int and abs(self.value) < 1_000_000:
            return self.value
        if not self.stated or isinstance(self.value, bool):
            return float(bool(self.value))
        if not _NUMBER.fullmatch(self.text.strip()):
            raise Refusal(f"{what} {quoted(self.text)} is not a number.")
        return float(self.text)

    def whole(self, what: str) -> int:
        return int(self.number(what))


NOTHING = Node()


def load_json(text: str) -> Node:
    """Decode the text. Several values in a row, as in one of Foundry's compendium files, are a list."""
    try:
        values = [msgspec.json.decode(text)]
    except (msgspec.MsgspecError, RecursionError, UnicodeError):
        values = _leniently(text)
    level = values
    for _ in range(DEEPEST + 1):
        if not (level := gc.get_referents(*level)):  # what the lists and objects hold, many times faster than a loop
            return Node(values[0] if len(values) == 1 else values)
    raise too_deep()


def _leniently(text: str) -> list[Any]:
    """Decode the text with the slower parser, which takes raw line breaks in a string and knows an error's line."""
    decoder, values, at = json.JSONDecoder(strict=False), [], 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            values.append(value)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        raise Refusal(f"The JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except ValueError:
        raise Refusal("The JSON holds a number with thousands of digits.") from None
    return values
