"""The real program under Xvfb, with keys from outside, killed in mid-fight."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from flatfoot.rules.refusal import Refusal
from playing import Table
from xserver import xvfb

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@contextmanager
def running(path, environment):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=environment, check=True, capture_output=True, timeout=60).stdout

    program = [sys.executable, "-c", "from flatfoot.cli import main; main()", str(path)]
    with subprocess.Popen(program, env=environment, stderr=subprocess.PIPE) as window:
        try:
            found = xdotool(
                "search", "--sync", "--onlyvisible", "--all", "--pid", str(window.pid), "--name", "Flatfoot"
            )
            xdotool("windowfocus", "--sync", found.split()[0].decode())
            time.sleep(0.5)
            yield xdotool
        finally:
            window.kill()
        assert b"Traceback" not in window.stderr.read()


def stored(path, test):
    deadline = time.monotonic() + 30
    while True:
        try:
            if test(table := Table(path=path)) or time.monotonic() > deadline:
                return table
        except Refusal:  # the window is writing
            assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_window_opens_on_the_same_turn_and_can_still_undo(tmp_path):
    path = tmp_path / "Evening.flatfoot"
    Table("new Fighter pc hp=30 armor=plate; add ogre; init Fighter 15 Ogre 5; start", path)
    with xvfb() as environment:
        with running(path, environment) as xdotool:
            xdotool("key", "--delay", "60", "space", "Down", "7", "Return")
            table = stored(path, lambda table: table["Fighter"]["hp"] < 30)
        assert (table.turn, table["Fighter"]["hp"]) == ("Ogre", 23)
        with running(path, environment) as xdotool:
            xdotool("key", "ctrl+z")
            table = stored(path, lambda table: table["Fighter"]["hp"] == 30)
        assert (table.turn, table["Fighter"]["hp"]) == ("Ogre", 30)


def test_with_only_a_russian_layout_letters_are_still_keys_and_still_text(tmp_path):
    path = tmp_path / "Evening.flatfoot"
    Table("new Fighter pc hp=30; add ogre; init Fighter 15 Ogre 5; start", path)
    k, z, ctrl = "45", "52", "37"  # X11's codes for their places
    with xvfb() as environment:
        subprocess.run(["setxkbmap", "ru"], env=environment, check=True)
        with running(path, environment) as xdotool:
            xdotool("key", "--delay", "60", "End", "Down", "Down", k)
            assert stored(path, lambda table: table["Ogre"]["state"] != "up")["Ogre"]["state"] != "up"
            xdotool("key", f"{ctrl}+{z}")
            assert stored(path, lambda table: table["Ogre"]["state"] == "up")["Ogre"]["state"] == "up"
            xdotool("key", "--delay", "200", "F2", k, z, "Return")
            assert stored(path, lambda table: "Ogre" not in table.order).order == ["Fighter", "ля"]


def test_on_azerty_ctrl_and_the_digits_keys_use_the_actions(tmp_path):
    path = tmp_path / "Evening.flatfoot"
    attacks = " ".join(f'attack="Blow{n} +30 {n * 10}"' for n in range(1, 7))
    Table(f"new Titan hp=90 {attacks}; new Fighter pc hp=500; init Titan 15 Fighter 5; start", path)
    with xvfb() as environment:
        subprocess.run(["setxkbmap", "fr"], env=environment, check=True)
        with running(path, environment) as xdotool:
            xdotool("key", "--delay", "200", "Down", "Down", "37+10", "37+15")
            table = stored(path, lambda table: "Blow6" in str(table.campaign.recent(9)))
    assert all(name in str(table.campaign.recent(9)) for name in ("Blow1", "Blow6"))
