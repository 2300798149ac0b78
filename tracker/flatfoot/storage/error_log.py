"""The file of unexpected errors. A program that was started by a double click has no terminal to show them in."""

import sys
import time
from contextlib import suppress

from flatfoot.storage.paths import error_log

LARGEST = 1_000_000  # bytes, after which the log starts again and the last one is kept beside it


def log_error(traceback: str) -> str:
    """Write a traceback to the log, and to the terminal if there is one. Return a sentence on where it is."""
    log = error_log()
    if sys.stderr:
        with suppress(OSError):
            sys.stderr.write(traceback)
    try:
        if log.exists() and log.stat().st_size > LARGEST:
            log.replace(log.with_suffix(".old.log"))
        with log.open("a", encoding="utf-8", errors="replace") as file:
            heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')}, Python {sys.version.split()[0]}, {sys.platform}"
            file.write(f"{heading}\n{traceback}\n")
    except OSError:
        return f"The details could not be written to {log}."
    return f"The details are in {log}."
