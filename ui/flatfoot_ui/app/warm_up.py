"""Loads the slow things after the first paint, so that no first key has to wait for them."""

from importlib import import_module
from threading import Thread

from flatfoot.commands.effect_search import saves_for
from flatfoot_ui.shell.qt_session import QtSession


def warm_up(session: QtSession) -> None:
    """Read the spells that force a save, and import NumPy on another thread."""
    saves_for("", session.fight.actor, session.rules.game)
    Thread(target=import_module, args=("numpy",)).start()
