"""Loads what launching left out, in the pauses after the first paint, so that no first key has to wait for it."""

from collections.abc import Iterator
from importlib import import_module
from threading import Thread

from PySide6.QtCore import QTimer

from flatfoot_ui.desk import Desk

PAUSE = 15  # ms
SOON = (
    "flatfoot.commands.damage_syntax",
    "flatfoot_ui.fight.amount",
    "flatfoot_ui.fight.asking",
    "flatfoot.bestiary.catalog",
    "flatfoot.commands.command_bar_hints",
    "flatfoot_ui.fight.picks",
    "flatfoot_ui.fight.area",
)


def warm_up(desk: Desk, jobs: Iterator[object] | None = None) -> None:
    jobs = jobs or _jobs(desk)
    if next(jobs, None) is None:
        Thread(target=import_module, args=("numpy",)).start()  # too long for one pause
    else:
        QTimer.singleShot(PAUSE, desk, lambda: warm_up(desk, jobs))


def _jobs(desk: Desk) -> Iterator[object]:
    yield from map(import_module, SOON)
    from flatfoot.commands.effect_search import saves_for

    yield saves_for("", desk.fight.actor, desk.rules.game)
