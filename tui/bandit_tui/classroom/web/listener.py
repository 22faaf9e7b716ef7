"""Connections to the web port, counted from the moment that they arrive, as SSH's are."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.http import HttpProcessingError

from bandit_tui.classroom.connections import Connections

UNSENT_BYTES = 16_000  # what the system may queue for a slow link before frames are skipped
HEADER_BYTES = 64_000  # a browser sends all of a campus's cookies in one header
RETRY_SECONDS = 0.1

Handler = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Return whether a record is worth logging. A malformed request's is not."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | ConnectionError)


log = logging.getLogger(__name__)
log.addFilter(_is_our_fault)


class Wire(web.RequestHandler):
    """One TCP connection. It is dropped at its deadline, unless that is cancelled."""

    def __init__(self, listener: "Listener", sock: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        super().__init__(listener.http, loop=loop, logger=log, max_field_size=HEADER_BYTES)
        self._listener = listener
        self.deadline = loop.call_later(listener.login_seconds, self.drop)
        self._opening = asyncio.create_task(self._open(sock))
        listener.wires.add(self)
        listener.connections.arrive(self)

    async def _open(self, sock: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        try:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, UNSENT_BYTES)
            await loop.connect_accepted_socket(lambda: self, sock, ssl=self._listener.tls)
        except OSError:  # it hung up, or doesn't speak TLS
            self._leave()

    def drop(self) -> None:
        self._opening.cancel()
        if self.transport:
            self.transport.abort()
        self._leave()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self._leave()

    def _leave(self) -> None:
        self.deadline.cancel()
        self._listener.wires.discard(self)
        self._listener.connections.leave(self)


class Listener:
    """Accepts connections itself, as asyncio's server hides those that never finish a handshake."""

    def __init__(
        self,
        handler: Handler,
        tls: ssl.SSLContext | None,
        connections: Connections,
        login_seconds: float,
    ) -> None:
        self.http, self.tls = web.Server(handler), tls
        self.connections, self.login_seconds = connections, login_seconds
        self.wires: set[Wire] = set()

    async def accept(self, sock: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        sock.setblocking(False)
        while True:
            try:
                accepted, _ = await loop.sock_accept(sock)
            except OSError:  # out of files, say
                await asyncio.sleep(RETRY_SECONDS)
            else:
                Wire(self, accepted)
                await asyncio.sleep(0)  # a flood of them mustn't hold up the class
