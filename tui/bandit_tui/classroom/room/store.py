"""A class on disk, in one database. All that is saved in one turn of the event loop is one commit.

Saving returns at once. `ClassApp` sees to it that nobody is shown a change before the disk has it.
"""

import asyncio
import re
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.migrations import migrations
from bandit_tui.classroom.room.schema import SCHEMA
from bandit_tui.classroom.room.student import Student
from bandit_tui.store import data_folder
from bandit_tui.store.database import Database
from bandit_tui.store.instances import reading

FILE = "class.sqlite3"


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def classes_folder() -> Path:
    return data_folder() / "classes"


def class_folder(name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise BanditError(f"A class's name is up to 40 letters, digits and -, not {name!r:.50}.")
    return classes_folder() / name


def _student(id: int, name: str, code: str, removed: int, reset: int) -> Student:
    if not (isinstance(name, str) and isinstance(code, str)):
        raise TypeError
    return Student(id, name, code, bool(removed), bool(reset))


class ClassStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder / FILE, SCHEMA, migrations(folder))
        with suppress(OSError):  # it holds codes, so a copy out of its folder stays private too
            (folder / FILE).chmod(0o600)
        self.damage: list[str] = []  # a sentence on each row that had to be left out
        self.next_student = 1  # past every number in use, damaged rows too

    def close(self) -> None:
        self.database.close()

    def synced(self) -> Future[None]:
        """Return a future that is done once all changes so far are saved, or are `behind`."""
        if self.database.held:
            self._release_soon()  # they may have been made before there was an event loop
        return self.database.synced()

    @property
    def behind(self) -> bool:
        """Whether the disk has refused changes, which are kept for another try."""
        return self.database.behind

    async def saved(self) -> bool:
        """Wait for the disk, and return whether it has every change so far."""
        await asyncio.wrap_future(self.synced())
        return not self.behind

    def save_now(self) -> None:
        """Wait for the disk, and raise BanditError if it refuses. The event loop waits too."""
        self.database.flush()
        if self.database.trouble:
            raise BanditError(self.database.trouble)

    def _release_soon(self) -> None:
        with suppress(RuntimeError):  # no loop is running
            asyncio.get_running_loop().call_soon(self.database.release)

    def load_students(self) -> list[Student]:
        students = []
        for id, *row in self.database.read("SELECT * FROM students ORDER BY id"):
            self.next_student = id + 1
            with self.unless_damaged(f"Student {id}"):
                students.append(_student(id, *row))
        return students

    @contextmanager
    def unless_damaged(self, what: str) -> Iterator[None]:
        """Note a failure to read a row as `damage`, and go on. The row stays in the file."""
        try:
            with reading(f"{what} is damaged in {FILE}, and is left out."):
                yield
        except BanditError as error:
            self.damage.append(str(error))

    def save_student(self, student: Student) -> None:
        self.next_student = max(self.next_student, student.id + 1)
        state = student.code, student.removed, student.reset
        self.put("students", (student.id,), student.name, *state)

    def put(self, table: str, key: tuple[object, ...], *others: object) -> None:
        """Set the whole row that has this key, which is its first columns."""
        self.database.hold()  # until this turn of the event loop ends, or else until a flush
        self._release_soon()
        self.database.put(table, key, *others)

    def recall(self, name: str) -> str:
        rows = self.database.read("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    def remember(self, name: str, value: str) -> None:
        self.put("settings", (name,), value)
