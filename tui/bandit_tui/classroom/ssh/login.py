"""Letting an SSH connection in: a code for a student, a key for the teacher."""

import asyncio
import logging
from typing import TYPE_CHECKING

import asyncssh

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.codes import TEACHER, folded, is_placeholder
from bandit_tui.classroom.session import Session

if TYPE_CHECKING:
    from bandit_tui.classroom.server import Server

WELCOME = "bandit-tui: the password is the join code or, once you have one, your own code."
TEACHER_WELCOME = "bandit-tui: the teacher comes in with a key that is listed in --teacher-keys."

log = logging.getLogger(__name__)


class SshLogin(asyncssh.SSHServer):
    """One connection. What isn't allowed here, such as forwarding, AsyncSSH refuses."""

    def __init__(self, server: "Server") -> None:
        self._server = server
        self._user = ""
        self._student: tuple[str | None, str] | None = None  # a name and code that passed the check
        self._deadline: asyncio.TimerHandle | None = None
        self.session: Session | None = None

    @property
    def _for_teacher(self) -> bool:
        return folded(self._user) == TEACHER

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        self._server.logins.add(self)
        self._server.connections.arrive(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.logins.discard(self)
        self._server.connections.leave(self)
        if self._deadline:
            self._deadline.cancel()

    def drop(self) -> None:
        self.connection.abort()

    def begin_auth(self, username: str) -> bool:
        self._user = username
        if self._for_teacher:
            self.connection.set_authorized_keys(self._server.teacher_keys)
        self._prompt(TEACHER_WELCOME if self._for_teacher else WELCOME)
        return True

    def password_auth_supported(self) -> bool:
        return not self._for_teacher

    async def validate_password(self, username: str, password: str) -> bool:
        server = self._server
        try:
            given = None if is_placeholder(username) else username
            name = await server.admission.check(given, password)
            if self not in server.logins:  # it closed during the check
                return False
            server.connections.seat_student(self)
        except BanditError as error:
            address = self.connection.get_extra_info("peername")[0]
            log.info("Refused %.40r from %s: %s", username, address, str(error).partition(".")[0])
            self._prompt(str(error))
            return False
        self._student = name, password
        return True

    def auth_completed(self) -> None:
        self._user = self.connection.get_extra_info("username")
        if not self._student:
            self._server.connections.leave(self)
        seconds = self._server.limits.login_seconds
        self._deadline = asyncio.get_running_loop().call_later(seconds, self._close_if_unused)

    def _close_if_unused(self) -> None:
        if not (self.session and self.session.task):
            self.connection.close()

    def session_requested(self) -> Session | bool:
        if self.session:
            return False
        if self._student:
            self.session = self._server.student_session(self.connection, *self._student)
        elif self._for_teacher:
            self.session = self._server.teacher_session(self.connection)
        return self.session or False

    def _prompt(self, message: str) -> None:
        self._server.connections.prompt(self)
        self.connection.send_auth_banner(f"{message}\n")
