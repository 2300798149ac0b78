"""The real window under Xvfb: launch, memory, and each key to its frame."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import pytest

from flatfoot.commands.sample_fight import SCRIPT
from playing import Table
from xserver import xvfb

HERE = Path(__file__).parent


@pytest.fixture
def display(tmp_path):
    with xvfb() as environment:
        yield environment | {"FLATFOOT_HOME": str(tmp_path), "PYTHONPATH": str(HERE.parent / "tests")}


def launched(environment, *arguments, keys=()):
    """Milliseconds to the first paint, and megabytes (PSS) a while after the keys."""
    start, command = time.perf_counter(), [sys.executable, str(HERE / "first_paint.py"), *arguments]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as program:
        assert program.stdout.readline() == "painted\n"
        taken = (time.perf_counter() - start) * 1000
        if keys:
            focus = ["search", "--sync", "--onlyvisible", "--name", "Flatfoot", "windowfocus", "--sync", "sleep", "0.5"]
            subprocess.run(["xdotool", *focus], env=environment, check=True)
            subprocess.run(["xdotool", "key", "--delay", "300", *keys], env=environment, check=True)
            time.sleep(2)
        memory = re.search(r"Pss:\s+(\d+)", Path(f"/proc/{program.pid}/smaps_rollup").read_text())
        program.kill()
    return taken, int(memory[1]) / 1024


def test_launch_and_memory(display, tmp_path, large, report):
    path = str(tmp_path / "Sample.flatfoot")
    Table(SCRIPT, Path(path)).campaign.close()
    runs = [[launched(display, *named)[0] for named in ((), (path,), (str(large),))] for _ in range(31)]
    bare, ours, big = map(median, zip(*runs, strict=True))
    memory = launched(display, path, keys=("Down", "ctrl+1", "space", "space"))[1]
    report(
        {
            "ms to a bare window": bare,
            "ms to a painted fight": ours,
            "times as long": ours / bare,
            "ms with the large campaign": big,
            "MB in play": memory,
        }
    )


def test_each_key_to_its_frame(display, tmp_path, report):
    run = subprocess.run(
        [sys.executable, HERE / "frames.py", tmp_path], env=display, stdout=subprocess.PIPE, check=True
    )
    report({f"ms: {name}": ms for name, ms in json.loads(run.stdout).items()})
