"""The SSH server: a login for each connection, and an app for each session."""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from contextvars import Context

import asyncssh

from bandit_tui.classroom.address import Address
from bandit_tui.classroom.admission import Admission
from bandit_tui.classroom.connections import Connections
from bandit_tui.classroom.frames import FrameBudget
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.room.room import Room
from bandit_tui.classroom.room.rounds import Student
from bandit_tui.classroom.session import PARTING_SECONDS, Session
from bandit_tui.classroom.ssh.login import SshLogin
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.student.history import Histories, opened
from bandit_tui.classroom.student.name import NameApp
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions

KEEPALIVE_SECONDS = 15  # a client that misses three in a row has gone, or has stopped reading
FEWEST_TO_SWEEP = 20
SWEEP_SECONDS = 0.5  # by when the session that asked has ended too
SAVING_CHECK_SECONDS = 1
STOPPED = "The server has been stopped."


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
        self.admission, self.connections = Admission(room.roster, limits), Connections(limits)
        self.frames, self.histories = FrameBudget(), Histories(room.records.folder / "students")
        self.logins: set[SshLogin] = set()
        self._departed = 0

    @asynccontextmanager
    async def running(self, sock: socket.socket, key: asyncssh.SSHKey) -> AsyncIterator[None]:
        """On the way out, every client gets its terminal back."""
        listener = await asyncssh.listen(
            sock=sock,
            backlog=self.limits.logins,
            server_factory=lambda: SshLogin(self),
            server_host_keys=[key],
            max_startups=None,  # AsyncSSH would refuse the newcomer; `connections` makes room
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
        watching = asyncio.create_task(self._watch_saving())
        try:
            yield
        finally:
            watching.cancel()
            listener.close()
            await self._send_everyone_home()

    async def _watch_saving(self) -> None:
        database = self.room.records.database
        while True:
            self.room.report(database.problem or self.histories.problem)
            database.retry()
            self.histories.retry()
            await asyncio.sleep(SAVING_CHECK_SECONDS)

    async def _send_everyone_home(self) -> None:
        sessions = [login.session for login in self.logins if login.session]
        for session in sessions:
            session.dismiss(STOPPED)
        if tasks := [session.task for session in sessions if session.task]:
            await asyncio.wait(tasks, timeout=10 * PARTING_SECONDS)
        for login in list(self.logins):
            login.drop()

    def student_session(
        self, connection: asyncssh.SSHServerConnection, name: str | None, code: str
    ) -> Session:
        """For a name and code that have passed the check. With no name, it is asked for."""

        async def program(session: Session) -> None:
            answer = (name, code) if name else await self._ask_name(session, code)
            if answer and not session.dismissed:
                await self._attend(session, self.admission.admit(*answer))

        return Session(connection, program, self.limits, self.limits.idle_seconds)

    async def _ask_name(self, session: Session, join_code: str) -> tuple[str, str] | None:
        with closing(History(None)) as history:
            app = NameApp(self.admission, join_code, history, session.options)
            await session.show(app)
        self._note_departure()
        return app.answer

    async def _attend(self, session: Session, student: Student) -> None:
        room = self.room
        with room.roster.visit(student, session):
            async with self.histories.of(student.id) as history:
                app = StudentApp(room, student, history, session.options)
                app.frames, app.charge = self.frames, session.inbox.charge
                await session.show(app)
        self._note_departure()
        if not (session.farewell or student.reset):
            command = self.address.command()
            session.farewell = f"To come back: {command}, with your personal code {student.code}."

    def _note_departure(self) -> None:
        """An app is all cycles, and Python seldom looks for old ones.

        Looking takes longer the more apps are alive, so it waits until enough have gone.
        """
        self._departed += 1
        if self._departed >= max(FEWEST_TO_SWEEP, len(self.room.roster.present) // 2):
            self._departed = 0
            # Without the session's context, which would keep its app alive.
            asyncio.get_running_loop().call_later(SWEEP_SECONDS, gc.collect, context=Context())

    def teacher_session(self, connection: asyncssh.SSHServerConnection) -> Session:
        async def program(session: Session) -> None:
            async with self.console(session.options, owns_server=False) as app:
                await session.show(app)

        return Session(connection, program, self.limits, idle_seconds=None)

    @asynccontextmanager
    async def console(
        self, options: TerminalOptions, owns_server: bool
    ) -> AsyncIterator[ConsoleApp]:
        async with opened(History, self.room.records.folder / "teacher.sqlite3") as history:
            yield ConsoleApp(self.room, self.address, history, options, owns_server=owns_server)
