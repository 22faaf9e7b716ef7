"""One browser's socket: what it may say, and the frames that go back."""

import asyncio
import json
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace

from aiohttp import WSCloseCode, WSMsgType, web
from textual.keys import KEY_NAME_REPLACEMENTS, key_to_character

from bandit_tui.app.app import BanditApp
from bandit_tui.classroom.connections import Connection
from bandit_tui.classroom.inbox import Inbox, Input
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.session import PARTING_SECONDS, STOPPED, Session
from bandit_tui.classroom.student.browser_options import BrowserOptions
from bandit_tui.classroom.web.painter import BrowserPainter
from bandit_tui.ui.guard import Seen

PING = '["ping"]'


def _parsed(text: str | bytes) -> object:
    """Return the JSON's value, or None if it isn't JSON or holds half of a character."""
    try:
        value = json.loads(text)
        json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    return value


@dataclass(frozen=True)
class Hello:
    """A browser's first message."""

    size: tuple[int, int]
    touch: bool
    dark: bool
    motion: bool
    code: str  # from the link's fragment

    @classmethod
    def parse(cls, text: str) -> "Hello | None":
        match _parsed(text):
            case ["hello", int(x), int(y), bool(touch), bool(dark), bool(motion), str(code)]:
                return cls((x, y), touch, dark, motion, code)
        return None


def _press(app: BanditApp, key: str) -> None:
    """Press a character, or one of the page's keys by name. Control keys are ignored."""
    if len(key) == 1:
        name = unicodedata.name(key, "").lower().replace("-", "_").replace(" ", "_")
        name = KEY_NAME_REPLACEMENTS.get(name, name)  # Textual's, such as `plus`
        app.press(name if name in app.frame.keys else key, key)
    elif key in app.frame.keys:
        app.press(key, key_to_character(key))


class BrowserInbox(Inbox):
    """A browser's messages. The app takes only a live key, or a link or field on its screen."""

    def __init__(self, limits: Limits, painter: BrowserPainter) -> None:
        super().__init__(limits)
        self._painter = painter

    def read(self, packets: list[bytes]) -> list[Input]:
        heard = (self._input(_parsed(packet)) for packet in packets[: self.limits.keys_at_once])
        return [each for each in heard if each]

    def _input(self, message: object) -> Input | None:
        match message:
            case [str(kind), *what, [int(screen), int(milliseconds), bool(waiting)]]:
                heard = self._gesture([kind, *what])
                age = min(max(milliseconds, 0), 10**9) / 1000
                return heard and replace(heard, seen=Seen(screen, age, waiting))
        return self._gesture(message)

    def _gesture(self, message: object) -> Input | None:
        match message:
            case ["key", str(key)]:
                return Input(lambda app: _press(app, key), key if len(key) > 1 else "")
            case ["tap", str(action)]:
                return Input(lambda app: app.activate(action))
            case ["type", int(field), str(text)]:
                return Input(lambda app: app.set_field(field, text))
            case ["scroll", -1 | 1 as by]:
                return Input(lambda app: app.scroll(int(by)), "scroll")
            case ["size", int(columns), int(rows)]:
                self.resize(columns, rows)
            case ["dark", bool(dark)]:
                return Input(lambda app: self._recolour(app, dark))
        return None

    def _recolour(self, app: BanditApp, dark: bool) -> None:
        self._painter.dark = dark
        app.repaint()


class Browser:
    """A student's window. A phone drops its socket whenever it locks, so this outlives one."""

    def __init__(self, hello: Hello, window: str, limits: Limits) -> None:
        self.window, self._limits = window, limits
        self.options = BrowserOptions(motion=hello.motion, sign_out=self._sign_out)
        self.painter = BrowserPainter(hello.touch, hello.dark)
        self.inbox = BrowserInbox(limits, self.painter)
        self.inbox.size = limits.clamp(*hello.size)
        self.session = Session(self, "a browser", limits.idle_seconds)
        self.seated = False  # it has given a code that works
        self.ticket = ""  # for its cookie, once it is known whose it is
        self._signing_out = False
        self._wire: Connection | None = None
        self._sending: asyncio.Task[None] | None = None
        self._expiry: asyncio.TimerHandle | None = None
        self._parting = False

    def catch_up(self, hello: Hello) -> None:
        """Repaint for a browser that is back, and may have missed frames or been turned."""
        self.painter.dark = hello.dark
        self.painter.forget()
        self.inbox.resize(*hello.size)

    def _sign_out(self) -> None:
        self._signing_out = True
        self.session.dismiss("Signing out…")

    async def converse(self, socket: web.WebSocketResponse, wire: Connection) -> None:
        """Exchange messages until this socket closes."""
        self.drop()
        self._wire, self._sending = wire, asyncio.create_task(self._send(socket))
        left = True
        try:
            while (message := await socket.receive()).type is WSMsgType.TEXT:
                if message.data == PING:  # answered at once, but it is no sign that anyone is there
                    self.painter.tell()
                else:
                    self.inbox.put(message.data.encode())
                    self.session.check_flood()
            # A reload closes a socket as "going away", and so does Safari when it suspends a page.
            left = message.type is WSMsgType.CLOSE and message.data == WSCloseCode.OK
        finally:
            if self._wire is wire and not self._parting:
                self.drop()
                self._await_return(self._patience(left))

    def _patience(self, left: bool) -> float:
        """Return how long to keep the page. A join form is kept however its socket closed."""
        limits = self._limits
        if self.ticket:
            return 0 if left else limits.away_seconds
        return min(limits.login_seconds, limits.away_seconds) if self.seated else 0

    def _await_return(self, seconds: float) -> None:
        self._expiry = asyncio.get_running_loop().call_later(seconds, self.session.dismiss, "")

    def drop(self) -> None:
        for pending in (self._sending, self._expiry):
            if pending:
                pending.cancel()
        if self._wire:
            self._wire.drop()
        self._wire = self._sending = self._expiry = None

    async def _send(self, socket: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):
            while not self._parting or self.painter.waiting.is_set():
                await self.painter.waiting.wait()
                await socket.send_str(self.painter.message())
            await socket.close()

    async def part(self, farewell: str, failed: bool) -> None:
        """Say goodbye. Only a stopped server is retried, or two windows would fight for ever."""
        self._parting = True
        self.painter.tell(farewell=farewell, retry=farewell == STOPPED, forget=self._signing_out)
        if self._sending:
            await asyncio.wait([self._sending], timeout=PARTING_SECONDS)
        self.drop()
