"""An exception that nothing expected is written down and shown. The fight goes on: it changes only by whole steps."""

import sys
import time
import traceback
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer

from flatfoot.storage.errors import StorageError
from flatfoot.storage.paths import error_log
from flatfoot_ui.app.main_window import Window
from flatfoot_ui.campaigns.switch_campaign import watcher_of
from flatfoot_ui.shell import file_dialogs

LARGEST = 1_000_000  # bytes, after which the log starts again and the last one is kept beside it
_SHOWN = 200  # characters of the exception's own words
_QUIET = 2  # seconds; showing a fault of painting causes a repaint, and so the same fault
_last = "", 0.0


def write_crash_report(error: BaseException) -> str:
    """Returns a sentence on what happened and where the details are."""
    text, log = "".join(traceback.format_exception(error)), error_log()
    what = f"{type(error).__name__}: {error}"[:_SHOWN].rstrip(". :")
    if sys.stderr:
        with suppress(OSError):
            sys.stderr.write(text)
    try:
        if log.exists() and log.stat().st_size > LARGEST:
            log.replace(log.with_suffix(".old.log"))
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(
                f"{time.strftime('%Y-%m-%d %H:%M:%S')}, Python {sys.version.split()[0]}, {sys.platform}\n{text}\n"
            )
    except OSError:
        return f"{what}. The details could not be written to {log}."
    return f"{what}. The details are in {log}."


def report_crash(window: Window, error: BaseException) -> None:
    global _last
    if isinstance(error, StorageError):
        watcher_of(window)
        window.session.failed.emit(error)
        return
    (last, when), _last = _last, (repr(error), time.monotonic())
    if last != repr(error) or _last[1] - when > _QUIET:
        QTimer.singleShot(0, window, partial(_show, window, write_crash_report(error)))


def _show(window: Window, sentence: str) -> None:
    message = f"The campaign is saved and the fight can go on. The log shows whether your last step counted. {sentence}"
    offers = {"Show the details": partial(file_dialogs.reveal, error_log())}
    watcher_of(window).tell("Flatfoot ran into a fault of its own", message, offers)
