"""Takes backups on a thread of their own, in pieces small enough that no turn waits for one."""

from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

from flatfoot.storage.backups import backup_files
from flatfoot.storage.backups.backup import Backup
from flatfoot.storage.errors import StorageError

_PAUSE = 0.002  # seconds between pieces, in which the window has the file and the interpreter to itself


class BackupScheduler:
    def __init__(self) -> None:
        self._worker, self._stopping = ThreadPoolExecutor(1, "backup"), Event()
        self._jobs: dict[Path, Future[Backup]] = {}

    @property
    def busy(self) -> bool:
        return any(not job.done() for job in self._jobs.values())

    def start(self, campaign: Path) -> None:
        if campaign not in self._jobs:
            self._jobs[campaign] = self._worker.submit(backup_files.take, campaign, self._pause)

    def finished(self) -> dict[Path, StorageError | None]:
        """Return the campaigns whose backups have ended since the last call, each with its error or None."""
        ended: dict[Path, StorageError | None] = {}
        for path in [path for path, job in self._jobs.items() if job.done()]:
            try:
                self._jobs.pop(path).result()
                ended[path] = None
            except StorageError as error:
                ended[path] = error
        return ended

    def stop(self) -> None:
        """Cancel the backups under way, and return once no file is held."""
        self._stopping.set()
        wait(self._jobs.values())
        self._jobs.clear()
        self._stopping.clear()

    def close(self) -> None:
        self.stop()
        self._worker.shutdown()

    def _pause(self) -> None:
        if self._stopping.wait(_PAUSE):
            raise CancelledError
