"""Lets the worker's jobs run one at a time, since the rules' caches are not made for threads."""

import time
from threading import Condition

_SLICE = 0.005  # seconds that a job runs before it looks whether another should
_HEAD_START = 3.0  # seconds for which a job that owes its first answer goes before the others


class Turns:
    """Jobs, known by their tickets, go round in turn. Each gives way only where it calls `pause`.

    A job that can wait has a turn only while no other kind wants one.
    """

    def __init__(self) -> None:
        self._changed = Condition()
        self._waiting: list[int] = []
        self._head_starts: dict[int, float] = {}  # when each ends
        self._patient: set[int] = set()
        self._running: int | None = None
        self._since = 0.0

    def begin(self, ticket: int, *, can_wait: bool) -> None:
        """Wait for the job's first turn."""
        with self._changed:
            if can_wait:
                self._patient.add(ticket)
            else:
                self._head_starts[ticket] = time.monotonic() + _HEAD_START
            self._wait(ticket)

    def pause(self, ticket: int) -> None:
        """Let the other jobs have their turns, if this one's is over."""
        if time.monotonic() > self._since + _SLICE:
            with self._changed:
                self._running = None
                self._wait(ticket)

    def answered(self, ticket: int) -> None:
        with self._changed:
            self._head_starts.pop(ticket, None)

    def end(self, ticket: int) -> None:
        with self._changed:
            self._head_starts.pop(ticket, None)
            self._patient.discard(ticket)
            self._running = None
            self._pass_on()

    def _wait(self, ticket: int) -> None:
        self._waiting.append(ticket)
        self._pass_on()
        self._changed.wait_for(lambda: self._running == ticket)
        self._since = time.monotonic()

    def _pass_on(self) -> None:
        if self._running is None and self._waiting:
            now = time.monotonic()
            self._running = min(
                self._waiting, key=lambda one: (one in self._patient, self._head_starts.get(one, 0) <= now)
            )
            self._waiting.remove(self._running)
            self._changed.notify_all()
