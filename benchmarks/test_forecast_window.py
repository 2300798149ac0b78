"""From an edit to the first figures on the board, and the most CPU time that the window spends in one go."""

import gc
import os
import statistics
import time
from itertools import pairwise

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QEventLoop, Qt, QTimer

from flatfoot.commands.parser import parse
from flatfoot_ui.app.gc_timer import start_gc_timer
from window_driver import Driver

CLASSES = ("fighter", "rogue", "cleric", "wizard", "paladin", "ranger")
SIX = "".join(f"new {name.capitalize()} pc class={name} level=8 con=14 dex=14;" for name in CLASSES)
MIXED = "add troll; add mage; add 2 giant spider; add 3 orc; add ogre; add 2 wolf"
FIGHTS = {
    "skirmish": "add bugbear; add 3 goblin; add ogre",
    "horde": "add 30 goblin",
    "mixed": MIXED,
    "extra-die": f"rules scaling; rules attrition extra-die; {MIXED}",
    "combined": f"rules scaling; rules attrition combined; {MIXED}",
}


def wait_for(signal):
    loop = QEventLoop()
    signal.connect(loop.quit)
    loop.exec()


@pytest.mark.parametrize("name", FIGHTS)
def test_from_an_edit_to_first_figures(benchmark, capsys, qtbot, tmp_path, name):
    """Each edit comes while a run of a million fights is going, which it has to cancel. Each changes a defense."""
    gm = Driver(qtbot, tmp_path / "Timed.flatfoot", SIX + FIGHTS[name], tested=False)
    board = gm.press("/").type("forecast 1000000\n").window.panel.board
    wait_for(board.asker.answered)
    option_chips, waits = [], []
    pulse = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: option_chips.append(time.thread_time()))
    start_gc_timer(gm.window)  # as the launch does
    pulse.start()

    def edit():
        start = time.perf_counter()
        gm.session.perform(parse(f"set Fighter ac={10 + len(waits)}", gm.fight, gm.session.library))
        wait_for(board.asker.answered)
        waits.append(time.perf_counter() - start)

    benchmark.pedantic(edit, rounds=15)
    pulse.stop()
    stall = max(after - before for before, after in pairwise(option_chips))
    figures = {"first_figures_ms": round(1000 * statistics.median(waits)), "longest_stall_ms": round(1000 * stall)}
    benchmark.extra_info.update(figures)
    with capsys.disabled():
        print(f"\n{name}: {figures}", end=" ")
    gc.unfreeze()
    gc.enable()
    gm.close()
