"""Things that befall a campaign's file, for tests."""

import os
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from flatfoot.fight.command import StoreRecords
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.creatures.creature import Creature

NOBODY = 65534


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


def shelve(campaign, *names):
    campaign.perform(
        StoreRecords("creatures", {(CREATURES.kind, name.casefold()): Creature(name, hp=5) for name in names})
    )


def own(campaign):
    return sorted(creature.name for creature in campaign.library.all(CREATURES).values())


def fill_disk(campaign):
    """SQLite takes any lower limit as the file's present size."""
    campaign.store.db.execute("PRAGMA max_page_count = 1")


def scramble(path, start=4096):
    size = path.stat().st_size
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * (size - start))


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def ordinary_user():
    """A folder of one's own, as someone whom permissions bind. They do not bind root."""
    root = os.geteuid() == 0
    if root:
        os.seteuid(NOBODY)
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        if root:
            os.seteuid(0)
