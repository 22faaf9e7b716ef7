"""What the doors share: one class, one set of rules, and an app for each session."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from contextvars import Context

from bandit_engine.core import BanditError
from bandit_tui.classroom.activities.table import Classroom
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.admission import Admission
from bandit_tui.classroom.connections import Connections
from bandit_tui.classroom.frames import FrameBudget
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.room.schema import TEACHER_ID
from bandit_tui.classroom.room.student import Student
from bandit_tui.classroom.session import Session
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.student.history import Histories
from bandit_tui.classroom.student.name import NamePage
from bandit_tui.classroom.student.prompt import Login, PromptApp, PromptPage
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions

FEWEST_TO_SWEEP = 20
SWEEP_SECONDS = 0.5  # by when the session that asked has ended too
SAVING_CHECK_SECONDS = 1
CANT_SAVE = "The server can't save just now. Try again in a while."


class Server:
    def __init__(self, room: Classroom, address: Address, limits: Limits) -> None:
        self.room, self.address, self.limits = room, address, limits
        self.admission, self.connections = Admission(room.roster, limits), Connections(limits)
        self.frames, self.histories = FrameBudget(), Histories(room.store)
        self._departed = 0

    async def watch_saving(self) -> None:
        database = self.room.store.database
        while True:
            self.room.report(database.trouble)
            database.retry()
            await asyncio.sleep(SAVING_CHECK_SECONDS)

    async def identify(self, session: Session, name: str | None, code: str) -> Student | None:
        """Return the student whose name and code passed the check. Ask for a missing name."""
        if name is None:
            name, code = await self.ask(session, NamePage(self.admission, code)) or (None, code)
        if self.room.store.behind:  # or they could leave before they are shown a new code
            raise BanditError(CANT_SAVE)
        return self.admission.admit(name, code) if name and not session.dismissed else None

    async def ask(self, session: Session, page: PromptPage) -> Login | None:
        with closing(History(None)) as history:
            app = PromptApp(page, history, session.client.options)
            await session.show(app)
        self._note_departure()
        return app.answer

    async def attend(self, session: Session, student: Student, way_back: str) -> None:
        """Run a student's app until they leave, and then tell them the `way_back`."""
        room = self.room
        with room.roster.visit(student, session):
            async with self.histories.of(student.id) as history:
                app = StudentApp(room, student, history, session.client.options)
                app.frames, app.charge = self.frames, session.client.inbox.charge
                await session.show(app)
        self._note_departure()
        if room.store.behind:  # another farewell may tell of an unsaved code or removal
            session.farewell = CANT_SAVE
        if not (session.farewell or student.reset):
            code = f"personal code {room.roster.shown_code(student)}".strip()
            session.farewell = f"To come back: {way_back}, with your {code}."

    def _note_departure(self) -> None:
        """Collect departed students' apps once enough have gone.

        An app is all cycles, and Python seldom looks for old ones. Looking takes longer the more
        apps are alive.
        """
        self._departed += 1
        if self._departed >= max(FEWEST_TO_SWEEP, len(self.room.roster.present) // 2):
            self._departed = 0
            # Without the session's context, which would keep its app alive.
            asyncio.get_running_loop().call_later(SWEEP_SECONDS, gc.collect, context=Context())

    async def teach(self, session: Session) -> None:
        async with self.console(session.client.options, owns_server=False) as app:
            await session.show(app)

    @asynccontextmanager
    async def console(
        self, options: TerminalOptions, owns_server: bool
    ) -> AsyncIterator[ConsoleApp]:
        async with self.histories.of(TEACHER_ID) as history:
            yield ConsoleApp(self.room, self.address, history, options, owns_server=owns_server)
