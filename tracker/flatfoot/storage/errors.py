"""What can go wrong with a campaign's file, in words for the GM."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec

from flatfoot.rules.refusal import Refusal
from flatfoot.windows_files import HELD_OPEN, is_held_open

Cause = Literal[
    "full", "read-only", "locked", "gone", "replaced", "damaged", "unknown", "foreign", "newer", "internal", "other"
]

UNDECODABLE = (msgspec.DecodeError, ValueError, LookupError, RecursionError)

_REASONS: dict[Cause, str] = {
    "full": "the disk is full",
    "read-only": "the file or its folder is read-only",
    "locked": "another program has it locked",
    "gone": "it is not there, so it may have been moved, deleted or unplugged",
    "replaced": "another file has taken its place",
    "damaged": "it is damaged",
    "unknown": "it is not a Flatfoot campaign",
    "foreign": "it is another program's database, not a Flatfoot campaign",
    "newer": "a newer Flatfoot wrote it, so update Flatfoot",
    "internal": "Flatfoot ran into a fault of its own",
    "other": "the disk reported an error",
}
_SQLITE_CAUSES: dict[str, Cause] = {
    "SQLITE_FULL": "full",
    "SQLITE_READONLY_DBMOVED": "gone",
    "SQLITE_READONLY": "read-only",
    "SQLITE_PERM": "read-only",
    "SQLITE_BUSY": "locked",
    "SQLITE_LOCKED": "locked",
    "SQLITE_CORRUPT": "damaged",
    "SQLITE_NOTADB": "damaged",
    "SQLITE_ERROR": "internal",
    "SQLITE_CONSTRAINT": "internal",
    "SQLITE_MISUSE": "internal",
}
# How SQLite and Python report a missing table or column, a spoiled header, and text that is no UTF-8.
_DAMAGE = ("no such table", "no such column", "unsupported file format", "Could not decode to UTF-8")
# How msgspec and `fight_records.decoded` report well-formed JSON with a field, word or kind that this version lacks.
_NEWER_FORMAT = ("Object contains unknown field", "Invalid enum value", "Invalid value '", "Unknown ")
_OS_CAUSES: dict[int | None, Cause] = {
    errno.ENOSPC: "full",
    errno.EDQUOT: "full",
    errno.EROFS: "read-only",
    errno.ENOENT: "gone",
}


class StorageError(Refusal):
    """The file could not be read or written. It is as it was."""

    cause: Cause = "other"


class Stale(Refusal):
    """Another process has written since this one last read."""


class Fault(Exception):
    """Raised where the cause is known, for `explained` to say what was being done."""

    def __init__(self, cause: Cause, why: str = "") -> None:
        super().__init__(why or _REASONS[cause])
        self.cause = cause


@contextmanager
def explained(doing: str, path: Path | None) -> Iterator[None]:
    """Turn a storage failure in the block into a `StorageError` that says what was being done, and why it failed."""
    try:
        yield
    except (Fault, sqlite3.Error, OSError) as error:
        fault = error if isinstance(error, Fault) else _fault(error)
        refusal = StorageError(f"Could not {doing} {path}: {fault}. Nothing was changed.")
        refusal.cause = fault.cause
        raise refusal from error


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Turn a failure to decode `what` into a `Fault`: it is damaged, or a newer Flatfoot wrote it."""
    try:
        yield
    except UNDECODABLE as error:
        if isinstance(error, msgspec.ValidationError) and str(error).startswith(_NEWER_FORMAT):
            raise Fault("newer", f"{what} needs a newer Flatfoot, so update Flatfoot ({error})") from error
        raise Fault("damaged", f"{what} is damaged ({error})") from error


def _fault(error: sqlite3.Error | OSError) -> Fault:
    if isinstance(error, OSError):
        if is_held_open(error):
            return Fault("locked", HELD_OPEN)
        cause = _OS_CAUSES.get(error.errno)
        return Fault(cause) if cause else Fault("other", (error.strerror or str(error)).lower())
    if str(error).startswith(_DAMAGE):
        return Fault("damaged")
    name = getattr(error, "sqlite_errorname", None) or "SQLITE_MISUSE"  # Python's own, such as for a second thread
    if name == "SQLITE_IOERR_WRITE":
        return Fault("full", "the disk took no more, so it may be full or failing")
    if name.startswith("SQLITE_CANTOPEN"):
        return Fault("read-only", "its folder is missing or read-only")
    cause = next((cause for start, cause in _SQLITE_CAUSES.items() if name.startswith(start)), "other")
    return Fault(cause, f"{_REASONS[cause]} ({error})") if cause in ("internal", "other") else Fault(cause)
