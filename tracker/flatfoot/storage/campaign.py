"""The open campaign. Every change goes through `perform`, and is in the file before anyone sees it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import msgspec

from flatfoot.fight.command import Command
from flatfoot.fight.rolls import DiceSource, ImpossibleFace, Line, ProgramDice
from flatfoot.fight.run_command import run_command
from flatfoot.fight.state import Fight
from flatfoot.rules.refusal import Refusal
from flatfoot.storage import fight_records
from flatfoot.storage.errors import Stale
from flatfoot.storage.store import Store
from flatfoot.storage.stored_library import StoredLibrary


class Update(msgspec.Struct, frozen=True):
    """What a step, or undoing one, did."""

    title: str
    lines: list[Line]
    kinds: frozenset[str]  # of the records that changed


class Campaign:
    def __init__(
        self, path: Path | None = None, seed: int | None = None, *, create: bool = True, read_only: bool = False
    ) -> None:
        """With no path, nothing is kept. `read_only` is for a look inside: an older format's file is not migrated."""
        self.dice = ProgramDice(seed)
        self.store = Store(path, create=create, read_only=read_only)
        try:
            self.reload()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.store.close()

    def reload(self) -> None:
        self.fight: Fight = self.store.snapshot(
            fight_records.FIGHT_KINDS, lambda rows: fight_records.patched(Fight(), rows)
        )
        self.library = StoredLibrary(self.store)

    def perform(self, command: Command, dice: DiceSource | None = None) -> Update:
        with self._guarded():
            step = run_command(self.fight, command, dice or self.dice)
            shelved = [fight_records.row(kind, key, value) for (kind, key), value in step.stored.items()]
            rows = [*fight_records.changed(self.fight, step.fight), *shelved]
            self.store.commit(step.title, rows, step.lines)
        self.fight = step.fight
        self.library.note(shelved)
        return Update(step.title, step.lines, frozenset(row[0] for row in rows))

    def undo(self, *, redo: bool = False) -> Update:
        with self._guarded():
            title, rows, self.fight = self.store.undo_or_redo(
                lambda rows: fight_records.patched(self.fight, rows), redo=redo
            )
        self.library.note(rows)
        return Update(title, [], frozenset(row[0] for row in rows))

    def recent(self, count: int) -> list[Line]:
        """The last lines of the log."""
        newest_first = (line for _, lines in self.store.log() for line in reversed(lines))
        return list(islice(newest_first, count))[::-1]

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A refusal uses up no queued dice."""
        queued = self.dice.queue.copy()
        try:
            yield
        except Refusal as refusal:
            if not isinstance(refusal, ImpossibleFace):
                self.dice.queue = queued
            if isinstance(refusal, Stale):
                self.reload()
            raise
