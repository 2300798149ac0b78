"""A campaign's identity and its chain of revisions, which tell progress from a fork or a rollback.

A run is an unbroken series of writes by one open campaign, so it cannot fork. `head` names the present run, and `runs`
has the last revision of each earlier one. That gives every revision's ancestry for one row an evening.
"""

import os
import sqlite3
import zlib

from msgspec import Struct

from flatfoot.storage.errors import Fault
from flatfoot.storage.schema import format_of

_OPENING = 20  # steps of a format 1 log that are taken to tell one campaign from another


class Head(Struct, frozen=True):
    """Which campaign a file holds, and which revision of it."""

    identity: str
    run: int
    revision: int  # the time of the last write, in nanoseconds
    step: int  # the one that undo would take back


def read_head(db: sqlite3.Connection) -> Head:
    """Return the file's identity and revision. Format 1 gives the head that its migration will store."""
    columns = "'', revision" if format_of(db) == 1 else "identity, run"
    match db.execute(f"SELECT {columns}, revision, step FROM head").fetchone():
        case str(identity), int(run), int(revision), int(step):
            return Head(identity or _format_1_identity(db, revision), run, revision, step)
    raise Fault("damaged")


def descends_from(db: sqlite3.Connection, earlier: Head) -> bool:
    """Return whether the file is at that revision, or was reached from it."""
    head = read_head(db)
    if head.run == earlier.run:
        return head.revision >= earlier.revision
    if format_of(db) == 1:
        return False
    query = "SELECT 1 FROM runs WHERE id = ? AND last >= ?"
    return bool(db.execute(query, (earlier.run, earlier.revision)).fetchone())


def new_run() -> int:
    return int.from_bytes(os.urandom(8)) >> 1


def _format_1_identity(db: sqlite3.Connection, revision: int) -> str:
    """Derive an identity from the contents, so that copies that are migrated apart get the same one."""
    opening = db.execute("SELECT CAST(lines AS BLOB) FROM log ORDER BY n LIMIT ?", (_OPENING,)).fetchall()
    if len(opening) < _OPENING:
        return f"{revision:016x}"
    text = b"".join(lines for (lines,) in opening)
    return f"{zlib.adler32(text):08x}{zlib.crc32(text):08x}"
