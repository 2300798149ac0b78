"""The Campaign menu, and the window when its file is in trouble."""

import shutil
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from file_damage import fill_disk, locked, own, scramble, shelve, sql
from flatfoot.library.shelves import RULE_SETS
from flatfoot.storage.backups import backup_files
from flatfoot.storage.errors import StorageError
from flatfoot_ui.app import crash_report
from flatfoot_ui.campaigns.switch_campaign import watcher_of
from flatfoot_ui.shell import file_dialogs
from playing import Table

FIGHT = "new Fighter pc hp=30; new Orc hp=15; init Fighter 20 Orc 10; start"


@pytest.fixture
def gm(open_window):
    gm = open_window(FIGHT)
    gm.keeper, gm.path = watcher_of(gm.window), gm.campaign.store.path
    yield gm
    gm.keeper.close()


@pytest.fixture
def chosen(monkeypatch, tmp_path):
    """The file that the system's chooser answers with."""
    path = tmp_path / "Chosen.flatfoot"
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
    return path


def banner(gm):
    QApplication.processEvents()
    shown = gm.keeper.banner
    return shown.accessibleName() if shown and shown.isVisible() else ""


def backed_up(gm):
    gm.keeper.glance()
    gm.qtbot.waitUntil(lambda: not gm.keeper.scheduler.busy)
    gm.keeper.glance()


def test_a_new_campaign_takes_the_creatures_and_the_old_one_is_recent(gm):
    shelve(gm.campaign, "Mudling")
    gm.press("Ctrl+Shift+N").type("Caves\n")
    assert (gm.window.windowTitle(), gm.order, own(gm.campaign)) == ("Caves – Flatfoot", [], ["Mudling"])
    gm.press("Ctrl+Shift+N").type("Bare").click(gm.window.panel.creatures, "Create")
    assert own(gm.campaign) == []
    gm.press("Ctrl+Shift+O", "Down", "Return")
    assert (gm.campaign.store.path, gm.turn, gm.window.panel) == (gm.path, "Fighter", None)
    assert gm.press("Space").turn == "Orc"


@pytest.mark.parametrize(("name", "why"), [("", "Give"), ("Test", "already"), ("a/b", "cannot hold"), ("x" * 61, "60")])
def test_a_name_that_cannot_be_used(gm, name, why):
    gm.press("Ctrl+Shift+N").type(name + "\n")
    assert why in gm.window.panel.error.text()
    assert gm.campaign.store.path == gm.path


def test_a_saved_copy_opens_with_its_undo(gm, chosen):
    gm.press("Ctrl+Shift+S", "Space")
    assert (gm.campaign.store.path, gm.turn) == (gm.path, "Orc")
    assert gm.press("Ctrl+O").turn == "Fighter"
    assert gm.press("Ctrl+Z").fight.round == 0


def test_a_file_that_cannot_be_opened_leaves_the_fight_as_it_is(gm, chosen):
    chosen.write_text("<b>notes</b>")
    gm.press("Ctrl+O")
    assert "not a Flatfoot campaign" in banner(gm)
    assert gm.press("Space").turn == "Orc"


def test_opening_a_damaged_campaign_offers_its_backup(gm, chosen):
    Table("new Cleric pc", chosen).campaign.close()
    backup = backup_files.take(chosen)
    scramble(chosen)
    gm.press("Ctrl+O").click(f"Restore the backup of {backup.title}")
    assert (gm.order, banner(gm)) == (["Cleric"], "")
    assert "Chosen (damaged).flatfoot" in gm.told[-1]


def test_after_a_full_disk_play_goes_on_in_a_copy(gm, chosen):
    fill_disk(gm.campaign)
    log = gm.log
    gm.press("/").type("add 40 goblins\n")
    assert banner(gm).startswith("The disk is full")
    assert (gm.grid.rows.rowCount(), gm.log) == (2, log)
    gm.click("Go on in a copy…")
    assert (gm.campaign.store.path, banner(gm), gm.log) == (chosen, "", log)
    gm.press("Space")
    assert (Table("", chosen).turn, Table("", gm.path).turn) == ("Orc", "Fighter")


def test_a_lock_is_named_until_it_is_over(gm):
    with locked(gm.path):
        assert gm.press("Space").turn == "Fighter"
        assert banner(gm).startswith("The campaign is locked")
    gm.press("Space").keeper.glance()
    assert (gm.turn, banner(gm)) == ("Orc", "")


@pytest.mark.skipif(sys.platform == "win32", reason="an open file stays put")
def test_a_vanished_file_is_noticed_before_the_next_step(gm, chosen):
    gm.path.unlink()
    gm.keeper.glance()
    assert banner(gm).startswith("The campaign's file is gone")
    assert gm.click("Go on in a copy…").press("Ctrl+Z").fight.round == 0


@pytest.mark.skipif(sys.platform == "win32", reason="an open file stays put")
@pytest.mark.parametrize("put", [Path.replace, shutil.copyfile])
def test_a_diverged_file_in_the_open_ones_place_leaves_both(gm, tmp_path, put):
    Table("new Rat hp=2", other := shutil.copyfile(gm.path, tmp_path / "other")).campaign.close()
    gm.press("Space")
    put(other, gm.path)
    gm.keeper.glance()
    assert "Test (before it was replaced).flatfoot is what you were playing" in banner(gm)
    assert gm.window.windowTitle() == "Test (before it was replaced) – Flatfoot"
    assert gm.press("Space").fight.round == 2
    gm.click("Open the copy that arrived")
    assert (gm.campaign.store.path, "Rat" in gm.order, banner(gm)) == (gm.path, True, "")
    assert Table("undo", tmp_path / "Test (before it was replaced).flatfoot").turn == "Orc"


def test_an_older_file_in_a_closed_ones_place_is_reported_on_opening(gm, chosen, tmp_path):
    table = Table("new Cleric pc", chosen)
    old = chosen.read_bytes()
    table.play("new Rogue pc").campaign.close()
    backup_files.take(chosen)
    chosen.write_bytes(old)
    gm.press("Ctrl+O")
    assert ("an older copy" in banner(gm), gm.order) == (True, ["Cleric"])
    assert (gm.click("Open what was last played").order, banner(gm)) == (["Cleric", "Rogue"], "")


def test_a_file_that_is_half_copied_is_trouble_only_until_it_is_whole(gm):
    data = gm.path.read_bytes()
    gm.path.write_bytes(data[:5000])
    gm.keeper.glance()
    assert banner(gm)
    gm.path.write_bytes(data)
    gm.keeper.glance()
    assert (banner(gm), gm.press("Space").turn) == ("", "Orc")


def test_a_backup_is_looked_into_without_restoring_it(gm):
    backup_files.take(gm.path)
    gm.press("/").type("damage Fighter 7\n")
    backup_files.take(gm.path)
    gm.window.menus.actions["restore"].trigger()
    panel = gm.window.panel
    assert (panel.stage.text(), panel.party.body.text()) == ("Round 1 · Fighter's turn", "Fighter: 23/30 hp")
    assert "30 → 23" in panel.steps.body.text()
    gm.press("Down")
    assert (panel.party.body.text(), "23" in panel.steps.body.text()) == ("Fighter: 30/30 hp", False)
    assert Table("", gm.path)["Fighter"]["hp"] == 23


def test_the_window_notices_another_writer(gm):
    Table("new Rat hp=2", gm.path)
    gm.qtbot.waitUntil(lambda: gm.grid.rows.rowCount() == 3)
    assert "Rat joins" in gm.log


def test_a_backup_is_taken_and_restored(gm):
    backed_up(gm)
    gm.press("Space").window.menus.actions["restore"].trigger()
    assert gm.press("Return").turn == "Fighter"
    gm.window.menus.actions["restore"].trigger()
    assert (banner(gm), gm.window.panel.list.currentItem().text().endswith("before a restore")) == ("", True)
    assert gm.click("Restore").turn == "Orc"


def test_a_restore_that_fails_leaves_the_campaign_open(gm):
    scramble(backup_files.take(gm.path).path)
    gm.window.menus.actions["restore"].trigger()
    gm.press("Return", "Escape")
    assert banner(gm).startswith("The backup was not restored")
    assert gm.press("Space").turn == "Orc"


def test_a_damaged_record_that_the_window_reads_gives_a_message(open_window, tmp_path):
    Table(FIGHT, path := tmp_path / "Test.flatfoot")
    sql(path, "INSERT INTO records VALUES (?, 'Grim', '{'), ('settings', '', '[')", RULE_SETS.kind)
    gm = open_window()
    gm.keeper = watcher_of(gm.window)
    assert gm.press("Space").turn == "Orc"
    backed_up(gm)
    assert banner(gm).startswith("Part of the campaign is damaged")


def test_an_unexpected_exception_is_logged_and_shown(gm, home, monkeypatch):
    opened = []
    monkeypatch.setattr(file_dialogs, "reveal", opened.append)
    crash_report.report_crash(gm.window, ZeroDivisionError("<b>no dice</b>"))
    assert "ZeroDivisionError: <b>no dice</b>" in banner(gm)
    assert gm.click("Show the details").press("Space").turn == "Orc"
    assert opened == [Path(home / "errors.log")]
    assert "no dice" in opened[0].read_text()
    crash_report.report_crash(gm.window, StorageError("Could not read it."))
    assert "Could not read it." in banner(gm)
