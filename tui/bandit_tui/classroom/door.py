"""Letting a connection in: a code for a student, a key for the teacher."""

import asyncio
import logging
from collections import deque
from time import monotonic
from typing import TYPE_CHECKING

import asyncssh

from bandit_engine.errors import BanditError
from bandit_tui.classroom.codes import TEACHER, folded
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.room import WrongCode
from bandit_tui.classroom.session import Session

if TYPE_CHECKING:
    from bandit_tui.classroom.server import Server

RECENT_SECONDS = 60
WELCOME = "bandit-tui: the password is the join code or, once you have one, your own code."
TEACHER_WELCOME = "bandit-tui: the teacher comes in with a key that is listed in --teacher-keys."

log = logging.getLogger(__name__)


class Brake:
    """After wrong codes, every code waits a little before it is checked.

    A right code waits too, or silence would tell a guesser as much as a refusal. Checks wait side
    by side and never for long, so no number of wrong codes can lock a class out.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._wrong: deque[float] = deque(maxlen=100)

    def note_wrong_code(self) -> None:
        self._wrong.append(monotonic())

    @property
    def seconds(self) -> float:
        recent = sum(monotonic() - when < RECENT_SECONDS for when in self._wrong)
        return min(recent * self._limits.wrong_code_seconds, self._limits.longest_check_seconds)


class Door(asyncssh.SSHServer):
    """One connection. What isn't allowed here, such as forwarding, AsyncSSH refuses."""

    def __init__(self, server: "Server") -> None:
        self._server = server
        self._name = ""
        self._code: str | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self.session: Session | None = None

    @property
    def _for_teacher(self) -> bool:
        return folded(self._name) == TEACHER

    @property
    def has_student(self) -> bool:
        return self._code is not None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        self._server.doors.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.doors.discard(self)
        if self._deadline:
            self._deadline.cancel()

    def begin_auth(self, username: str) -> bool:
        self._name = username
        if self._for_teacher:
            self.connection.set_authorized_keys(self._server.teacher_keys)
        self._tell(TEACHER_WELCOME if self._for_teacher else WELCOME)
        return True

    def password_auth_supported(self) -> bool:
        return not self._for_teacher

    async def validate_password(self, username: str, password: str) -> bool:
        server = self._server
        await asyncio.sleep(server.brake.seconds)
        try:
            server.room.check(username, password)
            if sum(door.has_student for door in server.doors) >= server.limits.connections:
                raise BanditError("The class is full. Try again in a while.")
        except BanditError as error:
            address = self.connection.get_extra_info("peername")[0]
            log.info("Refused %.40r from %s: %s", username, address, str(error).partition(".")[0])
            if isinstance(error, WrongCode):
                server.brake.note_wrong_code()
                await asyncio.sleep(server.brake.seconds)
            self._tell(str(error))
            return False
        self._code = password
        return True

    def auth_completed(self) -> None:
        self._name = self.connection.get_extra_info("username")
        seconds = self._server.limits.login_seconds
        self._deadline = asyncio.get_running_loop().call_later(seconds, self._close_if_unused)

    def _close_if_unused(self) -> None:
        if not (self.session and self.session.task):
            self.connection.close()

    def session_requested(self) -> Session | bool:
        server, name, code = self._server, self._name, self._code
        if self.session:
            return False
        if code is not None:
            self.session = server.student_session(self.connection, name, code)
        elif self._for_teacher:
            self.session = server.teacher_session(self.connection)
        return self.session or False

    def _tell(self, message: str) -> None:
        self.connection.send_auth_banner(f"{message}\n")
