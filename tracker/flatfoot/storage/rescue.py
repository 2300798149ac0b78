"""New files from an open campaign: a copy of it whatever has become of its own file, or a fresh one."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from flatfoot.fight.command import StoreRecords
from flatfoot.fight.events import CampaignRescued
from flatfoot.library.pictures import records_of_pictures
from flatfoot.library.shelves import CREATURES, SHELVES
from flatfoot.rules.refusal import Refusal, quoted
from flatfoot.storage import fight_records
from flatfoot.storage.backups.backup_files import backups_of, newest_good, take
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.checked_copy import check, copy, writing
from flatfoot.storage.errors import UNDECODABLE, Fault, StorageError, explained
from flatfoot.storage.fight_records import Row
from flatfoot.storage.journal import LogEntry, StoredStep
from flatfoot.storage.revision_chain import descends_from, read_head
from flatfoot.storage.schema import connect
from flatfoot.storage.store import Store
from flatfoot.windows_files import is_device_name

LONGEST_NAME = 60
_FORBIDDEN = '<>:"/\\|?*'
_Entry = tuple[int, bytes]  # of the log


def save_copy(campaign: Campaign, target: Path) -> bool:
    """Save the campaign elsewhere. Return False if it had to be rebuilt from parts, and so has no undo."""
    store = campaign.store
    with suppress(OSError):
        if store.path and target.samefile(store.path):
            raise Refusal("That is the open campaign's own file. Give the copy another name.")
    for source in filter(None, (store.db, store.mirror)):
        with suppress(StorageError):
            with writing(target) as path:
                copy(source, path)
                with closing(connect(path)) as db:
                    check(db)
                    if not descends_from(db, store.head):
                        raise Fault("replaced")
            return True
    with writing(target) as path:
        _rebuild(campaign, path)
    return False


def create(target: Path, creatures_of: Campaign | None = None) -> None:
    if os.path.lexists(target):
        raise Refusal(f"There is already a campaign called {quoted(target.stem)} there. Choose another name.")
    own = creatures_of.library.all(CREATURES) if creatures_of else {}
    with closing(Campaign()) as fresh, writing(target) as path:
        if own and creatures_of:
            records = records_of_pictures(own.values(), creatures_of.library)
            records |= {(CREATURES.kind, key): creature for key, creature in own.items()}
            fresh.perform(StoreRecords("copy of your creatures", records))
        copy(fresh.store.db, path)
    if backups_of(target):  # of an earlier campaign at this path, which this one replaces on purpose
        with suppress(StorageError):
            take(target)


def file_name(name: str) -> str:
    """Return a name that every system takes for a file."""
    name = " ".join(name.split())
    if not name.strip("."):
        raise Refusal("Give the campaign a name.")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A campaign's name can have {LONGEST_NAME} characters at most.")
    if any(letter in _FORBIDDEN or not letter.isprintable() for letter in name):
        raise Refusal(f"The name is also its file's, so it cannot hold any of {' '.join(_FORBIDDEN)}")
    if is_device_name(name):
        raise Refusal(f"No file on Windows can be called {quoted(name)}, a device's name. Put a word before it.")
    return name


def _rebuild(campaign: Campaign, path: Path) -> None:
    """Write the fight from memory, and each shelf and the log from memory, the file or the newest backup."""
    store = campaign.store
    shelves, log = dict[str, dict[str, bytes | None]](), list[_Entry]()
    ancestors = [store.head]
    if backup := store.path and newest_good(store.path):
        with closing(Store(backup.path, create=False, read_only=True)) as old:
            ancestors.insert(0, read_head(old.db))
            shelves, log = {kind: dict(old.read(kind)) for kind in SHELVES}, _log(old.db, ancestors[0].step)
    known = campaign.library.in_memory()
    with suppress(StorageError), explained("read", store.path):
        if descends_from(store.db, store.head):
            for kind in SHELVES.keys() - known.keys():
                with suppress(StorageError):
                    known[kind] = [(kind, key, body) for key, body in store.read(kind)]
            log = _log(store.db, store.step)
    for kind, found in known.items():
        spare = shelves.get(kind, {})
        shelves[kind] = {key: body if _legible(kind, key, body) else spare.get(key) for _, key, body in found}
    for (kind, key), body in campaign.library.written.items():
        shelves.setdefault(kind, {})[key] = body
    rows: list[Row] = [(kind, key, body) for kind, shelf in shelves.items() for key, body in shelf.items()]
    with closing(Campaign()) as fresh:
        db = fresh.store.db
        db.executemany("INSERT INTO log VALUES (?, ?)", log)
        db.execute("UPDATE head SET step = ?, identity = ?", (store.step, store.head.identity))
        db.executemany("INSERT OR REPLACE INTO runs VALUES (?, ?)", [(head.run, head.revision) for head in ancestors])
        fresh.reload()
        fresh.commit(campaign.fight, LogEntry("rescue", [CampaignRescued()]), StoredStep(closes_fight=True), rows)
        db.executescript("DELETE FROM steps; VACUUM")
        copy(db, path)


def _log(db: sqlite3.Connection, step: int) -> list[_Entry]:
    return db.execute("SELECT n, entry FROM log WHERE n <= ? ORDER BY n", (step,)).fetchall()


def _legible(kind: str, key: str, body: bytes | None) -> bool:
    with suppress(*UNDECODABLE):
        fight_records.decoded(kind, key, body or b"")
        return True
    return False
