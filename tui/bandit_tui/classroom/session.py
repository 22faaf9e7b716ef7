"""One SSH channel with an app behind it, and nothing else behind it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from traceback import format_exception

import asyncssh

from bandit_engine.core import BanditError
from bandit_tui.app.app import BanditApp
from bandit_tui.classroom.inbox import Inbox
from bandit_tui.classroom.limits import Limits
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.terminal.painter import TerminalPainter
from bandit_tui.ui.palette import ASCII

# The other screen, no cursor, no wrapping, clicks but not moves of the mouse, and marked pastes.
TAKE_OVER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1006h\x1b[?2004h"
GIVE_BACK = "\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"
PARTING_SECONDS = 2
CRASHED = "Sorry: bandit-tui failed, and the server has a note of it. Connect again to carry on."

log = logging.getLogger(__name__)

Program = Callable[["Session"], Awaitable[None]]  # it runs its apps through `Session.show`


class Session(asyncssh.SSHServerSession[bytes]):
    def __init__(
        self,
        connection: asyncssh.SSHServerConnection,
        program: Program,
        limits: Limits,
        idle_seconds: float | None,
    ) -> None:
        self._connection, self._program = connection, program
        self._limits, self._idle_seconds = limits, idle_seconds
        self.inbox = Inbox(limits)
        self.options = TerminalOptions()
        self.app: BanditApp | None = None
        self.task: asyncio.Task[None] | None = None
        self.farewell = ""
        self.dismissed = False

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """Accepted only so as to say why not."""
        return True

    def session_started(self) -> None:
        self.task = asyncio.create_task(self._run())

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self.inbox.put(data)
        self._check_flood()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.inbox.resize(width, height)
        self._check_flood()

    def _check_flood(self) -> None:
        if self.inbox.flooded:
            self.dismiss("Your terminal sent too much at once. Connect again to carry on.")

    def eof_received(self) -> bool:
        """The keyboard has gone, but the terminal may still want its screen back."""
        self.dismiss("")
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.dismiss("")

    def dismiss(self, reason: str) -> None:
        if not self.dismissed:
            self.dismissed, self.farewell = True, reason
            if self.app:
                self.app.exit()

    def write(self, text: str) -> None:
        with suppress(BrokenPipeError):
            plain = text.translate(ASCII) if self.options.ascii else text
            self._channel.write(plain.encode(errors="replace"))
        if self._channel.get_write_buffer_size() > self._limits.unread_bytes:
            self._connection.abort()

    async def _run(self) -> None:
        status = 0
        try:
            await self._take_over()
        except BanditError as error:
            self.farewell, status = str(error), 1
        except Exception as error:
            name = self._connection.get_extra_info("username")
            log.error("The app of %r failed:\n%s", name, "".join(format_exception(error)).strip())
            self.farewell, status = CRASHED, 1
        if self.farewell:
            self.write(f"{self.farewell}\r\n")
        self._channel.exit(status)
        with suppress(TimeoutError):  # cutting a client off at once would lose its last bytes
            await asyncio.wait_for(self._connection.wait_closed(), PARTING_SECONDS)
        self._connection.abort()

    async def _take_over(self) -> None:
        channel = self._channel
        if channel.get_command() is not None:
            raise BanditError("This server runs no commands. Connect with: ssh -p PORT join@HOST")
        term = channel.get_terminal_type()
        if term in (None, "dumb"):
            raise BanditError("This needs a terminal. Run ssh in one, with -t.")
        if self.dismissed:
            return
        environ = {
            name.decode(): value.decode(errors="replace")
            for name, value in channel.get_environment_bytes().items()
        }
        self.options = TerminalOptions.of({**environ, "TERM": term or ""})
        self.write(TAKE_OVER)
        try:
            await self._program(self)
        finally:
            self.write(GIVE_BACK)

    async def show(self, app: BanditApp) -> None:
        """Returns when the app is quit or the session is dismissed."""
        if self.dismissed:
            return
        self.app = app
        listening = asyncio.create_task(self._listen(app))
        try:
            size = self._limits.clamp(*self._channel.get_terminal_size()[:2])
            await app.run_on(TerminalPainter(self.write, self.options), size)
        finally:
            listening.cancel()
            self.app = None
        if app.failure:
            raise app.failure

    async def _listen(self, app: BanditApp) -> None:
        await self.inbox.deliver(app.feed, self._idle_seconds)
        self.dismiss("You were idle for a long time. Connect again to carry on.")
