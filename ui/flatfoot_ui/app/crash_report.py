"""An exception that nothing expected is written down and shown. The fight goes on: it changes only by whole steps."""

import time
import traceback
from functools import partial

from PySide6.QtCore import QTimer

from flatfoot.storage.error_log import log_error
from flatfoot.storage.errors import StorageError
from flatfoot.storage.paths import error_log
from flatfoot_ui.app.main_window import Window
from flatfoot_ui.campaigns.switch_campaign import watcher_of
from flatfoot_ui.shell import file_dialogs

_SHOWN = 200  # characters of the exception's own words
_QUIET = 2  # seconds; showing a fault of painting causes a repaint, and so the same fault
_last = "", 0.0


def write_crash_report(error: BaseException) -> str:
    """Returns a sentence on what happened and where the details are."""
    what = f"{type(error).__name__}: {error}"[:_SHOWN].rstrip(". :")
    return f"{what}. {log_error(''.join(traceback.format_exception(error)))}"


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
