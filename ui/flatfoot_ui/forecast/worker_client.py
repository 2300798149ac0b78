"""Puts one question at a time to the worker process, and signals its answers."""

from functools import cache, partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal

from flatfoot.forecast.worker.worker_jobs import WorkerJob
from flatfoot.forecast.worker.worker_manager import Worker
from flatfoot.forecast.worker.worker_process import WorkerReply
from flatfoot.storage.error_log import log_error


class _Post(QObject):
    arrived = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.worker = Worker(self._deliver)

    def _deliver(self, reply: WorkerReply) -> None:
        if reply.traceback:
            reply = replace(reply, content=f"{reply.content} {log_error(reply.traceback)}")
        self.arrived.emit(reply)


@cache
def post() -> _Post:
    return _Post()


class WorkerClient(QObject):
    """A newer question cancels the older one, and so does the end of its parent."""

    answered = Signal(object)
    refused = Signal(str)
    ended = Signal()  # finished, refused or cancelled

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: WorkerJob | None = None  # running, or answered in full
        self._running: list[int] = []
        post().arrived.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(partial(_withdraw, self._running))

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def ask(self, job: WorkerJob) -> None:
        if job != self.job:
            _withdraw(self._running)
            self.job = job
            self._running.append(post().worker.ask(job))

    def cancel(self) -> None:
        self.job = None
        if self.busy:
            _withdraw(self._running)
            self.ended.emit()

    def _hear(self, reply: WorkerReply) -> None:
        if reply.ticket not in self._running:
            return
        if reply.kind == "answer":
            self.answered.emit(reply.content)
            return
        self._running.clear()
        if reply.kind == "refusal":
            self.job = None
            self.refused.emit(reply.content)
        self.ended.emit()


def _withdraw(running: list[int], *_: object) -> None:
    while running:
        post().worker.cancel(running.pop())
