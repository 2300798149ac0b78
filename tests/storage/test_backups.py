import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from file_damage import own, scramble, shelve, sql
from flatfoot.rules.refusal import Refusal
from flatfoot.storage import rescue
from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.backup import Backup
from flatfoot.storage.backups.rotation import LATEST, surplus
from flatfoot.storage.backups.scheduler import BackupScheduler
from flatfoot.storage.campaign import Campaign
from flatfoot.storage.errors import StorageError
from flatfoot.storage.paths import backup_folder
from flatfoot.storage.restore_backup import restore
from flatfoot.storage.sync_conflicts import back_up_on_leaving, check_on_opening
from playing import Table


def test_restoring_keeps_the_present_file_as_a_backup(evening, path):
    early = backup_files.take(path)
    evening.play("damage Fighter 6")
    assert restore(path, early, evening.campaign) is None
    assert Table("", path)["Fighter"]["hp"] == 26
    evening.campaign.close()
    restore(path, backup_files.backups_of(path)[0])
    assert Table("", path)["Fighter"]["hp"] == 20
    assert Table("undo; undo", path)["Fighter"]["hp"] == 30
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("harm", [scramble, lambda path: scramble(path, 0), lambda path: path.write_bytes(b"")])
def test_a_damaged_campaign_is_set_aside_and_the_newest_good_backup_offered(evening, path, harm):
    good = backup_files.take(path)
    evening.play("damage Fighter 6").campaign.close()
    scramble(backup_files.take(path).path)
    for name in ("Test (damaged)", "Test (damaged) 2"):
        harm(path)
        damaged = path.read_bytes()
        with pytest.raises(StorageError):
            Campaign(path, create=False)
        assert backup_files.newest_good(path) == good
        aside = restore(path, good)
        assert (aside.stem, aside.read_bytes()) == (name, damaged)
        assert Table("", path)["Fighter"]["hp"] == 26


def test_neither_a_bad_backup_nor_a_newer_file_is_restored(evening, path):
    bad = backup_files.take(path)
    evening.play("damage Fighter 6")
    good = backup_files.take(path)
    scramble(bad.path)
    for backup, version in ((bad, 2), (good, 3)):
        sql(path, f"PRAGMA user_version = {version}")
        before = path.read_bytes()
        with pytest.raises(StorageError):
            restore(path, backup)
        assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_a_copy_that_fails_its_check_is_not_kept(evening, path):
    good = backup_files.take(path)
    shelve(evening.campaign, "Mudling")
    sql(path, "UPDATE records SET body = '{' WHERE id = 'mudling'")
    with pytest.raises(StorageError, match="“mudling” is damaged"):
        backup_files.take(path)
    assert list(good.path.parent.glob("*.[fp]*")) == [good.path]


def test_play_goes_on_between_the_pieces_of_a_backup(evening, path):
    shelve(evening.campaign, *(f"Mudling {n} {'x' * 200}" for n in range(1000)))
    turns = ["damage Fighter 1"] * 3
    backup = backup_files.take(path, lambda: turns and evening.play(turns.pop()))
    assert Table("", backup.path)["Fighter"]["hp"] == 23


def test_a_backup_that_is_given_up_leaves_nothing_and_the_last_is_made_on_closing(evening, path):
    scheduler = BackupScheduler()
    scheduler.start(path)
    scheduler.stop()
    evening.play("damage Fighter 6")
    scheduler.close()
    back_up_on_leaving(evening.campaign.store)
    assert Table("", backup_files.backups_of(path)[0].path)["Fighter"]["hp"] == 20
    assert not list(backup_folder().glob("*/.*"))


def test_rotation_keeps_the_latest_and_the_end_of_past_evenings_and_months():
    mondays = [datetime(2024, 1, 1, 19) + timedelta(weeks=n) for n in range(52)]
    times = [day + timedelta(minutes=10 * n) for day in mondays for n in range(20)][::-1]
    every = [Backup(Path(str(when)), int(when.timestamp()) * 10**9) for when in times]
    extra = set(surplus(every))
    kept = [backup.when for backup in every if backup not in extra]
    assert kept[:8] == times[:8]
    days = "12-16 12-09 12-02 11-25 11-18 11-11 11-04 10-28 09-30 08-26 07-29".split()  # noqa: SIM905
    assert [f"{when:%m-%d %H:%M}" for when in kept[8:]] == [f"{day} 22:10" for day in days]


def test_old_backups_are_deleted(evening, path):
    for _ in range(12):
        evening.play("damage Fighter 1")
        last = backup_files.take(path)
    assert backup_files.backups_of(path)[0] == last
    assert len(backup_files.backups_of(path)) <= LATEST + 1  # one more if midnight has passed


def test_a_copy_never_replaces_the_open_file_and_a_new_campaign_no_file(evening, path):
    for write in (lambda: rescue.save_copy(evening.campaign, path), lambda: rescue.create(path)):
        with pytest.raises(Refusal, match="another name"):
            write()
    with pytest.raises(StorageError):
        rescue.save_copy(evening.campaign, path.parent / "no such folder" / "Copy.flatfoot")
    assert evening.play("undo")["Fighter"]["hp"] == 30


def test_a_new_campaign_takes_only_the_creatures(evening, path):
    shelve(evening.campaign, "Mudling")
    rescue.create(path.with_stem("New"), evening.campaign)
    new = Table("", path.with_stem("New"))
    assert (own(new.campaign), new.order) == (["Mudling"], [])


def test_the_file_alone_is_the_whole_campaign_even_while_open(evening, path, tmp_path):
    assert list(path.parent.iterdir()) == [path]
    assert Table("", shutil.copyfile(path, tmp_path / "Stick.flatfoot")).fight == evening.fight


def test_restoring_costs_no_backup_and_what_came_before_it_stays(evening, path):
    for _ in range(LATEST):
        evening.play("damage Fighter 1")
        backup_files.take(path)
    evening.play("damage Orc 9").campaign.close()
    before = backup_files.backups_of(path)
    for backup in before[::2]:
        restore(path, backup)
        table = Table("", path)
        check_on_opening(table.campaign.store)
        backup_files.take(path)
        assert table.campaign.store.conflict is None
        table.campaign.close()
    assert all(backup.path.exists() for backup in before)
    table = Table("", path)
    for _ in range(LATEST + 2):
        table.play("damage Fighter 1")
        backup_files.take(path)
    kept = next(backup for backup in backup_files.backups_of(path) if backup.occasion)
    assert Table("", kept.path)["Orc"]["hp"] == 6


def test_restoring_over_a_spoiled_file_keeps_the_steps_in_memory(evening, path):
    early = backup_files.take(path)
    evening.play("damage Fighter 6")
    scramble(path)
    restore(path, early, evening.campaign)
    assert Table("", backup_files.backups_of(path)[0].path)["Fighter"]["hp"] == 20


def test_backups_follow_a_campaign_that_is_moved_or_copied(evening, path, tmp_path):
    shared = backup_files.take(path)
    copy = shutil.copyfile(path, tmp_path / "Copy.flatfoot")
    evening.play("damage Fighter 6").campaign.close()
    later = backup_files.take(path)
    assert backup_files.backups_of(copy) == [shared]
    assert backup_files.backups_of(path.rename(tmp_path / "Moved.flatfoot")) == [later, shared]


@pytest.mark.parametrize("place", ["home/Caves.flatfoot", "Games/Caves.flatfoot"])
def test_backups_are_found_under_a_new_mount_point_even_if_the_file_is_gone(tmp_path, monkeypatch, place):
    monkeypatch.setenv("FLATFOOT_HOME", str(tmp_path / "E" / "home"))
    (tmp_path / "E" / place).parent.mkdir(parents=True)
    Table("new Fighter pc", tmp_path / "E" / place).campaign.close()
    backup_files.take(tmp_path / "E" / place)
    stick = (tmp_path / "E").rename(tmp_path / "F")
    monkeypatch.setenv("FLATFOOT_HOME", str(stick / "home"))
    (stick / place).unlink()
    assert Table("", backup_files.newest_good(stick / place).path).order == ["Fighter"]
