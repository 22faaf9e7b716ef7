"""One SSH channel, which leads to a session and to no shell."""

import asyncio
from contextlib import suppress

import asyncssh

from bandit_engine.core import BanditError
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.session import PARTING_SECONDS, Program, Session
from bandit_tui.classroom.ssh.terminal_inbox import TerminalInbox
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.terminal.painter import TerminalPainter
from bandit_tui.ui.palette import ASCII

# The other screen, no cursor, no wrapping, clicks but not moves of the mouse, and marked pastes.
TAKE_OVER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1006h\x1b[?2004h"
GIVE_BACK = "\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"


class Channel(asyncssh.SSHServerSession[bytes]):
    painter: TerminalPainter  # once the terminal is known

    def __init__(
        self,
        connection: asyncssh.SSHServerConnection,
        program: Program,
        limits: Limits,
        idle_seconds: float | None,
    ) -> None:
        self._connection, self._program, self._limits = connection, program, limits
        self.inbox, self.options = TerminalInbox(limits), TerminalOptions()
        self.session = Session(self, connection.get_extra_info("username"), idle_seconds)

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """Accept the request, so that the session can tell the user that it runs no commands."""
        return True

    def session_started(self) -> None:
        self.session.start(self._take_over)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self.inbox.put(data)
        self.session.check_flood()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.inbox.resize(width, height)
        self.session.check_flood()

    def eof_received(self) -> bool:
        """End the session, but keep the channel open to give the terminal its screen back."""
        self.session.dismiss("")
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.session.dismiss("")

    def write(self, text: str) -> None:
        with suppress(BrokenPipeError):
            plain = text.translate(ASCII) if self.options.ascii else text
            self._channel.write(plain.encode(errors="replace"))
        if self._channel.get_write_buffer_size() > self._limits.unread_bytes:
            self._connection.abort()

    async def _take_over(self, session: Session) -> None:
        channel = self._channel
        if channel.get_command() is not None:
            raise BanditError("This server runs no commands. Connect with: ssh -p PORT join@HOST")
        term = channel.get_terminal_type()
        if term in (None, "dumb"):
            raise BanditError("This needs a terminal. Run ssh in one, with -t.")
        if session.dismissed:
            return
        environ = {
            name.decode(): value.decode(errors="replace")
            for name, value in channel.get_environment_bytes().items()
        }
        self.options = TerminalOptions.of({**environ, "TERM": term or ""})
        self.painter = TerminalPainter(self.write, self.options)
        self.inbox.size = self._limits.clamp(*channel.get_terminal_size()[:2])
        self.write(TAKE_OVER)
        try:
            await self._program(session)
        finally:
            self.write(GIVE_BACK)

    async def part(self, farewell: str, failed: bool) -> None:
        if farewell:
            self.write(f"{farewell}\r\n")
        self._channel.exit(int(failed))
        with suppress(TimeoutError):  # cutting a client off at once would lose its last bytes
            await asyncio.wait_for(self._connection.wait_closed(), PARTING_SECONDS)
        self._connection.abort()
