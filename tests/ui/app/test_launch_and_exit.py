"""Which campaign a launch opens, what it does when it cannot, and how the program ends."""

import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QFileDialog

from file_damage import scramble, sql
from flatfoot.storage.backups import backup_files
from flatfoot.storage.paths import first_campaign
from flatfoot_ui.app.launch import first_window
from flatfoot_ui.app.open_error_dialog import OpenErrorDialog
from flatfoot_ui.campaigns.recent_campaigns import remember
from playing import Table

# A whole launch, which ends with status 99 at any use of a socket, and in which a timer's slot raises.
PROGRAM = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(99))
from PySide6.QtCore import QTimer
from flatfoot_ui.app import launch
settle = launch._settle
def settle_and_fail(window):
    settle(window)
    QTimer.singleShot(0, lambda: print("PySide6.QtNetwork" in sys.modules, flush=True))
    1 / 0
launch._settle = settle_and_fail
sys.exit(launch.launch(None))
"""


@pytest.fixture
def settings(qapp, tmp_path):
    return QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)


@pytest.fixture
def last(tmp_path, settings):
    Table("new Fighter pc hp=30", path := tmp_path / "Caves.flatfoot").campaign.close()
    remember(settings, path)
    return path


@pytest.fixture
def start(qtbot, settings, monkeypatch):
    """Launches, pressing these buttons if the campaign cannot be opened. Gives its path, its fight and the messages."""

    def launch(*buttons, path=None):
        said, left = [], list(buttons)

        def answer(dialog):
            said.append(dialog.message.text())
            dialog.buttons[left.pop(0)].click()
            return dialog.result() == QDialog.DialogCode.Accepted

        monkeypatch.setattr(OpenErrorDialog, "exec", answer)
        if not (window := first_window(path, settings)):
            return None, [], said
        qtbot.addWidget(window)
        window.close()
        window.session.campaign.close()
        return window.session.campaign.store.path, [who.name for who in window.session.fight.combatants.values()], said

    return launch


def test_the_first_launch_makes_a_campaign(start):
    assert start() == (first_campaign(), [], [])


def test_the_next_launch_opens_the_last(start, last):
    assert start() == (last, ["Fighter"], [])


def test_a_campaign_that_is_gone_is_not_made_again(start, last):
    last.unlink()
    opened, _, said = start("Try again", "Quit")
    assert (opened, last.exists(), first_campaign().exists()) == (None, False, False)
    assert "moved, deleted or unplugged" in said[1]


def test_nor_is_the_first_one_when_the_settings_are_lost_too(start):
    Table("new Fighter pc", first_campaign()).campaign.close()
    backup_files.take(first_campaign())
    first_campaign().unlink()
    assert start("Restore the backup")[1] == ["Fighter"]


def test_nor_is_one_that_is_named_and_has_backups(start, last):
    backup_files.take(last)
    last.unlink()
    assert start("Restore the backup", path=last)[:2] == (last, ["Fighter"])


def test_a_fault_of_the_window_does_not_call_the_campaign_damaged(start, last, monkeypatch):
    backup_files.take(last)
    monkeypatch.setattr("flatfoot_ui.app.launch.Window", lambda *_: 1 / 0)
    assert "a fault of its own" in start("Quit")[2][0]
    with pytest.raises(KeyError):
        start("Restore the backup")


def test_a_mistyped_word_makes_no_file(start, tmp_path):
    assert start("Quit", path=tmp_path / "plya")[0] is None
    assert not (tmp_path / "plya").exists()


@pytest.mark.parametrize(
    "harm",
    [
        scramble,
        lambda path: path.unlink(),
        lambda path: sql(path, "DELETE FROM head"),
        lambda path: sql(path, "UPDATE records SET body = '{' WHERE kind = 'block'"),
    ],
)
def test_the_newest_backup_is_offered(start, last, harm):
    backup_files.take(last)
    harm(last)
    assert start("Restore the backup")[:2] == (last, ["Fighter"])


def test_a_newer_campaign_is_left_alone_and_a_new_one_can_be_made(start, last, monkeypatch):
    sql(last, "PRAGMA user_version = 3")
    before = last.read_bytes()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(last.with_name("Fresh")), ""))
    opened, order, said = start("New campaign…")
    assert (opened, order, last.read_bytes()) == (last.with_stem("Fresh"), [], before)
    assert "newer Flatfoot" in said[0]


@pytest.mark.skipif(sys.platform == "win32", reason="no such signals")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_the_program_outlives_an_exception_opens_no_socket_and_ends_cleanly(home, number, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    Table("new Fighter pc hp=30", first_campaign()).campaign.close()
    with subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE) as program:
        try:
            assert program.stdout.readline() == b"False\n"
            program.send_signal(number)
            assert program.wait(20) == 0
        finally:
            program.kill()
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    assert [file.name for file in home.glob("Campaign*")] == ["Campaign.flatfoot"]
    assert Table("", backup_files.backups_of(first_campaign())[0].path).order == ["Fighter"]
