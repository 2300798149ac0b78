"""The worker process's own side: it answers jobs until the pipe from the window closes."""

import gc
import os
import signal
import threading
import traceback
from contextlib import suppress
from typing import Any, Literal, Protocol

from msgspec import Struct

from flatfoot.forecast.worker.job_turns import Turns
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


def serve(inbox: PipeEnd, outbox: PipeEnd) -> None:
    """Answer jobs until the pipe closes.

    Each job has a thread, and they take turns, so a long forecast does not hold up a short question.
    A ticket with no job cancels.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is the window's to answer
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # nothing here multiplies matrices, and its idle threads spin
    # NumPy reads that setting as it loads, and the window imports this module without wanting NumPy.
    with suppress(ImportError):  # each job then fails in the same way, and says so
        import flatfoot.forecast.odds.damage_odds
        import flatfoot.forecast.simulate  # noqa: F401

    gc.freeze()
    wanted, turns = set[int](), Turns()

    def send(reply: WorkerReply) -> None:
        with suppress(OSError):
            outbox.send(reply)

    def answer(ticket: int, job: WorkerJob) -> None:
        def check_cancelled() -> None:
            if ticket in wanted:
                turns.pause(ticket)
            if ticket not in wanted:
                raise _Cancelled

        turns.begin(ticket, can_wait=job.can_wait)
        try:
            check_cancelled()
            for content in job.answers(check_cancelled):
                send(WorkerReply(ticket, "answer", content))
                turns.answered(ticket)
            send(WorkerReply(ticket, "done"))
        except _Cancelled:
            pass
        except Refusal as refusal:
            send(WorkerReply(ticket, "refusal", str(refusal)))
        except Exception as error:
            sorry = f"Flatfoot failed to work this out ({error!r}). The fight is unharmed."
            send(WorkerReply(ticket, "refusal", sorry, traceback.format_exc()))
        finally:
            wanted.discard(ticket)
            turns.end(ticket)

    # However the window ends, the system closes its end of the pipe.
    with suppress(EOFError, OSError):
        while True:
            ticket, job = inbox.recv()
            if job is None:
                wanted.discard(ticket)
            else:
                wanted.add(ticket)
                threading.Thread(target=answer, args=(ticket, job), daemon=True).start()
    os._exit(0)
