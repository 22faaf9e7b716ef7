"""Letting a browser in: by its cookie, by the code in its link, or by one that is typed."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import WSMsgType, web

from bandit_engine.core import BanditError
from bandit_tui.classroom.admission import log_refusal
from bandit_tui.classroom.room.codes import JOIN
from bandit_tui.classroom.room.roster import Visitor
from bandit_tui.classroom.server import Server
from bandit_tui.classroom.session import Session, send_home
from bandit_tui.classroom.student.prompt import CodePage, Login
from bandit_tui.classroom.web import site
from bandit_tui.classroom.web.browser import Browser, Hello
from bandit_tui.classroom.web.cookies import Cookies
from bandit_tui.classroom.web.listener import Listener, Wire

ELSEWHERE = "You have joined from another window since. Connect again to play here instead."


class WebDoor:
    """The way in for browsers. It leads to a student's app, and never to the console."""

    def __init__(self, server: Server, sock: socket.socket, tls: ssl.SSLContext | None) -> None:
        assert server.address.web
        self._server, self._address = server, server.address.web
        self._sock, self._tls = sock, tls
        self._cookies = Cookies(server.room)
        self.browsers: dict[Visitor, Browser] = {}  # by their sessions

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        server = self._server
        listener = Listener(
            self._answer, self._tls, server.connections, server.limits.login_seconds
        )
        accepting = asyncio.create_task(listener.accept(self._sock))
        try:
            yield
        finally:
            accepting.cancel()
            await send_home([browser.session for browser in self.browsers.values()])
            for wire in list(listener.wires):
                wire.drop()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        response = web.Response(status=204)
        match request.method, request.path:
            case "GET" | "HEAD", "/":
                response = site.page(request, self._origins(request))
            case "GET", "/socket":
                self._check_origin(request)
                return await self._converse(request)
            case "PUT", "/cookie":
                secure = self._check_origin(request).startswith("https:")
                self._cookies.redeem(request.headers.get("Ticket", ""), response, secure)
            case "DELETE", "/cookie":
                self._check_origin(request)
                self._cookies.forget(response)
            case _:
                raise web.HTTPNotFound
        response.force_close()  # an idle connection would hold a newcomer's place
        return response

    def _origins(self, request: web.BaseRequest) -> tuple[str, str]:
        return f"{request.scheme}://{request.host}", self._address.origin

    def _check_origin(self, request: web.BaseRequest) -> str:
        """Refuse another site's page, which could play as whoever has it open."""
        origin = request.headers.get("Origin", "")
        if origin not in self._origins(request):
            hint = BanditError("its Origin is not this server's; behind a proxy, give --web-url")
            log_refusal(origin, str(request.remote), hint)
            raise web.HTTPForbidden
        return origin

    async def _converse(self, request: web.BaseRequest) -> web.WebSocketResponse:
        limits, wire = self._server.limits, request.protocol
        assert isinstance(wire, Wire)
        socket = web.WebSocketResponse(
            heartbeat=limits.silent_seconds / 1.5,  # and half as long again for the answer
            compress=False,
            max_msg_size=limits.message_bytes,
            writer_limit=0,
        )
        await socket.prepare(request)
        first = await socket.receive()
        if first.type is WSMsgType.TEXT and (hello := Hello.parse(first.data)):
            wire.deadline.cancel()
            await self._browser_for(request, wire, hello).converse(socket, wire)
        return socket

    def _browser_for(self, request: web.BaseRequest, wire: Wire, hello: Hello) -> Browser:
        """Return the browser that this window left waiting, or else a new one."""
        server, window = self._server, request.query.get("window", "")
        known = self._cookies.holder(request)
        visitor = server.room.roster.present.get(known) if known else None
        if browser := self._left_waiting(window, visitor):
            server.connections.leave(wire)
            browser.catch_up(hello)
            if not known and browser.ticket:
                browser.painter.tell(ticket=browser.ticket)
            return browser
        # A window that reconnects by itself must not end the session of the one in use.
        in_use = visitor and self.browsers.get(visitor)
        elsewhere = visitor and not (in_use and in_use.window == window)
        gives_way = elsewhere and "unasked" in request.query
        new = Browser(hello, window, server.limits)
        self.browsers[new.session] = new

        async def program(session: Session) -> None:
            server.connections.prompt(wire)
            if gives_way:
                raise BanditError(ELSEWHERE)
            if known:
                await self._attend(new, wire, (known.name, known.code))
            elif answer := await self._ask(session, wire, hello.code, str(request.remote)):
                await self._attend(new, wire, answer)

        new.session.start(program).add_done_callback(lambda _: self._forget(new))
        return new

    def _left_waiting(self, window: str, visitor: Visitor | None) -> Browser | None:
        """Find the browser that this window may carry on with.

        Once a window has its cookie, only that shows whose it is. Until then its id does.
        """
        for browser in self.browsers.values():
            if window and browser.window == window and not browser.session.dismissed:
                joining = not browser.ticket or self._cookies.is_unspent(browser.ticket)
                if browser.session is visitor or (browser.seated and joining):
                    return browser
        return None

    def _forget(self, browser: Browser) -> None:
        del self.browsers[browser.session]
        self._server.connections.leave(browser)

    async def _attend(self, browser: Browser, wire: Wire, answer: Login) -> None:
        server, session = self._server, browser.session
        server.connections.seat_student(browser)
        server.connections.leave(wire)
        browser.seated = True
        if student := await server.identify(session, *answer):
            browser.ticket = self._cookies.ticket(student)
            browser.painter.tell(ticket=browser.ticket)
            await server.attend(session, student, self._address.short)

    async def _ask(self, session: Session, wire: Wire, code: str, remote: str) -> Login | None:
        """Log in with the link's code if it passes the check, or else with one that is typed."""
        server, mistake = self._server, ""

        async def check(code: str) -> str | None:
            server.connections.prompt(wire)
            try:
                return await server.admission.check(None, code)
            except BanditError as error:
                log_refusal(JOIN, remote, error)
                raise

        if code:
            try:
                return await check(code), code
            except BanditError as error:
                mistake = str(error)
        try:
            async with asyncio.timeout(server.limits.login_seconds):
                page = CodePage(check, mistake, listed=bool(server.room.roster.listed))
                return await server.ask(session, page)
        except TimeoutError:
            raise BanditError("No code came in time. Connect again when you have one.") from None
