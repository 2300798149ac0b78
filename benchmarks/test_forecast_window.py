"""How long the window waits for the forecast's worker, and the most CPU time that it spends in one go meanwhile."""

import gc
import os
import statistics
import time
from contextlib import contextmanager
from itertools import cycle, pairwise
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QEventLoop, Qt, QTimer

from flatfoot.commands.parser import parse
from flatfoot.fight.command import StoreRecords
from flatfoot.forecast.result import VERDICTS
from flatfoot.library.day import Day
from flatfoot.library.shelves import DAYS
from flatfoot_ui.app.gc_timer import start_gc_timer
from flatfoot_ui.forecast.worker_client import post
from window_driver import Driver

CLASSES = ("fighter", "rogue", "cleric", "wizard", "paladin", "ranger")
SIX = "".join(f"new {name.capitalize()} pc class={name} level=8 con=14 dex=14;" for name in CLASSES)
FOUR = "".join(f"new {name.capitalize()} pc class={name} level=5 con=14 dex=14;" for name in CLASSES[:4])
MIXED = "add troll; add mage; add 2 giant spider; add 3 orc; add ogre; add 2 wolf"
FIGHTS = {
    "four against six": FOUR + "add 2 ogres; add 4 wolves",
    "skirmish": SIX + "add bugbear; add 3 goblin; add ogre",
    "horde": SIX + "add 30 goblin",
    "mixed": SIX + MIXED,
    "extra-die": SIX + f"rules scaling; rules attrition extra-die; {MIXED}",
    "combined": SIX + f"rules scaling; rules attrition combined; {MIXED}",
}


def wait_for(signal):
    loop = QEventLoop()
    signal.connect(loop.quit)
    loop.exec()
    signal.disconnect(loop.quit)


def cpu_seconds():
    """The window's and the worker's CPU time, which is the wait on one idle core. Without /proc it is the clock."""
    stat = Path(f"/proc/{post().worker.process.pid}/stat")
    if not stat.exists():
        return time.perf_counter()
    user, system = stat.read_text().rpartition(")")[2].split()[11:13]
    return time.process_time() + (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def watching(gm, report, name):
    """Yield a function that times an act up to a signal, and report the waits and the window's stalls."""
    pulses, waits, costs = [], [], []
    pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: pulses.append(time.thread_time()))
    start_gc_timer(gm.window)  # as the launch does
    pulse.start()

    def timed(act, signal):
        start, used = time.perf_counter(), cpu_seconds()
        QTimer.singleShot(0, act)
        wait_for(signal)
        waits.append(time.perf_counter() - start)
        costs.append(cpu_seconds() - used)

    yield timed
    pulse.stop()
    stalls = sorted(after - before for before, after in pairwise(pulses))
    figures = {
        "wait, median ms": statistics.median(waits),
        "CPU, median ms": statistics.median(costs),
        "CPU, most ms": max(costs),
        "usual stall of an edit, ms": stalls[-len(waits) // 2],
        "longest stall, ms": stalls[-1],
    }
    report({f"{name}: {what}": 1000 * seconds for what, seconds in figures.items()})
    gc.unfreeze()
    gc.enable()
    gm.close()


@pytest.mark.parametrize("name", FIGHTS)
def test_from_an_edit_to_first_figures(benchmark, report, qtbot, tmp_path, name):
    """Each edit comes while a run of a million fights is going, which it has to cancel. Each changes a defense."""
    gm = Driver(qtbot, tmp_path / "Timed.flatfoot", FIGHTS[name], tested=False)
    board, classes = gm.press("/").type("forecast 1000000\n").window.panel.board, iter(range(10, 30))
    wait_for(board.asker.answered)

    def edit():
        gm.session.perform(parse(f"set Fighter ac={next(classes)}", gm.fight, gm.session.library))

    with watching(gm, report, name) as timed:
        benchmark.pedantic(timed, (edit, board.asker.answered), rounds=15)


def test_from_an_edit_in_prep_while_a_day_is_played(benchmark, report, qtbot, tmp_path):
    gm = Driver(qtbot, tmp_path / "Timed.flatfoot", FOUR, tested=False).press("F6").type("2 ogres\n4 wolves\n")
    view, key = gm.window.view, gm.window.view.open_encounter.key
    gm.session.perform(StoreRecords("a day", {(DAYS.kind, "1"): Day((key, "short rest", key, key))}))
    wait_for(view.verdict.day.board.asker.answered)
    wolves = view.editor.groups[0].rows[1].count
    buttons = cycle((wolves.more, wolves.more, wolves.fewer, wolves.fewer))
    with watching(gm, report, "Prep with a day") as timed:
        benchmark.pedantic(timed, (lambda: next(buttons).click(), view.verdict.board.asker.answered), rounds=15)


def test_a_suggestion(benchmark, report, qtbot, tmp_path):
    gm = Driver(qtbot, tmp_path / "Timed.flatfoot", FOUR, tested=False).press("F6").type("ogre\n")
    view, risks = gm.window.view, cycle(VERDICTS)
    wait_for(view.verdict.board.asker.answered)
    gm.click("Remove Ogre")
    with watching(gm, report, "a suggestion") as timed:
        benchmark.pedantic(timed, (lambda: view.suggest.ask(next(risks)), view.suggest.asker.answered), rounds=12)
