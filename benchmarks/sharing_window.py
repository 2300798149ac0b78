"""The real window, sharing on 127.0.0.1. It admits whoever asks, and times the space bar with and without them.

usage: sharing_window.py FOLDER DEVICES. It prints the link, and then its figures as JSON.
"""

import json
import sys
from pathlib import Path
from time import thread_time, time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from flatfoot.commands.requests import Admit, Share, StopSharing
from flatfoot_ui.app.gc_timer import start_gc_timer
from flatfoot_ui.players.phone_host import phone_host
from frames import TIMES, frame
from window_driver import Driver

CLASSES = ("Fighter", "Cleric", "Paladin", "Ranger", "Rogue", "Wizard", "Bard", "Druid")
FIGHT = "".join(f"new {name} pc class={name} level=5 hp=40 dex=14 armor=leather attack=mace;" for name in CLASSES)


def wait(ms):
    """As the program waits. QTest's own wait holds Python's lock, which would starve the server's thread."""
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def time_snapshots(sharing):
    """Returns a list that gains the thread's milliseconds for each round of snapshots."""
    spent, publish = [], sharing._publish

    def timed():
        start = thread_time()
        publish()
        spent.append((thread_time() - start) * 1000)

    sharing._publish = timed
    return spent


def turns(snapshots):
    """Each is the time of the key, and the milliseconds to its frame: on the clock, and of the window's thread.

    Snapshots follow the paint, so the thread's time leaves out any that a slow frame's last pass has met.
    """
    timed = []
    for _ in range(TIMES):
        wait(150)
        pressed, working, earlier = time(), thread_time(), len(snapshots)
        on_the_clock = frame(Qt.Key.Key_Space, rest=0)
        timed.append((pressed * 1000, on_the_clock, (thread_time() - working) * 1000 - sum(snapshots[earlier:])))
    wait(300)
    return timed


def main(folder, devices):
    application = QApplication([])
    start_gc_timer(application)
    gm = Driver(None, folder / "Phones.flatfoot", FIGHT + "add 4 wolf; add 2 ogre; start", tested=False)
    alone, host = turns([]), phone_host(gm.window)
    host.carry_out(Share("127.0.0.1", 0))
    print(host.join_link, flush=True)
    while len(host.sharing.seating.guests.seats) < devices:
        wait(20)
        if gm.session.core.from_phones:
            host.carry_out(Admit())
    wait(1000)
    snapshots = time_snapshots(host.sharing)
    shared = turns(snapshots)
    host.carry_out(StopSharing())
    print(json.dumps({"alone": alone + turns([]), "shared": shared, "snapshots": snapshots}), flush=True)
    gm.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
