"""The SSH server: a door for each connection, and an app for each session."""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, closing, contextmanager
from contextvars import Context

import asyncssh
from textual.driver import Driver

from bandit_tui.classroom.address import Address
from bandit_tui.classroom.console.app import ConsoleApp
from bandit_tui.classroom.door import Brake, Door
from bandit_tui.classroom.frames import FrameBudget
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.room import Room
from bandit_tui.classroom.session import PARTING_SECONDS, Session
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.student.history import StudentHistory
from bandit_tui.internals import share_process
from bandit_tui.look import Look
from bandit_tui.store.history import History

KEEPALIVE_SECONDS = 15  # a client that misses three in a row has gone, or has stopped reading
FEWEST_TO_SWEEP = 20
SWEEP_SECONDS = 0.5  # by when the session that asked has ended too
STOPPED = "The server has been stopped. All games are saved."


class Server:
    def __init__(
        self,
        room: Room,
        address: Address,
        teacher_keys: asyncssh.SSHAuthorizedKeys | None,
        limits: Limits,
    ) -> None:
        self.room, self.address = room, address
        self.teacher_keys, self.limits = teacher_keys, limits
        self.brake, self.frames = Brake(limits), FrameBudget()
        self.doors: set[Door] = set()
        self._departed = 0

    @asynccontextmanager
    async def running(self, sock: socket.socket, key: asyncssh.SSHKey) -> AsyncIterator[None]:
        """On the way out, every client gets its terminal back."""
        share_process()
        listener = await asyncssh.listen(
            sock=sock,
            backlog=self.limits.logins,
            server_factory=lambda: Door(self),
            server_host_keys=[key],
            # A class arrives all at once and from one address, so neither may count against it.
            max_startups=self.limits.logins,
            per_source_max_startups=None,
            login_timeout=self.limits.login_seconds,
            keepalive_interval=KEEPALIVE_SECONDS,
            keepalive_count_max=3,
            accept_env=["COLORTERM", "NO_COLOR"],
            kbdint_auth=False,
            gss_host=None,
            x509_trusted_certs=None,
            agent_forwarding=False,
            line_editor=False,
            encoding=None,
        )
        try:
            yield
        finally:
            listener.close()
            await self._send_everyone_home()

    async def _send_everyone_home(self) -> None:
        sessions = [door.session for door in self.doors if door.session]
        for session in sessions:
            session.dismiss(STOPPED)
        if tasks := [session.task for session in sessions if session.task]:
            await asyncio.wait(tasks, timeout=10 * PARTING_SECONDS)
        for door in list(self.doors):
            door.connection.abort()

    def student_session(
        self, connection: asyncssh.SSHServerConnection, name: str, code: str
    ) -> Session:
        @contextmanager
        def opener(session: Session) -> Iterator[StudentApp]:
            with self.room.visit(name, code, session) as student:
                folder = self.room.records.folder / "students"
                with closing(StudentHistory(folder / f"{student.id}.sqlite3")) as history:
                    app = StudentApp(self.room, student, history, session.look, session.driver())
                    app.frames, app.charge = self.frames, session.inbox.charge
                    yield app
                    self._note_departure()
                    session.farewell = session.farewell or (
                        f"To come back: {self.address.command(student.name)}, "
                        f"with your personal code {student.code}."
                    )

        return Session(connection, opener, self.limits, self.limits.idle_seconds)

    def _note_departure(self) -> None:
        """An app is all cycles, and Python seldom looks for old ones.

        Looking takes longer the more apps are alive, so it waits until enough have gone.
        """
        self._departed += 1
        if self._departed >= max(FEWEST_TO_SWEEP, len(self.room.present) // 2):
            self._departed = 0
            # Without the session's context, which would keep its app alive.
            asyncio.get_running_loop().call_later(SWEEP_SECONDS, gc.collect, context=Context())

    def teacher_session(self, connection: asyncssh.SSHServerConnection) -> Session:
        def opener(session: Session) -> AbstractContextManager[ConsoleApp]:
            return self.console(session.look, session.driver(), owns_server=False)

        return Session(connection, opener, self.limits, idle_seconds=None)

    @contextmanager
    def console(self, look: Look, driver: type[Driver], owns_server: bool) -> Iterator[ConsoleApp]:
        with closing(History(self.room.records.folder / "teacher.sqlite3")) as history:
            yield ConsoleApp(self.room, self.address, history, look, driver, owns_server)
