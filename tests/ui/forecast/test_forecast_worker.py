"""The worker as a process: what it loads, and when it ends."""

import subprocess
import sys
import time
from pathlib import Path
from threading import Thread

import pytest
from PySide6.QtCore import QObject

from flatfoot.forecast.worker.job_turns import Turns
from flatfoot.forecast.worker.worker_jobs import WorkerJob
from flatfoot_ui.forecast.worker_client import WorkerClient

# Like some launchers, it has no `if __name__ == "__main__"`.
LAUNCHER = """
import sys, queue
import PySide6.QtCore
from flatfoot.storage.campaign import Campaign
from flatfoot.session.run_request import run_line
from flatfoot.forecast.worker.worker_jobs import ForecastJob
from flatfoot.forecast.worker.worker_manager import Worker

campaign, replies = Campaign(None), queue.SimpleQueue()
run_line(campaign, "new Fighter pc class=fighter level=3")
run_line(campaign, "add 3 goblins")
worker = Worker(replies.put)
assert worker.process is None
worker.ask(ForecastJob(campaign.fight, fights=10_000_000))
print(replies.get().kind, worker.process.pid, "numpy" in sys.modules, flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("killed", [True, False])
def test_it_loads_no_qt_and_ends_with_its_parent(tmp_path, killed):
    script = tmp_path / "launcher.py"
    script.write_text(LAUNCHER)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, script], text=True, **pipes) as parent:
        kind, pid, numpy_in_parent = parent.stdout.readline().split()
        assert (kind, numpy_in_parent) == ("answer", "False")
        if sys.platform == "linux":
            assert "Qt" not in Path(f"/proc/{pid}/maps").read_text()
        if killed:
            parent.kill()
        # The worker shares these pipes, so they close only when it too has gone.
        assert parent.communicate(timeout=60) == ("", "")


def test_a_fault_in_the_worker_is_written_to_the_error_log(qtbot, home):
    client = WorkerClient(parent := QObject())
    with qtbot.waitSignal(client.refused, timeout=60_000) as refused:
        client.ask(WorkerJob())
    assert str(home / "errors.log") in refused.args[0]
    assert "raise NotImplementedError" in (home / "errors.log").read_text(encoding="utf-8")
    parent.deleteLater()


def test_jobs_take_turns_and_never_run_at_once():
    turns, marks = Turns(), []

    def job(ticket):
        turns.begin(ticket, can_wait=False)
        for _ in range(5):
            marks.append(ticket)
            time.sleep(0.006)
            marks.append(ticket)
            turns.pause(ticket)
        turns.end(ticket)

    threads = [Thread(target=job, args=(ticket,)) for ticket in (1, 2, 3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(30)
    assert marks[::2] == marks[1::2]
    assert sorted(marks[::2]) == [1] * 5 + [2] * 5 + [3] * 5


def test_a_job_that_can_wait_has_no_turn_until_the_other_ends():
    turns, marks = Turns(), []

    def day():
        turns.begin(2, can_wait=True)
        marks.append("day")
        turns.end(2)

    turns.begin(1, can_wait=False)
    turns.answered(1)
    (thread := Thread(target=day)).start()
    for _ in range(10):
        time.sleep(0.006)
        turns.pause(1)
        marks.append("fight")
    turns.end(1)
    thread.join(30)
    assert marks == ["fight"] * 10 + ["day"]
