"""Reads an import on another thread, which touches neither Qt nor the campaign."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from pathlib import Path
from threading import Event, Thread

from PySide6.QtCore import QObject, QTimer, QUrl, Signal

from flatfoot.exchange.import_result import EmptyImport, ImportResult, Progress
from flatfoot.rules.refusal import Refusal

Read = Callable[[Progress], ImportResult]
POLL_MS = 30
_LONGEST_PATHS = 20_000  # characters


class ImportJob:
    def __init__(self, read: Read) -> None:
        self.outcome: Future[ImportResult] = Future()
        self.cancelled, self.counts = Event(), (0, 0)
        # A daemon, so that quitting never waits for a parser that has not reported progress yet.
        Thread(target=self._run, args=(read,), daemon=True).start()

    def _run(self, read: Read) -> None:
        try:
            self.outcome.set_result(read(self._note))
        except Exception as error:
            self.outcome.set_exception(error)

    def _note(self, done: int, total: int) -> None:
        if self.cancelled.is_set():
            raise CancelledError
        self.counts = done, total


class ImportReader(QObject):
    progressed = Signal(int, int)  # records done, and their number or 0 while it is not known
    finished = Signal(object)  # an ImportResult
    refused = Signal(str, object)  # with the ImportResult of a document that holds nothing, or None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: ImportJob | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    def start(self, read: Read) -> None:
        self.cancel()
        self.job = ImportJob(read)
        self._timer.start()

    def cancel(self) -> None:
        self._timer.stop()
        if self.job:
            self.job.cancelled.set()
        self.job = None

    def _poll(self) -> None:
        if not (job := self.job):
            return
        if not job.outcome.done():
            self.progressed.emit(*job.counts)
            return
        self.cancel()
        try:
            imported = job.outcome.result()
        except Refusal as refusal:
            self.refused.emit(str(refusal), refusal.imported if isinstance(refusal, EmptyImport) else None)
        except Exception as error:
            self.refused.emit(f"Flatfoot failed while reading this: {error!r}", None)
            raise
        else:
            self.finished.emit(imported)


def named_files(text: str) -> list[Path]:
    """Return the files, if the text is only their whole paths, one a line. A path on another computer is text."""
    lines = [] if len(text) > _LONGEST_PATHS else [line.strip(" \t\"'") for line in text.splitlines() if line.strip()]
    paths = [Path(QUrl(line).toLocalFile() if line.startswith("file:") else line) for line in lines]
    paths = [Path.home().joinpath(*path.parts[1:]) if path.parts[:1] == ("~",) else path for path in paths]
    local = all(path.is_absolute() and not path.anchor.startswith(("//", "\\\\")) for path in paths)
    named = all(str(path).isprintable() and path.suffix[1:].isalnum() for path in paths)
    return paths if local and named else []
