"""Another file is put in a campaign's place, while it is open or closed."""

import io
import os
import random
import shutil
import sys
from contextlib import closing

import pytest

from file_damage import scramble, sql
from flatfoot.cli import main
from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.rotation import LATEST
from flatfoot.storage.revision_chain import descends_from
from flatfoot.storage.schema import connect
from playing import Table
from stored_formats import FOLDER

KEPT = "Test (before it was replaced)"
either_way = pytest.mark.parametrize("put", [shutil.copyfile] + [os.replace] * (sys.platform != "win32"))


@pytest.fixture
def play(capsys, monkeypatch):
    """Runs `flatfoot play` and returns its warnings. A function among the lines is called at that point."""

    def run(path, *lines):
        def typed():
            for line in lines:
                if callable(line):
                    line()
                else:
                    yield line

        monkeypatch.setattr(sys, "stdin", typed())
        assert main(["play", "--campaign", str(path)]) == 0
        return capsys.readouterr().err

    return run


def copy_of(path, script=""):
    Table(script, other := shutil.copyfile(path, path.parent.parent / "other.flatfoot")).campaign.close()
    return other


def hit_points(path):
    table = Table("", path)
    return table["Fighter"]["hp"], table["Orc"]["hp"]


@either_way
@pytest.mark.parametrize("theirs_is_later", [False, True])
def test_a_fork_over_the_open_file_costs_neither_side_a_step(evening, path, put, theirs_is_later):
    other = copy_of(path, "damage Orc 1")
    evening.play("damage Fighter 1; damage Fighter 1")
    if theirs_is_later:
        Table("undo; redo", other).campaign.close()
    arrived = other.read_bytes()
    put(other, path)
    evening.play("damage Fighter 1")
    conflict = evening.campaign.store.conflict
    assert (conflict.theirs, conflict.ours, conflict.older) == (path, path.with_stem(KEPT), False)
    assert (path.read_bytes(), hit_points(conflict.ours)) == (arrived, (23, 15))
    assert Table("undo;" * 4, conflict.ours)["Fighter"]["hp"] == 30


def test_a_fork_is_caught_when_the_file_looks_untouched(evening, path, monkeypatch):
    other, store = copy_of(path, "damage Orc 1"), evening.campaign.store
    evening.play("damage Fighter 1")
    seen = store._file_state()
    monkeypatch.setattr(store, "_file_state", lambda: seen)
    shutil.copyfile(other, path)
    assert evening.play("damage Fighter 1")["Fighter"]["hp"] == 24
    assert (hit_points(path), hit_points(path.with_stem(KEPT))) == ((26, 14), (24, 15))


@either_way
@pytest.mark.parametrize(("script", "orc"), [("", 15), ("damage Orc 2", 13)])
def test_an_identical_or_further_file_does_not_block_play(evening, path, play, put, script, orc):
    said = play(path, "damage Fighter 1", lambda: put(copy_of(path, script), path), "damage Fighter 1")
    assert (said, hit_points(path), list(path.parent.iterdir())) == ("", (24, orc), [path])


@either_way
@pytest.mark.parametrize("later", [(), ("damage Fighter 1",)])
def test_play_says_which_file_is_which_even_as_it_ends(evening, path, play, put, later):
    other = copy_of(path)
    said = play(path, "damage Fighter 6", lambda: put(other, path), *later)
    assert "an older copy" in said
    assert f"{KEPT}.flatfoot is what you were playing" in said
    assert (hit_points(path), hit_points(path.with_stem(KEPT))) == ((26, 15), (20 - len(later), 15))
    assert play(path) == play(path.with_stem(KEPT)) == ""


@either_way
@pytest.mark.parametrize(("script", "what"), [("", "an older copy"), ("damage Orc 2", "a different history")])
def test_a_closed_campaign_is_compared_with_its_last_backup_once(evening, path, play, put, script, what):
    other = copy_of(path)
    play(path, "damage Fighter 6")
    play(other, script)
    theirs = hit_points(other)
    put(other, path)
    assert what in play(path)
    assert (hit_points(path), hit_points(path.with_stem(KEPT))) == (theirs, (20, 15))
    assert play(path, "damage Orc 1") == play(path) == ""


def test_a_campaign_that_comes_back_further_on_or_is_copied_is_no_conflict(evening, path, play):
    early = shutil.copyfile(path, path.with_stem("Early"))
    play(path, "damage Fighter 1")
    shutil.copyfile(copy_of(path, "undo; undo; damage Orc 1"), path)
    assert play(path) == play(early) == ""


def test_another_campaign_in_its_place_costs_it_no_backup(evening, path, play, tmp_path):
    play(path)
    ours = backup_files.backups_of(path)
    Table("new Rat hp=50", tmp_path / "Rats.flatfoot").campaign.close()
    shutil.copyfile(tmp_path / "Rats.flatfoot", path)
    assert "a different history" in play(path)
    for _ in range(LATEST + 1):
        play(path, "damage Rat 1")
    assert ours[0].path.exists()
    assert hit_points(path.with_stem(KEPT)) == (26, 15)


def test_format_1_put_back_over_its_migrated_file(path, play):
    shutil.copyfile(FOLDER / "1.flatfoot", path)
    assert play(path, lambda: shutil.copyfile(FOLDER / "1.flatfoot", path), "damage Fighter 9") == ""
    shutil.copyfile(FOLDER / "1.flatfoot", path)
    assert "an older copy" in play(path)
    assert Table("", path.with_stem(KEPT))["Fighter"]["hp"] == 49 + 5 - 9


@pytest.mark.parametrize("harm", [scramble] + [os.remove] * (sys.platform != "win32"))
def test_the_last_backup_comes_from_memory_if_the_file_is_lost(evening, path, play, harm):
    play(path, "damage Fighter 6", lambda: harm(path))
    assert hit_points(backup_files.newest_good(path).path) == (20, 15)


def test_play_says_so_when_it_makes_a_missing_campaign_again(evening, path, play):
    evening.campaign.close()
    play(path)
    backup = backup_files.newest_good(path)
    path.unlink()
    assert str(backup.path) in play(path, "new Rat")
    assert (play(path), backup in backup_files.backups_of(path)) == ("", True)


def test_import_leaves_a_backup(path, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    (sheet := tmp_path / "cats.csv").write_text("name,hp,ac\nReed Cat,9,16\n")
    assert main(["import", str(sheet), "--campaign", str(path)]) == 0
    assert Table("add reed cat", backup_files.newest_good(path).path)["Reed Cat"]["hp"] == 9


def test_ancestry_in_a_random_tree_of_copies(path):
    rng = random.Random(11)
    Table("new Titan hp=999", path).campaign.close()
    lineages = {path: set()}
    for n in range(20):
        parent = rng.choice(list(lineages))
        table = Table("", child := shutil.copyfile(parent, path.with_stem(str(n))))
        lineage = set(lineages[parent])
        for step in range(rng.randint(1, 3)):
            lineage.add(table.play("damage Titan 1").campaign.store.head)
            lineages[shutil.copyfile(child, path.with_stem(f"{n}-{step}"))] = set(lineage)
    every = set().union(*lineages.values())
    for file, lineage in lineages.items():
        with closing(connect(file)) as db:
            assert {head for head in every if descends_from(db, head)} == lineage


def test_the_chain_grows_by_one_row_an_evening(path):
    Table("new Titan hp=999", path).campaign.close()
    for _ in range(3):
        Table("damage Titan 1;" * 10, path).campaign.close()
    assert sql(path, "SELECT count(*) FROM runs") == [(4,)]
