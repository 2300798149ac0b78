"""The web server, in a thread of its own. It keeps the guards, and hands each message to the session's thread."""

import asyncio
import logging
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hmac import compare_digest
from http import HTTPStatus
from typing import Protocol

import msgspec
from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from flatfoot.web import messages
from flatfoot.web.guest_list import device_id
from flatfoot.web.page_files import File, page_files

MAX_MESSAGE = 4096  # bytes
MAX_RATE = 20  # messages a second
MAX_STRANGERS = 128  # connections that have not said hello; the oldest gives way
HELLO_TIME = 5.0  # seconds in which to show a key, and then to say hello
TICK = 4.0  # seconds between two looks at the network and the clock
# Why a socket is closed. The page words each.
BAD_MESSAGE, TOO_FAST, FULL, REPLACED, RENEWED = 4000, 4001, 4002, 4003, 4004
_PONG = b'{"type":"Pong"}'
_SOCKET = "socket"
_SILENT = logging.Logger(__name__, logging.CRITICAL + 1)  # the library's own log would hold the keys

Post = Callable[[Callable[[], None]], None]  # has the session's thread do a job


class Line:
    """One device's open socket. `send`, `show` and `close` are for the session's thread."""

    def __init__(self, connection: ServerConnection, key: str, device: str) -> None:
        self.key, self.device = key, device
        self._connection, self._loop = connection, connection.loop
        self._outbox: deque[bytes] = deque(maxlen=4 * MAX_RATE)
        self._snapshot = b""  # only the newest is kept, so a sleeping phone piles up nothing
        self._shown = b""
        self._closing = 0
        self._wake = asyncio.Event()

    def send(self, message: bytes) -> None:
        self._soon(partial(self._outbox.append, message))

    def show(self, snapshot: bytes) -> None:
        """Send a snapshot, unless it is the same as the last: even its coming would tell that something happened."""
        if snapshot != self._shown:
            self._shown = snapshot
            self._soon(partial(setattr, self, "_snapshot", snapshot))

    def close(self, why: int) -> None:
        self._soon(partial(setattr, self, "_closing", why))

    async def keep_writing(self) -> None:
        with suppress(ConnectionClosed):
            while not self._closing:
                await self._wake.wait()
                self._wake.clear()
                while self._snapshot or self._outbox:
                    message, self._snapshot = self._snapshot or self._outbox.popleft(), b""
                    await self._connection.send(message, text=True)
            await self._connection.close(self._closing)

    def _soon(self, change: Callable[[], None]) -> None:
        def apply() -> None:
            change()
            self._wake.set()

        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(apply)


class Host(Protocol):
    """What the server reports to, always on the session's thread."""

    def arrived(self, line: Line) -> None: ...

    def received(self, line: Line, message: messages.Numbered) -> None: ...

    def left(self, line: Line) -> None: ...

    def tick(self) -> None: ...


class Server:
    def __init__(self, listener: socket.socket, name: str, keys: tuple[str, ...], host: Host, post: Post) -> None:
        """Start serving. `name` is the address as the links have it."""
        self.ip, self.port = listener.getsockname()
        self.name, self.keys = name, keys
        self.authority = name if self.port == 80 else f"{name}:{self.port}"
        self.pictures: dict[str, File] = {}  # those that the players may see now, by path
        self._host, self._post, self._files = host, post, page_files()
        self._strangers: dict[ServerConnection, None] = {}  # the oldest first
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="phones", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Return once nothing listens."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(2)

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        async with serve(
            self._talk,
            sock=listener,
            process_request=self._respond,
            create_connection=self._counted_connection(),
            compression=None,
            server_header=None,
            open_timeout=HELLO_TIME,
            close_timeout=0.2,
            max_size=MAX_MESSAGE,
            logger=_SILENT,
        ):
            while not self._stopping.is_set():
                try:
                    await asyncio.wait_for(self._stopping.wait(), TICK)
                except TimeoutError:
                    self._post(self._host.tick)
            for connection in list(self._strangers):
                connection.transport.abort()

    def _counted_connection(self) -> type[ServerConnection]:
        strangers, stopping = self._strangers, self._stopping

        class Counted(ServerConnection):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                super().connection_made(transport)
                with suppress(OSError):  # asyncio does this only for a listener of its own making
                    transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                strangers[self] = None
                if stopping.is_set():
                    self.transport.abort()
                elif len(strangers) > MAX_STRANGERS:
                    oldest = next(iter(strangers))
                    del strangers[oldest]
                    oldest.transport.abort()

            def connection_lost(self, exc: Exception | None) -> None:
                strangers.pop(self, None)
                super().connection_lost(exc)

        return Counted

    def _respond(self, _: ServerConnection, request: Request) -> Response | None:
        """Return a file or a refusal, or None to open the socket."""
        key, slash, name = request.path.partition("?")[0][1:].partition("/")
        known = any(compare_digest(key.encode(errors="replace"), ours.encode()) for ours in self.keys)
        if not known or [host.lower() for host in request.headers.get_all("Host")] != [self.authority]:
            return self._response(HTTPStatus.NOT_FOUND)
        if not slash:
            response = self._response(HTTPStatus.TEMPORARY_REDIRECT)
            response.headers["Location"] = f"/{key}/"
            return response
        if name == _SOCKET:
            from_our_page = request.headers.get_all("Origin") == [f"http://{self.authority}"]
            return None if from_our_page else self._response(HTTPStatus.FORBIDDEN)
        file = self._files.get(name) or self.pictures.get(name)
        return self._response(HTTPStatus.OK if file else HTTPStatus.NOT_FOUND, file)

    def _response(self, status: HTTPStatus, file: File | None = None) -> Response:
        kind, body = file or File("text/plain", b"")
        policy = (
            f"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            f"connect-src 'self' ws://{self.authority}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )
        headers = {
            "Content-Type": kind,
            "Content-Length": str(len(body)),
            "Connection": "close",
            "Cache-Control": "private, max-age=3600" if kind.startswith("image") else "no-store",
            "Content-Security-Policy": policy,
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        return Response(status.value, status.phrase, Headers(headers), body)

    async def _talk(self, connection: ServerConnection) -> None:
        assert connection.request
        try:
            hello = messages.decode(await asyncio.wait_for(connection.recv(), HELLO_TIME))
        except (TimeoutError, ValueError, msgspec.DecodeError, RecursionError, ConnectionClosed):
            hello = None
        if not isinstance(hello, messages.Hello):
            await connection.close(BAD_MESSAGE)
            return
        self._strangers.pop(connection, None)
        line = Line(connection, connection.request.path.split("/")[1], device_id(hello.token))
        writing = asyncio.create_task(line.keep_writing())
        self._post(partial(self._host.arrived, line))
        try:
            with suppress(ConnectionClosed):
                await connection.close(await self._read(connection, line))
        finally:
            writing.cancel()
            self._post(partial(self._host.left, line))

    async def _read(self, connection: ServerConnection, line: Line) -> int:
        """Pass messages on until one breaks a rule, and return which."""
        times: deque[float] = deque(maxlen=MAX_RATE)
        while True:
            data, now = await connection.recv(), time.monotonic()
            if len(times) == MAX_RATE and now - times[0] < 1:
                return TOO_FAST
            times.append(now)
            try:
                message = messages.decode(data)
            except (ValueError, msgspec.DecodeError, RecursionError):
                return BAD_MESSAGE
            if isinstance(message, messages.Numbered):
                self._post(partial(self._host.received, line, message))
            else:
                line.send(_PONG)
