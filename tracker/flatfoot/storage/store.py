"""A campaign's SQLite file: its records, the last steps with each record before and after, and the log."""

import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from flatfoot.rules.refusal import Refusal
from flatfoot.storage.backups import backup_files
from flatfoot.storage.checked_copy import copy_beside, in_memory
from flatfoot.storage.errors import Cause, Fault, Stale, StorageError, decoding, explained
from flatfoot.storage.fight_records import Row
from flatfoot.storage.migration import migrate
from flatfoot.storage.revision_chain import Head, descends_from, new_run, read_head
from flatfoot.storage.schema import FORMAT, HANDLES, connect, format_of

T = TypeVar("T")
STEPS_KEPT = 1000
KEPT_AS = "before it was replaced"  # in the name of the file that keeps our side of a conflict

_NULL = b"null"
_CHANGES = msgspec.json.Decoder(list[tuple[str, str, msgspec.Raw, msgspec.Raw]])

# The kinds of row by which a step changes an earlier one, whose number is the row's id.
LOG_ENTRY, STORED_STEP = JOURNAL_KINDS = "log entry", "stored step"
_JOURNAL_COLUMNS = {LOG_ENTRY: ("log", "entry"), STORED_STEP: ("steps", "replay")}


class JournalRow(NamedTuple):
    entry: bytes
    step: bytes | None  # None for a step of format 1


class Conflict(msgspec.Struct, frozen=True):
    """Another history was found in a campaign's place, and both are now files."""

    theirs: Path  # the campaign's path, with the file that arrived
    ours: Path
    older: bool  # theirs is an earlier state of ours, and no fork
    was_open: bool  # if so, the store has turned to `ours`


class Store:
    """Whatever changes the file must go through `_change`, so that the mirror gets it too."""

    def __init__(self, path: Path | None, *, create: bool = True, read_only: bool = False) -> None:
        self.path = path and path.absolute()
        self.head = Head("", 0, 0, 0)
        self.trouble: StorageError | None = None  # the last thing that was passed over, for the GM to be told of
        self.conflict: Conflict | None = None  # likewise
        self.mirror: sqlite3.Connection | None = None  # the file at `head`, in memory, in case it is overwritten
        self._read_only = read_only
        self._detached: Cause | None = None  # why the file could not be migrated; `db` is then a migrated copy of it
        self._run: int | None = None  # the one that this store's last write belongs to
        self._changes: list[tuple[str, tuple[object, ...]]] = []  # of the transaction under way
        self._titles: tuple[str | None, str | None] = None, None
        with explained("open", self.path):
            self.db = connect(self.path, create=create)
            try:
                self._seen = self._file_state() if self.path else None
                self._migrate()
            except BaseException:
                self.db.close()
                raise

    @property
    def revision(self) -> int:
        return self.head.revision

    @property
    def step(self) -> int:
        return self.head.step

    def close(self) -> None:
        self.db.close()
        self._drop_mirror()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Let go of the file for a moment."""
        self.db.close()
        try:
            yield
        finally:
            self._seen = None
            with self.passing_over():
                self.db = connect(self.path)

    def start_mirror(self) -> None:
        """Copy the file into memory, unless that is done. The first write does so at the latest."""
        if self.path and not self.mirror:
            with self._transaction("read"):
                if not self._overtaken():
                    self.mirror = in_memory(self.db)

    def read(self, kind: str) -> list[tuple[str, bytes]]:
        with explained("read", self.path):
            return self.db.execute("SELECT id, CAST(body AS BLOB) FROM records WHERE kind = ?", (kind,)).fetchall()

    def snapshot(self, kinds: Iterable[str], accept: Callable[[list[Row]], T]) -> T:
        """Read these records and return what `accept` makes of them. Later writes are checked against this moment."""
        with self._transaction("read"):
            head = read_head(self.db)
            rows: list[Row] = [(kind, key, body) for kind in kinds for key, body in self.read(kind)]
            with decoding("its fight"):
                made = accept(rows)
            titles = self._titles_at(head.step)
            if self.mirror and head != self.head:
                self._drop_mirror()
                self.mirror = in_memory(self.db)
        self.head, self._titles = head, titles
        return made

    def is_stale(self) -> bool:
        with self._transaction("read"):
            return self._overtaken()

    def commit(self, title: str, rows: Iterable[Row], entry: bytes, stored_step: bytes) -> None:
        """Store one new step, which ends redo."""
        step = self.step + 1
        with self._writing(step):
            changes = []
            for kind, key, after in rows:
                before = self._stored(kind, key)
                if before != after:
                    self._write(kind, key, after)
                    changes.append((kind, key, msgspec.Raw(before or _NULL), msgspec.Raw(after or _NULL)))
            self._change("DELETE FROM steps WHERE n >= ? OR n <= ?", (step, step - STEPS_KEPT))
            self._change("DELETE FROM log WHERE n >= ?", (step,))
            self._change(
                "INSERT INTO steps VALUES (?, ?, ?, ?)", (step, title, msgspec.json.encode(changes), stored_step)
            )
            self._change("INSERT INTO log VALUES (?, ?)", (step, entry))

    def journal(self, first: int, last: int) -> dict[int, JournalRow]:
        """Return the steps from one number to another, as far as they can still be undone."""
        query = (
            "SELECT n, CAST(entry AS BLOB), CAST(replay AS BLOB) FROM steps JOIN log USING (n) "
            "WHERE n BETWEEN ? AND ? ORDER BY n DESC"
        )
        with explained("read", self.path):
            return {n: JournalRow(entry, step) for n, entry, step in self.db.execute(query, (first, last))}

    def records_before(self, step: int, kinds: Collection[str]) -> list[Row]:
        """Return the records of these kinds that undoing back to just before this step would write."""
        query = "SELECT CAST(changes AS BLOB) FROM steps WHERE n BETWEEN ? AND ? ORDER BY n DESC"
        oldest = {}
        with explained("read", self.path):
            for (changes,) in self.db.execute(query, (step, self.step)):
                oldest.update({(kind, key): old for kind, key, old, _ in _CHANGES.decode(changes) if kind in kinds})
        return [(kind, key, None if bytes(body) == _NULL else bytes(body)) for (kind, key), body in oldest.items()]

    def title(self, *, redo: bool) -> str | None:
        """The name of the step that would be undone, or redone."""
        to_undo, to_redo = self._titles
        return to_redo if redo else to_undo

    def undo_or_redo(self, accept: Callable[[list[Row]], T], *, redo: bool) -> tuple[str, list[Row], T]:
        """Undo or redo one step if `accept` can read its records. Return its title, them, and that result."""
        verb = "redo" if redo else "undo"
        with self._writing(self.step + (1 if redo else -1), f"{verb} in"):
            query = "SELECT title, CAST(changes AS BLOB) FROM steps WHERE n = ?"
            found = self.db.execute(query, (self.step + 1 if redo else self.step,)).fetchone()
            if not found:
                raise Refusal(f"There is nothing to {verb}.")
            title, changes = found
            with decoding(f"the step “{title}”"):
                rows: list[Row] = []
                for kind, key, before, after in _CHANGES.decode(changes):
                    body = bytes(after if redo else before)
                    rows.append((kind, key, None if body == _NULL else body))
                made = accept(rows)
            for row in rows:
                self._write(*row)
        return title, rows, made

    def log(self) -> Iterator[tuple[int, bytes | None]]:
        """Yield each step's number and entry, newest first, a page at a time. None stands for an unreadable page."""
        query = "SELECT n, CAST(entry AS BLOB) FROM log WHERE n < ? ORDER BY n DESC LIMIT 50"
        below = self.step + 1
        while below > 1:
            page = None
            with self.passing_over():
                page = self.db.execute(query, (below,)).fetchall()
            yield from [(below - 1, None)] if page is None else page
            below = page[-1][0] if page else 0

    @contextmanager
    def passing_over(self) -> Iterator[None]:
        """Guard a read that the fight can go on without: its error is kept in `trouble`, and not raised."""
        try:
            with explained("read", self.path):
                yield
        except StorageError as error:
            self.trouble = error

    def _titles_at(self, step: int) -> tuple[str | None, str | None]:
        titles = dict(self.db.execute("SELECT n, title FROM steps WHERE n IN (?, ?)", (step, step + 1)))
        return titles.get(step), titles.get(step + 1)

    def _overtaken(self) -> bool:
        """Return whether another process has gone on from our revision."""
        if read_head(self.db) == self.head:
            return False
        if not descends_from(self.db, self.head):
            raise Fault("replaced")
        return True

    def _file_state(self) -> tuple[int, ...]:
        assert self.path
        found = self.path.stat()
        return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def _unseen_change(self) -> bool:
        """Catch a copy over the file that its times do not show, as on a memory stick with a coarse clock."""
        self.db.execute("PRAGMA shrink_memory")  # SQLite trusts its cached pages if the copy has as many commits
        return bool(self.head.identity) and read_head(self.db) != self.head

    def _reconnect(self) -> None:
        """Open whatever is at the path now. If it lacks our history, leave it alone and go on in a file of our own."""
        assert self.path
        seen, db = self._file_state(), connect(self.path)
        if self.head.identity:
            try:
                ours = descends_from(db, self.head)
            except BaseException:
                db.close()
                raise
            if not ours:
                with closing(db):
                    self._move_aside(read_head(db))
                seen, db = self._file_state(), connect(self.path)
        self.db.close()
        self.db, self._seen = db, seen
        self._migrate()

    def _move_aside(self, theirs: Head) -> None:
        if not (self.path and self.mirror):
            raise Fault("replaced")
        try:
            kept = copy_beside(self.mirror, self.path, KEPT_AS)
        except StorageError as error:
            raise Fault("replaced") from error
        self.conflict = Conflict(self.path, kept, older=descends_from(self.mirror, theirs), was_open=True)
        self.path = kept

    def _migrate(self) -> None:
        """Back up and migrate a file of an older format. If it cannot be written now, read from a migrated copy."""
        self._detached = None
        if not self.path or format_of(self.db) == FORMAT:
            return
        try:
            with HANDLES, explained("upgrade", self.path):
                if self._read_only:
                    raise Fault("read-only")
                self._back_up_before_migrating(self.path)
                migrate(self.db)
            return
        except StorageError as error:
            self._detached = error.cause
        self._seen, seen = None, self._seen  # if the copy fails, the next transaction starts afresh
        with closing(self.db) as file:
            file.execute("BEGIN")
            format_of(file)  # takes the read lock
            self.db = in_memory(file)
        migrate(self.db)
        self._seen = seen

    def _back_up_before_migrating(self, path: Path) -> None:
        try:
            backup_files.take(path, occasion="before an upgrade")
        except StorageError as error:
            if error.cause == "locked":
                raise
            with self.db:  # a file that takes no write would get one more copy at each attempt
                self._lock()
            copy_beside(self.db, path, "before an upgrade")

    def _change(self, statement: str, values: tuple[object, ...]) -> None:
        self.db.execute(statement, values)
        self._changes.append((statement, values))

    def _update_mirror(self) -> None:
        if self.mirror:
            try:
                self.mirror.execute("BEGIN")
                for change in self._changes:
                    self.mirror.execute(*change)
                self.mirror.execute("COMMIT")
            except sqlite3.Error:  # the step is in the file, so it stands; the next one starts a new mirror
                self._drop_mirror()

    def _drop_mirror(self) -> None:
        if self.mirror:
            self.mirror.close()
        self.mirror = None

    def _stored(self, kind: str, key: str) -> bytes | None:
        if kind in _JOURNAL_COLUMNS:
            table, column = _JOURNAL_COLUMNS[kind]
            cursor = self.db.execute(f"SELECT CAST({column} AS BLOB) FROM {table} WHERE n = ?", (int(key),))
        else:
            cursor = self.db.execute("SELECT CAST(body AS BLOB) FROM records WHERE kind = ? AND id = ?", (kind, key))
        body: bytes | None = (cursor.fetchone() or (None,))[0]
        return body

    def _write(self, kind: str, key: str, body: bytes | None) -> None:
        if kind in _JOURNAL_COLUMNS:
            table, column = _JOURNAL_COLUMNS[kind]
            self._change(f"UPDATE {table} SET {column} = ? WHERE n = ?", (body, int(key)))
        elif body is None:
            self._change("DELETE FROM records WHERE kind = ? AND id = ?", (kind, key))
        else:
            self._change("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", (kind, key, body))

    @contextmanager
    def _writing(self, step: int, doing: str = "write to") -> Iterator[None]:
        self.start_mirror()
        old, self._changes = self.head, []
        run = old.run if old.run == self._run else new_run()
        head = Head(old.identity, run, max(time.time_ns(), old.revision + 1), step)
        with self._transaction(doing, write=True):
            if self._overtaken():
                raise Stale("Another Flatfoot changed this campaign. It has been reloaded, so please try that again.")
            yield
            if run != old.run:
                self._change("INSERT INTO runs VALUES (?, ?)", (old.run, old.revision))
            self._change("UPDATE head SET run = ?, revision = ?, step = ?", (run, head.revision, step))
            titles = self._titles_at(step)
        self.head, self._run, self._titles = head, run, titles
        self._update_mirror()
        with suppress(OSError):
            if self._seen and (now := self._file_state())[:2] == self._seen[:2]:
                self._seen = now

    @contextmanager
    def _transaction(self, doing: str, *, write: bool = False) -> Iterator[None]:
        with HANDLES, explained(doing, self.path):
            if self.path and (self._file_state() != self._seen or self._unseen_change()):
                self._reconnect()
            try:
                if write:
                    self._begin_writing()
                else:
                    self.db.execute("BEGIN")
                yield
                self.db.execute("COMMIT")
            finally:
                self.db.rollback()

    def _begin_writing(self) -> None:
        """SQLite silently opens a file read-only if it must, and stays so. Opening it again lets that fault pass."""
        if not self._detached:
            try:
                return self._lock()
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_READONLY"):
                    raise
                self.db.rollback()
        self._reconnect()
        if self._detached:
            raise Fault(self._detached)
        return self._lock()

    def _lock(self) -> None:
        self.db.execute("BEGIN IMMEDIATE")
        self.db.execute("DELETE FROM head WHERE 0")  # BEGIN alone succeeds on a read-only file
