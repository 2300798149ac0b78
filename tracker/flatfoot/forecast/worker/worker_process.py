"""The worker process's own side: it answers jobs until the pipe from the window closes."""

import gc
import os
import signal
import threading
import time
import traceback
from contextlib import suppress
from typing import Any, Literal, Protocol

from msgspec import Struct

from flatfoot.forecast.worker.worker_jobs import WorkerJob
from flatfoot.rules.refusal import Refusal


class PipeEnd(Protocol):
    """One end of a pipe. Its class differs between systems."""

    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...
    def close(self) -> None: ...


class WorkerReply(Struct, frozen=True):
    ticket: int
    kind: Literal["answer", "refusal", "done"]  # the last two end the job
    content: object = None
    traceback: str = ""  # of a fault of Flatfoot's own, for the window to log


class _Cancelled(Exception):
    pass


_HEAD_START = 3.0  # seconds for which a job that owes its first answer has the processor to itself
_NAP = 0.01


def serve(inbox: PipeEnd, outbox: PipeEnd) -> None:
    """Answer jobs until the pipe closes.

    Each job has a thread, so a long forecast does not hold up a short question, and jobs that have given some
    answer wait for those that have given none. A ticket with no job cancels.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is the window's to answer
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # nothing here multiplies matrices, and its idle threads spin
    # NumPy reads that setting as it loads, and the window imports this module without wanting NumPy.
    with suppress(ImportError):  # each job then fails in the same way, and says so
        import flatfoot.forecast.odds.damage_odds
        import flatfoot.forecast.simulate  # noqa: F401

    gc.freeze()
    wanted, sending = set[int](), threading.Lock()
    urgent: dict[int, float] = {}  # the jobs that owe a first answer, with the end of each one's head start

    def send(reply: WorkerReply) -> None:
        with sending, suppress(OSError):
            outbox.send(reply)

    def answer(ticket: int, job: WorkerJob) -> None:
        def check_cancelled() -> None:
            while ticket in wanted and ticket not in urgent and time.monotonic() < max([0, *urgent.copy().values()]):
                time.sleep(_NAP)
            if ticket not in wanted:
                raise _Cancelled

        try:
            check_cancelled()
            for content in job.answers(check_cancelled):
                send(WorkerReply(ticket, "answer", content))
                urgent.pop(ticket, None)
            send(WorkerReply(ticket, "done"))
        except _Cancelled:
            pass
        except Refusal as refusal:
            send(WorkerReply(ticket, "refusal", str(refusal)))
        except Exception as error:
            sorry = f"Flatfoot failed to work this out ({error!r}). The fight is unharmed."
            send(WorkerReply(ticket, "refusal", sorry, traceback.format_exc()))
        wanted.discard(ticket)
        urgent.pop(ticket, None)

    # However the window ends, the system closes its end of the pipe.
    with suppress(EOFError, OSError):
        while True:
            ticket, job = inbox.recv()
            if job is None:
                wanted.discard(ticket)
            else:
                wanted.add(ticket)
                if not job.can_wait:
                    urgent[ticket] = time.monotonic() + _HEAD_START
                threading.Thread(target=answer, args=(ticket, job), daemon=True).start()
    os._exit(0)
