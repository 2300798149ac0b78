"""Garbage collection on the window's thread, between actions.

Python would collect on whichever thread allocates, such as a backup's, and Qt objects must die on their own.
"""

import gc

from PySide6.QtCore import QObject, QTimer

PERIOD = 500  # ms
DUE = (2000, 10, 20)  # new objects, then collections of the younger generation, after which one is collected


def start_gc_timer(owner: QObject) -> None:
    gc.disable()
    gc.freeze()  # so that no collection has to walk the modules during a fight
    timer = QTimer(owner, interval=PERIOD)
    timer.timeout.connect(_sweep)
    timer.start()


def _sweep() -> None:
    due = [generation for generation, count in enumerate(gc.get_count()) if count > DUE[generation]]
    if due:
        gc.collect(due[-1])
