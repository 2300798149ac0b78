"""What is stored of each step besides its changes: its entry in the log, and what it takes to play it again."""

from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from flatfoot.fight.command import Command
from flatfoot.fight.draft import Amendment
from flatfoot.fight.events import Event
from flatfoot.fight.step_dice import RecordedRoll
from flatfoot.rules.refusal import Refusal
from flatfoot.views.log_wording import lines_of
from flatfoot.views.styled_text import DOT, Line


class LogEntry(Struct, frozen=True):
    """What happened in one step. It is kept for good."""

    title: str
    events: list[Event]
    names: dict[int, str] = {}  # of those whom the events name, as they were called then
    author: str = ""  # the characters whose phones sent it, or its rolls; empty for the GM
    closes_fight: bool = False  # it ended, parked or resumed a fight

    @property
    def lines(self) -> list[Line]:
        lines = lines_of(self.events, self.names)
        if self.author and lines:
            lines[-1] += (DOT, ("dim em", f"by phone: {self.author}"))
        return lines

    def encoded(self) -> bytes:
        return _encoded(astuple(self))


class StoredStep(Struct, frozen=True, omit_defaults=True):
    """A step's commands and rolls. It is kept as long as the step can be undone."""

    commands: tuple[msgspec.Raw, ...] = ()  # none for a step that is not played again
    title: str = ""  # if it is not that of the first command
    rolls: tuple[RecordedRoll, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    dropped: bool = False
    closes_fight: bool = False
    revises: int = 0  # the number of the step that this one changed

    def encoded(self) -> bytes:
        return _encoded(self)


decode_step = msgspec.json.Decoder(StoredStep).decode


def decode_entry(body: bytes) -> LogEntry:
    return LogEntry(*_entry_decoder().decode(body))


def encode_commands(command: Command) -> tuple[msgspec.Raw, ...]:
    return tuple(msgspec.Raw(_encoded(part)) for part in command.parts())


def union_of(kinds: Iterable[type]) -> Any:
    """Return the union of some tagged classes, for msgspec to decode."""
    return reduce(or_, kinds)


@cache
def _entry_decoder() -> msgspec.json.Decoder[Any]:
    events = union_of(Event.__subclasses__())
    return msgspec.json.Decoder(tuple[str, list[events], dict[int, str], str, bool])  # type: ignore[valid-type]


def _encoded(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except (UnicodeError, OverflowError) as error:
        raise Refusal(f"That cannot be stored: {error}") from None
