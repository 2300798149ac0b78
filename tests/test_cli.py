import importlib.metadata
import io
import json
import subprocess
import sys

import pytest

from flatfoot.cli import main

FIGHT = "new Zoë pc hp=30\n# a comment\n\nadd goblin\ndamage zoe 1d6\n"
WITHOUT_QT = """
import sys
from contextlib import suppress
from flatfoot.cli import main
for words in (["play"], ["bestiary", "ogre"], ["--help"]):
    with suppress(SystemExit):
        main(words)
sys.exit(any(name.startswith(("PySide6", "flatfoot_ui")) for name in sys.modules))
"""


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("FLATFOOT_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def flatfoot(capsys, monkeypatch):
    def run(*words, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_play_prints_the_log(flatfoot):
    status, out, err = flatfoot("play", stdin="new Ann pc hp=30\ndamage Ann 4\n")
    assert (status, out, err) == (0, "Ann joins the party\nAnn · 4 damage · hp 30 → 26\n", "")


def test_a_refused_line_is_named_and_the_run_goes_on(flatfoot):
    status, out, err = flatfoot("play", stdin="frobnicate\nnew Ann\n")
    assert (status, out) == (1, "Ann joins the fight\n")
    assert err.startswith("line 1: There is no command “frobnicate”.")


def test_json_is_one_object_for_each_command(flatfoot):
    status, out, _ = flatfoot("play", "--json", stdin=FIGHT + "next\n")
    answers = [json.loads(line) for line in out.splitlines()]
    assert (status, [answer["ok"] for answer in answers]) == (1, [True, True, True, False])
    assert (answers[-1]["round"], answers[-1]["turn"], answers[-1]["log"]) == (0, None, [])
    assert answers[-1]["combatants"] == answers[-2]["combatants"]


def test_a_seed_rolls_the_same_dice_from_a_windows_file(flatfoot, tmp_path):
    script = tmp_path / "fight.txt"
    script.write_bytes((FIGHT + "roll 20d20").replace("\n", "\r\n").encode("utf-8-sig"))
    assert flatfoot("play", script, "--seed", 7) == flatfoot("play", "--seed", 7, stdin=FIGHT + "roll 20d20")


def test_a_campaign_is_resumed_with_its_undo(flatfoot, tmp_path):
    campaign = tmp_path / "table.flatfoot"
    flatfoot("play", "--campaign", campaign, stdin=FIGHT)
    status, out, _ = flatfoot("play", "--campaign", campaign, "--json", stdin="undo")
    assert (status, [who["hp"] for who in json.loads(out)["combatants"]]) == (0, [30, 7])


def test_a_missing_script_is_an_error(flatfoot, tmp_path):
    status, out, err = flatfoot("play", tmp_path / "none.txt")
    assert (status, out) == (1, "")
    assert "none.txt" in err


def test_bestiary_lists_printed_values(flatfoot):
    status, out, _ = flatfoot("bestiary", "ogre", "--source", "srd51", "--json")
    ogre = json.loads(out)[0]
    assert (status, ogre["name"], ogre["ac"], ogre["hp"], ogre["dex"]) == (0, "Ogre", 11, 59, 8)
    assert ogre["attacks"][0] == {"name": "Greatclub", "bonus": 6, "damage": ["2d8+4 bludgeoning"]}


def test_bestiary_says_when_nothing_is_found(flatfoot):
    assert flatfoot("bestiary", "qqqq")[0] == 1
    assert flatfoot("bestiary", "qqqq", "--json")[:2] == (0, "[]\n")


def test_help_names_the_subcommands(flatfoot):
    status, out, _ = flatfoot("--help")
    assert status == 0
    assert all(word in out for word in ("play", "bestiary", "import"))


def test_version_is_the_packages(flatfoot, monkeypatch):
    monkeypatch.setattr(importlib.metadata, "version", {"flatfoot": "1.2.3"}.get)
    assert flatfoot("--version")[:2] == (0, "flatfoot 1.2.3\n")


@pytest.mark.parametrize("words", [["--frobnicate"], ["play", "--seed", "x"], ["bestiary", "--source", "x"]])
def test_wrong_arguments_exit_with_2(flatfoot, words):
    status, _, err = flatfoot(*words)
    assert (status, err.startswith("usage:")) == (2, True)


def test_only_the_window_loads_qt():
    done = subprocess.run([sys.executable, "-c", WITHOUT_QT], input=FIGHT.encode(), capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
