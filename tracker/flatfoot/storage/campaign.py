"""The open campaign. Every change goes through it, and is in the file before anyone sees it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import msgspec

from flatfoot.fight import events
from flatfoot.fight.command import Command, Together
from flatfoot.fight.rolls import DiceSource, ImpossibleFace, ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.rules.refusal import Refusal
from flatfoot.storage import fight_records
from flatfoot.storage.errors import Stale, decoding
from flatfoot.storage.fight_records import Row
from flatfoot.storage.journal import LogEntry, StoredStep, decode_entry, encode_commands
from flatfoot.storage.store import JOURNAL_KINDS, Store
from flatfoot.storage.stored_library import StoredLibrary
from flatfoot.views.styled_text import Line

LATEST_ENTRIES = 50  # that are kept in memory
_UNREADABLE = LogEntry("", [events.EntryUnreadable()])


class Update(msgspec.Struct, frozen=True):
    """What a step, or undoing one, did."""

    title: str
    lines: list[Line]
    kinds: frozenset[str]  # of the records that changed
    entry: LogEntry | None = None  # of a new step
    step: int | None = None

    @property
    def rewrites_log(self) -> bool:
        """Whether earlier lines of the log have changed or gone."""
        return self.entry is None or not self.kinds.isdisjoint(JOURNAL_KINDS)

    @property
    def plain_entry(self) -> LogEntry | None:
        """The entry of a new step that only adds to the fight in progress."""
        return None if self.rewrites_log or (self.entry and self.entry.closes_fight) else self.entry

    def has(self, kind: type[events.Event]) -> bool:
        """Return whether it is a new step with such an event."""
        return bool(self.entry and any(isinstance(event, kind) for event in self.entry.events))


class Campaign:
    def __init__(
        self, path: Path | None = None, seed: int | None = None, *, create: bool = True, read_only: bool = False
    ) -> None:
        """With no path, nothing is kept. `read_only` is for a look inside: an older format's file is not migrated."""
        self.dice = ProgramDice(seed)
        self.store = Store(path, create=create, read_only=read_only)
        self._latest: list[tuple[int, LogEntry]] | None = None
        try:
            self.reload()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.store.close()

    def reload(self) -> None:
        kinds = fight_records.FIGHT_KINDS
        self.fight: Fight = self.store.snapshot(kinds, lambda rows: fight_records.patched(Fight(), rows))
        self.library, self._latest = StoredLibrary(self.store), None

    def perform(self, command: Command, dice: DiceSource | None = None, author: str = "") -> Update:
        """Run a command, and store it as the next step."""
        with self.guarded():
            draft = run_command(self.fight, command, dice or self.dice, self.store.step + 1)
            entry = LogEntry(draft.title, draft.events, draft.logged_names, author, draft.closes_fight)
            stored = StoredStep(closes_fight=True)
            if not draft.closes_fight:
                title = command.title if isinstance(command, Together) else ""
                stored = StoredStep(encode_commands(command), title, tuple(draft.dice.recorded.values()))
            return self.commit(draft.fight, entry, stored, fight_records.rows_of(draft.stored))

    def commit(self, fight: Fight, entry: LogEntry, stored: StoredStep, others: Iterable[Row] = ()) -> Update:
        """Store the next step. `others` are its changes to the library and to earlier steps of the journal."""
        others = list(others)
        rows = [*fight_records.changed(self.fight, fight), *others]
        self.store.commit(entry.title, rows, entry.encoded(), stored.encoded())
        self.fight = fight
        self.library.note(others)
        update = Update(entry.title, entry.lines, frozenset(row[0] for row in rows), entry, self.store.step)
        if self._latest is not None and not update.rewrites_log:
            self._latest = [(self.store.step, entry), *self._latest[: LATEST_ENTRIES - 1]]
        else:
            self._latest = None
        return update

    def undo(self, *, redo: bool = False) -> Update:
        def patched(rows: list[Row]) -> Fight:
            return fight_records.patched(self.fight, (row for row in rows if row[0] not in JOURNAL_KINDS))

        with self.guarded():
            title, rows, self.fight = self.store.undo_or_redo(patched, redo=redo)
        self.library.note(rows)
        self._latest = None
        return Update(title, [], frozenset(row[0] for row in rows))

    def log(self) -> Iterator[tuple[int, LogEntry]]:
        """Yield each step's number and entry, newest first. Undone steps are left out."""
        for step, body in self.store.log():
            entry = _UNREADABLE
            if body is not None:
                with self.store.passing_over(), decoding("part of its log"):
                    entry = decode_entry(body)
            yield step, entry

    def latest_entries(self) -> list[tuple[int, LogEntry]]:
        """Return the start of `log` without reading the file each time."""
        if self._latest is None:
            self._latest = list(islice(self.log(), LATEST_ENTRIES))
        return self._latest

    def outdates(self, update: Update, earlier: Update) -> bool:
        """Return whether the latest update has undone or changed a recent step, or closed its fight."""
        if update.entry and update.entry.closes_fight:
            return True
        return update.rewrites_log and (earlier.step, earlier.entry) not in self.latest_entries()

    def recent_by_step(self, count: int) -> list[tuple[int, Line]]:
        """Return the last lines of the log, oldest first, each with the number of its step."""
        newest_first = ((step, line) for step, entry in self.log() for line in reversed(entry.lines))
        return list(islice(newest_first, count))[::-1]

    def recent(self, count: int) -> list[Line]:
        return [line for _, line in self.recent_by_step(count)]

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """On a refusal, give back the queued dice that were used, and reload a file that someone else has changed."""
        queued = self.dice.queue.copy()
        try:
            yield
        except Refusal as refusal:
            if not isinstance(refusal, ImpossibleFace):
                self.dice.queue = queued
            if isinstance(refusal, Stale):
                self.reload()
            raise
