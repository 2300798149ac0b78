"""Loads what launching left out, in the pauses after the first paint, so that no first key has to wait for it."""

from collections.abc import Iterator
from importlib import import_module
from threading import Thread

from PySide6.QtCore import QTimer

from flatfoot_ui.shell.qt_session import QtSession

PAUSE = 15  # ms
SOON = (
    "flatfoot.commands.damage_syntax",
    "flatfoot_ui.fight.prompts.hit_point_editor",
    "flatfoot_ui.fight.prompts.roll_prompt",
    "flatfoot.bestiary.catalog",
    "flatfoot.commands.command_bar_hints",
    "flatfoot_ui.widgets.pick_list",
    "flatfoot_ui.fight.panels.area_panel",
)


def warm_up(session: QtSession, jobs: Iterator[object] | None = None) -> None:
    jobs = jobs or _jobs(session)
    if next(jobs, None) is None:
        Thread(target=import_module, args=("numpy",)).start()  # too long for one pause
    else:
        QTimer.singleShot(PAUSE, session, lambda: warm_up(session, jobs))


def _jobs(session: QtSession) -> Iterator[object]:
    yield from map(import_module, SOON)
    from flatfoot.commands.effect_search import saves_for

    yield saves_for("", session.fight.actor, session.rules.game)
