"""`flatfoot play` is killed at random moments. FLATFOOT_KILLS=1000 makes it a soak test."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest

from file_damage import sql
from playing import Table

KILLS = int(os.environ.get("FLATFOOT_KILLS", "24"))
FULL = 1_000_000
TITANS = [f"Titan{letter}" for letter in "ABCDEF"]
BLOW = f"damage {' '.join(TITANS)} 1\n"  # six records, so that half a command would show
PLAY = "import sys; from flatfoot.cli import main; sys.exit(main())"
WATCHED = "import os, sys; sys.addaudithook(lambda event, _: event.startswith('socket.') and os._exit(99));" + PLAY


@pytest.fixture
def titans(path):
    Table(";".join(f"new {name} hp={FULL}" for name in TITANS), path).campaign.close()
    path.with_name("blows.txt").write_text(BLOW * 5000)
    return path


def start(path):
    words = ["play", path.with_name("blows.txt"), "--json", "--campaign", path]
    python, environment = sys.executable, None
    if sys.platform == "win32":  # a venv's python.exe only starts the real one, which is the one to kill
        python, environment = sys._base_executable, os.environ | {"__PYVENV_LAUNCHER__": sys.executable}
    return subprocess.Popen([python, "-c", PLAY, *words], stdout=subprocess.PIPE, env=environment)


def interrupt(path, delay, number):
    """Returns how many commands were acknowledged."""
    with start(path) as process:
        said = process.stdout.readline()
        time.sleep(delay)
        process.send_signal(number)
        return (said + process.stdout.read()).count(b'{"ok":true')


def blows_in(path):
    table = Table("", path)
    (lost,) = {FULL - table[name]["hp"] for name in TITANS}
    assert table.campaign.store.step == len(TITANS) + lost
    table.campaign.close()
    assert sql(path, "SELECT max(n), count(*) FROM log") == [(len(TITANS) + lost,) * 2]
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    return lost


def test_a_kill_loses_no_acknowledged_command_and_leaves_no_half_of_one(titans):
    luck, blows, midway = random.Random(1), 0, 0
    for _ in range(KILLS):
        acknowledged = interrupt(titans, luck.uniform(0, 0.02), getattr(signal, "SIGKILL", signal.SIGTERM))
        midway += titans.with_name(f"{titans.name}-journal").exists()
        before, blows = blows, blows_in(titans)
        assert acknowledged and blows - before in (acknowledged, acknowledged + 1)
    assert Table("undo", titans)["TitanF"]["hp"] == FULL - blows + 1
    print(f"{KILLS} kills, {midway} with a journal on the disk, {blows} commands")


@pytest.mark.skipif(sys.platform == "win32", reason="no such signals")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_being_asked_to_stop_leaves_one_file(titans, number):
    acknowledged = interrupt(titans, 0.01, number)
    assert sorted(file.name for file in titans.parent.iterdir()) == ["Test.flatfoot", "blows.txt"]
    assert blows_in(titans) in (acknowledged, acknowledged + 1)


def test_two_processes_at_once_keep_every_acknowledged_command(titans):
    titans.with_name("blows.txt").write_text(BLOW * 150)
    with start(titans) as first, start(titans) as second:
        said = b""
        while lines := first.stdout.readline() + second.stdout.readline():
            said += lines
    assert blows_in(titans) == said.count(b'{"ok":true') > 0


def test_play_opens_no_socket(path):
    script = b"new Fighter pc hp=30\nadd 2 goblins\nstart\nattack Fighter by g1\nforecast 100\nundo\n"
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, "play", "--campaign", path], input=script, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
