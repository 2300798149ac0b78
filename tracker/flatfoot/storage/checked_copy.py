"""Checked copies of a campaign. A copy gets its name only once it is whole and on the disk."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from flatfoot.fight.state import Fight
from flatfoot.rules.refusal import quoted
from flatfoot.storage import fight_records
from flatfoot.storage.errors import Fault, StorageError, decoding, explained
from flatfoot.storage.migration import is_gone, migrated_record
from flatfoot.storage.paths import home, unused
from flatfoot.storage.schema import FORMAT, format_of, rollback_journal

Pause = Callable[[], object]  # called between small pieces of work, with no lock held; it may raise to give up

DRAFT = ".partial"
_WAITS = (0.02, 0.05, 0.1, 0.3)  # seconds between tries at a rename
_PAGES = 64  # copied under one lock, which a turn may have to wait for
_RECORDS = 20  # decoded between pauses


@contextmanager
def draft(folder: Path) -> Iterator[Path]:
    """Yield a new, empty file, which is removed unless it has been published."""
    path = folder / f".{os.urandom(6).hex()}{DRAFT}"
    path.touch(exist_ok=False)
    try:
        yield path
    finally:
        with suppress(OSError):
            path.unlink()


def publish(path: Path, target: Path) -> None:
    """Flush a draft to the disk, and rename it to `target`."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":
            import fcntl

            with suppress(OSError):  # not every file system has it
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
    rollback_journal(target).unlink(missing_ok=True)  # SQLite would play another file's journal into this one
    _replace(path, target)
    _sync_folder(target.parent)


def _replace(path: Path, target: Path) -> None:
    """Rename a file. On Windows a virus scanner or a sync program often holds a new one open for a moment."""
    for wait in _WAITS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            path.replace(target)
            return
        time.sleep(wait)
    path.replace(target)


def _sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut. Windows and some network drives have no way to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def copy(source: sqlite3.Connection, path: Path, pause: Pause | None = None) -> None:
    """Copy a database into a draft. If another connection writes meanwhile, SQLite restarts, so it is of one moment."""
    with path.open("r+b") as file, closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = 64")

        def stepped(status: int, *_: int) -> None:
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise Fault("locked")
            if pause:
                os.fsync(file.fileno())  # a little at a time, or a turn's commit would queue behind all of it
                pause()

        source.backup(db, pages=_PAGES if pause else -1, progress=stepped, sleep=0)


def in_memory(source: sqlite3.Connection) -> sqlite3.Connection:
    """Return a copy in memory. `source` must be in a read transaction, or a lock would be waited for without end."""
    db = sqlite3.connect(":memory:", isolation_level=None)
    try:
        source.backup(db)
    except BaseException:
        db.close()
        raise
    return db


def copy_beside(source: sqlite3.Connection, campaign: Path, remark: str) -> Path:
    """Write a new file named after the campaign: in its folder, or failing that in Flatfoot's own."""

    def copy_to(folder: Path) -> Path:
        target = unused(folder, f"{campaign.stem} ({remark})")
        with writing(target) as path:
            copy(source, path)
        return target

    try:
        return copy_to(campaign.parent)
    except StorageError:
        return copy_to(home())


def check(db: sqlite3.Connection, pause: Pause | None = None) -> None:
    """Raise a Fault unless every page is in order and no record is damaged."""
    if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise Fault("damaged")
    fight, outdated = [], format_of(db) < FORMAT
    for n, (kind, key, stored) in enumerate(db.execute("SELECT kind, id, CAST(body AS BLOB) FROM records")):
        if outdated and is_gone(kind, key):
            continue
        body = migrated_record(kind, key, stored) if outdated else stored
        with _checking(f"the {kind} {quoted(str(key))}"):
            fight_records.decoded(kind, key, body)
        if kind in fight_records.FIGHT_KINDS:
            fight.append((kind, key, body))
        if pause and not n % _RECORDS:
            pause()
    with _checking("its fight"):
        fight_records.patched(Fight(), fight)


@contextmanager
def _checking(what: str) -> Iterator[None]:
    """Like `decoding`, but what a newer Flatfoot wrote passes: it is sound, and worth a backup."""
    try:
        with decoding(what):
            yield
    except Fault as fault:
        if fault.cause != "newer":
            raise


@contextmanager
def writing(target: Path) -> Iterator[Path]:
    """Yield a draft that replaces `target` if the block ends without an error."""
    with explained("write", target), draft(target.parent) as path:
        yield path
        publish(path, target)
