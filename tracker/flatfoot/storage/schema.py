"""The file format: its marks, its tables, and how a file is opened without harm to one that is not ours."""

import sqlite3
from pathlib import Path
from threading import RLock

from flatfoot.storage.errors import Fault

APPLICATION_ID = 0x466C4674  # "FlFt"
FORMAT = 2
LOCK_WAIT = 0.25  # seconds
# Under POSIX, closing any handle on a file drops all of the process's locks on it, those of SQLite included.
# So no thread reads a header while another is in a transaction.
HANDLES = RLock()

_MAGIC = b"SQLite format 3\x00"
HEAD_TABLES = (
    "CREATE TABLE head (revision INTEGER NOT NULL, step INTEGER NOT NULL, identity TEXT, run INTEGER)",
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, last INTEGER NOT NULL)",
)
LOG_TABLE = "CREATE TABLE log (n INTEGER PRIMARY KEY, entry BLOB NOT NULL)"
_SCHEMA = (
    "CREATE TABLE records (kind TEXT, id TEXT, body BLOB NOT NULL, PRIMARY KEY (kind, id)) WITHOUT ROWID",
    "CREATE TABLE steps (n INTEGER PRIMARY KEY, title TEXT NOT NULL, changes BLOB NOT NULL, replay BLOB)",
    LOG_TABLE,
    *HEAD_TABLES,
    "INSERT INTO head VALUES (strftime('%s', 'now') * 1000000000, 0, lower(hex(randomblob(8))), random())",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def connect(path: Path | None, *, create: bool = False) -> sqlite3.Connection:
    """Open a campaign's file with a rollback journal.

    Under WAL a copied file lacks recent steps, and a deleted one takes writes.
    """
    if path and (path.exists() or not create):
        _recognize(path)
    db = sqlite3.connect(path or ":memory:", timeout=LOCK_WAIT, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = EXTRA")  # FULL does not sync the folder once the journal is deleted
        db.execute("PRAGMA fullfsync = ON")  # on macOS, plain fsync leaves the data in the drive's cache
        if not _pragma(db, "page_count"):
            if not create:
                raise Fault("damaged", "the file is empty")
            db.execute("BEGIN IMMEDIATE")
            for statement in () if _pragma(db, "application_id") else _SCHEMA:
                db.execute(statement)
            db.execute("COMMIT")
        _check_marks(_pragma(db, "application_id"), _pragma(db, "user_version"))
    except BaseException:
        db.close()
        raise
    return db


def read_only_uri(path: Path) -> str:
    """Return SQLite's name for an absolute path. It refuses `as_uri`'s for a network share, which names a host."""
    host, _, rest = path.as_uri().removeprefix("file://").partition("/")
    return f"file:////{host}/{rest}?mode=ro" if host else f"file:///{rest}?mode=ro"


def format_of(db: sqlite3.Connection) -> int:
    return _pragma(db, "user_version")


def rollback_journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _recognize(path: Path) -> None:
    """Check the file's header without SQLite, which may write to another program's database on opening it."""
    with HANDLES, path.open("rb") as file:
        header = file.read(72)
    if header.startswith(_MAGIC) and len(header) == 72:
        _check_marks(int.from_bytes(header[68:]), int.from_bytes(header[60:64]))
    elif header and not rollback_journal(path).exists():  # a journal can mend a header that a power cut tore
        raise Fault("unknown")


def _check_marks(application: int, version: int) -> None:
    if application != APPLICATION_ID:
        raise Fault("foreign")
    if version > FORMAT:
        raise Fault("newer")


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])
