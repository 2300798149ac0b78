"""Resumes a parked fight, from Prep or the Fight menu."""

from flatfoot.encounters.parking import resuming
from flatfoot_ui.shell.window_context import WindowContext


def resume(window: WindowContext, key: str) -> None:
    if window.session.perform(resuming(key, window.session.library)):
        window.show_view("Fight")
