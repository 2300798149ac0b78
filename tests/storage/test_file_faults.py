"""Each fault is injected. It must be named, change nothing, and leave a way to go on."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Thread

import pytest

from file_damage import fill_disk, locked, ordinary_user, own, scramble, shelve, sql
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.refusal import Refusal
from flatfoot.storage.backups import backup_files
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.errors import Stale, StorageError
from flatfoot.storage.rescue import save_copy
from flatfoot.storage.schema import connect
from flatfoot.storage.store import STEPS_KEPT
from playing import Table

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has other permissions, and keeps open files")
LARGE = "add 40 goblins"


def refused(table, line, cause):
    fight, title = table.fight, table.campaign.store.title(redo=False)
    with pytest.raises(StorageError, match="Nothing was changed") as raised:
        table.play(line)
    assert raised.value.cause == cause
    assert (table.fight, table.campaign.store.title(redo=False)) == (fight, title)
    return str(raised.value)


def rescued(table, folder, *, whole=True):
    assert save_copy(table.campaign, folder / "Copy.flatfoot") == whole
    copy = Table("", folder / "Copy.flatfoot")
    assert copy.fight == table.fight
    return copy.play("damage Fighter 1; undo")


def test_a_full_disk(evening, path, tmp_path):
    before = path.read_bytes()
    fill_disk(evening.campaign)
    assert "the disk is full" in refused(evening, LARGE, "full")
    assert path.read_bytes() == before
    assert rescued(evening, tmp_path).play("undo")["Fighter"]["hp"] == 30


@posix
def test_a_disk_that_fills_at_every_point_of_a_write(evening, path):
    import resource

    limits, before, failures = resource.getrlimit(resource.RLIMIT_FSIZE), evening.fight, 0
    while evening.fight is before:
        resource.setrlimit(resource.RLIMIT_FSIZE, (failures * 3000, limits[1]))
        try:
            evening.play(LARGE)
        except StorageError as error:
            assert error.cause == "full"
            failures += 1
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert Table("", path).fight == evening.fight
    assert failures > 10
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


@posix
@pytest.mark.parametrize("what", ["file", "folder"])
def test_read_only(evening, path, what):
    data = path.read_bytes()
    with ordinary_user() as folder:
        (kept := folder / "disc" / path.name).parent.mkdir()
        kept.write_bytes(data)
        (kept if what == "file" else kept.parent).chmod(0o555)
        table = Table("", kept)
        assert "read-only" in refused(table, "damage Fighter 1", "read-only")
        assert kept.read_bytes() == data
        rescued(table, folder)


@posix
def test_a_folder_that_vanishes(evening, path, tmp_path):
    shelve(evening.campaign, "Mudling")
    shutil.rmtree(path.parent)
    refused(evening, "damage Fighter 1", "gone")
    assert own(rescued(evening, tmp_path).campaign) == ["Mudling"]
    assert not path.parent.exists()


@posix
def test_a_file_that_is_moved_away_and_back(evening, path):
    away = path.rename(path.with_name("away"))
    refused(evening, "undo", "gone")
    away.rename(path)
    assert evening.play("undo")["Fighter"]["hp"] == 30


def test_a_locked_file_is_rescued_from_memory_and_the_last_backup(evening, path, tmp_path):
    shelve(evening.campaign, "Mudling")
    backup_files.take(path)
    evening.campaign.reload()
    shelve(evening.campaign, "Bog hag")
    with locked(path):
        refused(evening, "damage Fighter 1", "locked")
        assert own(rescued(evening, tmp_path).campaign) == ["Bog hag", "Mudling"]
        evening.campaign.store.mirror.close()
        assert own(rescued(evening, tmp_path, whole=False).campaign) == ["Bog hag", "Mudling"]
        evening.campaign.store.mirror = None
    assert evening.play("damage Fighter 1")["Fighter"]["hp"] == 25


def test_a_file_that_is_scrambled_during_play(evening, path, tmp_path):
    scramble(path)
    os.utime(path, (1, 1))
    refused(evening, "damage Fighter 1", "damaged")
    assert rescued(evening, tmp_path).play("undo")["Fighter"]["hp"] == 30


def test_a_second_writer_overwrites_nothing(evening, path):
    other = Table("damage Orc 5", path)
    assert evening.campaign.store.is_stale()
    with pytest.raises(Stale):
        evening.play("damage Orc 1")
    assert evening.play("damage Orc 1")["Orc"]["hp"] == 9
    with pytest.raises(Stale):
        other.play("undo")
    assert other["Orc"]["hp"] == 9


@pytest.mark.parametrize("body", [b"{", b'{"name": 7}', b'{"name": "\xff"}', 7])
def test_a_damaged_creature_is_named_and_the_rest_are_used(evening, path, tmp_path, body):
    shelve(evening.campaign, "Mudling", "Bog hag")
    backup_files.take(path)
    sql(path, "UPDATE records SET body = ? WHERE id = 'mudling'", body)
    table = Table("add bog hag; add goblin", path)
    assert own(table.campaign) == ["Bog hag"]
    assert "the creature “mudling” is damaged" in str(table.campaign.store.trouble)
    with pytest.raises(StorageError):
        table.campaign.library.all(CREATURES)["mudling"]
    assert own(rescued(table, tmp_path, whole=False).campaign) == ["Bog hag", "Mudling"]


@pytest.mark.parametrize(
    "second",
    ['["combatant", "2", {"id": "x"}, null]', '["creature", "x", {"hp": []}, null]', "["],
)
def test_a_damaged_step_is_not_half_undone(evening, path, second):
    sql(path, "UPDATE steps SET changes = ? WHERE n = 3", f'[["fight", "round", 9, null], {second}]'.encode())
    before = path.read_bytes()
    refused(evening, "undo", "damaged")
    assert path.read_bytes() == before


def test_a_damaged_line_of_the_log_is_passed_over(evening, path):
    sql(path, "UPDATE log SET entry = 'x' WHERE n = 2")
    lines = ["".join(text for _, text in line) for line in evening.campaign.recent(9)]
    assert (len(lines), lines[1]) == (3, "This part of the log could not be read.")


@pytest.mark.parametrize("cause", ["newer", "foreign", "unknown", "one byte", "wal"])
def test_what_is_not_ours_is_refused_untouched(evening, path, tmp_path, cause):
    other = path.with_name("Other.flatfoot")
    if cause == "newer":
        sql(shutil.copyfile(path, other), "PRAGMA user_version = 3")
    elif cause == "foreign":
        sql(other, "CREATE TABLE recipes (name)")
    elif cause == "wal":
        with closing(sqlite3.connect(tmp_path / "live", isolation_level=None)) as db:
            db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")
            for end in ("", "-wal"):
                shutil.copyfile(tmp_path / f"live{end}", f"{other}{end}")
    else:
        other.write_bytes(b"\n" if cause == "one byte" else b"Notes for Friday\n" * 99)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(StorageError) as raised:
        Campaign(other)
    assert raised.value.cause == {"one byte": "unknown", "wal": "foreign"}.get(cause, cause)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_the_last_thousand_steps_can_be_undone_after_a_restart(path):
    table = Table("new Titan hp=5000", path)
    table.campaign.store.db.execute("PRAGMA synchronous = OFF")
    table.play("damage Titan 1;" * 1005).campaign.close()
    table = Table("", path)
    table.campaign.store.db.execute("PRAGMA synchronous = OFF")
    assert table.play("undo;" * STEPS_KEPT)["Titan"]["hp"] == 4995
    with pytest.raises(Refusal, match="nothing to undo"):
        table.play("undo")
    assert len(table.campaign.recent(99)) == 6


def test_a_backup_that_begins_during_a_write_leaves_its_lock_in_place(evening, path):
    def rows():
        backup.start()
        backup.join(0.1)
        write = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
        other = subprocess.run([sys.executable, "-c", write, path], capture_output=True, text=True, check=False)
        assert "database is locked" in other.stderr
        yield from ()

    backup = Thread(target=lambda: connect(path).close())
    evening.campaign.store.commit("a slow step", rows(), b"[]", b"{}")
    backup.join()


@posix
@pytest.mark.parametrize("times_show_it", [True, False])
def test_a_file_that_was_read_only_at_opening_takes_writes_once_it_is_not(evening, path, monkeypatch, times_show_it):
    data = path.read_bytes()
    with ordinary_user() as folder:
        (kept := folder / path.name).write_bytes(data)
        kept.chmod(0o444)
        table = Table("", kept)
        if not times_show_it:
            seen = table.campaign.store._file_state()
            monkeypatch.setattr(table.campaign.store, "_file_state", lambda: seen)
        kept.chmod(0o644)
        table.play("damage Fighter 1")
        assert Table("", kept)["Fighter"]["hp"] == 25


def test_commits_ask_for_full_durability(evening):
    db = evening.campaign.store.db
    assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [3, 1]


@posix
def test_a_copy_is_synced_and_then_its_folder(evening, path, monkeypatch):
    target, synced = path.with_stem("Copy"), []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append((os.fstat(handle).st_ino, target.exists())))
    save_copy(evening.campaign, target)
    assert synced == [(target.stat().st_ino, False), (path.parent.stat().st_ino, True)]


def test_misuse_of_sqlite_is_not_damage(evening):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(evening.campaign.store.read, "fight").exception().cause == "internal"
    assert evening.play("undo")["Fighter"]["hp"] == 30


@pytest.mark.parametrize(
    "record",
    [
        ("combatant", "1", '{"id": 1, "wings": 2}'),
        ("combatant", "1", '{"id": 1, "state": "ascended"}'),
        ("fight", "weather", '"rain"'),
    ],
)
def test_what_a_newer_flatfoot_wrote_is_not_damage(evening, path, record):
    sql(path, "INSERT OR REPLACE INTO records VALUES (?, ?, ?), ('map', '', '{}')", *record)
    with pytest.raises(StorageError, match="needs a newer Flatfoot") as raised:
        Campaign(path)
    assert raised.value.cause == "newer"
    assert backup_files.take(path).path.exists()
