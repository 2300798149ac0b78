"""One process for forecasts and odds, started on first use. Threads talk to it, so no call here ever waits."""

import atexit
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from queue import SimpleQueue
from threading import Thread
from types import ModuleType
from typing import TYPE_CHECKING

from flatfoot.forecast.worker.worker_jobs import WorkerJob
from flatfoot.forecast.worker.worker_process import PipeEnd, WorkerReply, serve

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

_DIED = 0  # in the queue, in place of a ticket
_TRIES = 2


@contextmanager
def _without_main() -> Iterator[None]:
    """Hide the main script while a process is spawned.

    The process would first run its parent's main script, which may load Qt or open a second window.
    """
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


class Worker:
    def __init__(self, deliver: Callable[[WorkerReply], None]) -> None:
        """Make a worker that passes each reply to `deliver`, on another thread."""
        self.process: BaseProcess | None = None
        self._deliver = deliver
        self._tickets, self._queue = count(1), SimpleQueue[int]()
        self._open: dict[int, WorkerJob] = {}
        self._tries = Counter[int]()  # of the open jobs that were sent
        self._pipe: PipeEnd | None = None

    def ask(self, job: WorkerJob) -> int:
        """Queue the job, and return the ticket that its replies will carry."""
        ticket = next(self._tickets)
        self._open[ticket] = job
        self._queue.put(ticket)
        if ticket == 1:
            Thread(target=self._send_all, name="forecast sender", daemon=True).start()
        return ticket

    def cancel(self, ticket: int) -> None:
        if self._open.pop(ticket, None):
            self._queue.put(ticket)

    def _send_all(self) -> None:
        while True:
            ticket = self._queue.get()
            if ticket == _DIED:
                self._recover()
            else:
                self._send(ticket)

    def _send(self, ticket: int) -> None:
        job = self._open.get(ticket)
        if job and not self._pipe:
            try:
                self._start()
            except OSError as error:
                self._pass_on(
                    WorkerReply(ticket, "refusal", f"The forecast could not start: {error.strerror or error}.")
                )
                return
        self._tries = Counter({sent: tries for sent, tries in self._tries.items() if sent in self._open})
        self._tries[ticket] += 1
        if self._pipe:
            with suppress(OSError):  # the reader reports the death
                self._pipe.send((ticket, job))

    def _start(self) -> None:
        import multiprocessing.util  # its exit handler must be there before ours, which then runs first

        context = multiprocessing.get_context("spawn")
        # A two-way Pipe would be a pair of sockets.
        (inbox, requests), (replies, outbox) = context.Pipe(duplex=False), context.Pipe(duplex=False)
        process = context.Process(target=serve, args=(inbox, outbox), name="Flatfoot forecast", daemon=True)
        with inbox, outbox, _without_main():
            process.start()
        self.process, self._pipe = process, requests
        atexit.register(self._open.clear)  # or its end at exit would be taken for a death to recover from
        Thread(target=self._receive_all, args=(replies,), name="forecast reader", daemon=True).start()

    def _receive_all(self, pipe: PipeEnd) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._pass_on(pipe.recv())
        pipe.close()
        self._queue.put(_DIED)

    def _pass_on(self, reply: WorkerReply) -> None:
        if self._open.get(reply.ticket) if reply.kind == "answer" else self._open.pop(reply.ticket, None):
            self._deliver(reply)

    def _recover(self) -> None:
        """Send the open jobs of a process that died to a new one, but only once: a job itself may be what kills it."""
        if self._pipe:
            self._pipe.close()
        self.process = self._pipe = None
        for ticket, tries in list(self._tries.items()):
            if tries < _TRIES:
                self._send(ticket)
            else:
                self._pass_on(
                    WorkerReply(ticket, "refusal", "The forecast stopped unexpectedly. Any change starts it again.")
                )
