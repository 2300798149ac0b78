"""Format 1 becomes format 2, whole or not at all."""

import shutil
import sys

import msgspec
import pytest
from msgspec.structs import replace

from file_damage import locked, ordinary_user, sql
from flatfoot.library.encounter import Parked
from flatfoot.library.shelves import CREATURES
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.storage import migration
from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.folders import format_1_folder
from flatfoot.storage.errors import Fault, StorageError
from flatfoot.storage.look_inside import preview
from flatfoot.storage.restore_backup import restore
from flatfoot.storage.sync_conflicts import check_on_opening
from playing import Table
from stored_formats import FOLDER

FIRST = (FOLDER / "1.flatfoot").read_bytes()


@pytest.fixture
def old(path):
    path.write_bytes(FIRST)
    return path


def version(path):
    return sql(path, "PRAGMA user_version")[0][0]


def released_backup(path):
    """Where, and under what name, the release of format 1 kept one."""
    (folder := format_1_folder(path)).mkdir(parents=True)
    revision = sql(path, "SELECT revision FROM head")[0][0]
    return shutil.copyfile(path, folder / f"2026-01-01 20.00 r{revision}.flatfoot")


def test_opening_migrates_after_a_backup(old):
    Table("", old)
    (backup,) = backup_files.backups_of(old)
    assert (version(old), version(backup.path), backup.occasion) == (2, 1, "before an upgrade")


def test_a_migration_that_fails_changes_nothing_and_is_tried_again(old, monkeypatch):
    def fail(db):
        raise Fault("full")

    with monkeypatch.context() as patch:
        patch.setattr(migration, "_rewrite_steps", lambda db: None if in_memory(db) else fail(db))
        table = Table("", old)
        with pytest.raises(StorageError, match="disk is full"):
            table.play("undo")
        assert old.read_bytes() == FIRST
    assert (table.play("undo")["Wizard"]["hp"], version(old)) == (27, 2)


def in_memory(db):
    return not db.execute("PRAGMA database_list").fetchone()[2]


def test_a_rewrite_reaches_the_records_and_the_steps(old, monkeypatch):
    monkeypatch.setitem(migration.REWRITES, "combatant", lambda _, who: who | {"notes": "seen"})
    table = Table("", old)
    assert [table.play(line).who("Wizard").notes for line in ("", "undo", "redo", "redo")] == ["seen"] * 4


def test_a_damaged_record_or_step_does_not_prevent_it(old):
    sql(old, "UPDATE records SET body = '{' WHERE id = 'mudling'")
    sql(old, "UPDATE steps SET changes = '[' WHERE n = 1")
    table = Table("damage Wizard 1", old)
    assert (version(old), table.campaign.library.all(CREATURES).get("mudling")) == (2, None)


def test_with_no_backup_folder_the_old_file_is_kept_beside_it(old, home):
    home.mkdir()
    (home / "Backups").touch()
    Table("damage Wizard 1", old)
    assert version(old.with_stem("Test (before an upgrade)")) == 1


def test_copies_that_are_migrated_apart_are_one_campaign(old):
    twin, further = (shutil.copyfile(old, old.with_stem(name)) for name in ("Twin", "Further"))
    sql(further, "UPDATE head SET revision = revision + 5, step = step - 1")
    heads = [Table("", path).campaign.store.head for path in (old, twin, further)]
    assert (heads[1], heads[2].identity) == (heads[0], heads[0].identity)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has other permissions")
def test_a_read_only_file_is_read_and_restored_and_migrated_once_it_can_be(monkeypatch):
    with ordinary_user() as folder:
        monkeypatch.setenv("FLATFOOT_HOME", str(folder / "home"))
        (path := folder / "Old.flatfoot").write_bytes(FIRST)
        released_backup(path).chmod(0o444)
        (backup,) = backup_files.backups_of(path)
        path.chmod(0o444)
        table = Table("", path)
        with pytest.raises(StorageError, match="read-only"):
            table.play("undo")
        assert (table.fight.round, path.read_bytes()) == (2, FIRST)
        path.chmod(0o644)
        assert table.play("undo")["Wizard"]["hp"] == 27
        restore(path, backup, table.campaign)
        assert (Table("", path)["Wizard"]["hp"], backup.path.read_bytes()) == (20, FIRST)


def test_a_locked_file_is_refused_and_left(old):
    with locked(old), pytest.raises(StorageError, match="locked"):
        Table("", old)
    assert old.read_bytes() == FIRST


def test_format_1_backups_are_found_after_a_move_and_previewed_unchanged(old):
    backup = released_backup(old)
    moved = old.rename(old.with_stem("Moved"))
    assert [found.path for found in backup_files.backups_of(moved)] == [backup]
    assert (preview(backup).stage, backup.read_bytes()) == ("Ford · Round 2 · Fighter's turn", FIRST)


@pytest.mark.parametrize(("shift", "conflict"), [(-5, True), (0, False), (5, False)])
def test_a_file_older_than_its_format_1_backup_is_noticed(old, shift, conflict):
    released_backup(old)
    sql(old, "UPDATE head SET revision = revision + ?", shift)
    table = Table("", old)
    check_on_opening(table.campaign.store)
    assert bool(table.campaign.store.conflict) == conflict


def test_a_stored_basic_fantasy_monster_gains_its_evasion():
    pixie = Table("rules bx; add pixie").who("Pixie").creature
    stored = msgspec.json.encode(replace(pixie, nimbleness=None, hide=Creature("").hide))
    assert msgspec.json.decode(migration.migrated_record("block", "1", stored), type=Creature) == pixie


def test_spent_defense_points_move_into_the_armor_state():
    old = b'{"id":1,"points_spent":3}'
    who = msgspec.json.decode(migration.migrated_record("combatant", "1", old), type=Combatant)
    parked = migration.migrated_record("parked fight", "1", b'{"fight":{"combatants":{"1":%b}}}' % old)
    assert who.armor_state == (("points spent", 3),)
    assert msgspec.json.decode(parked, type=Parked).fight.combatants == {1: who}
