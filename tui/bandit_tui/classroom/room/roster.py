"""Who belongs to the class, and who is here. No screens, no SSH."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from bandit_tui.classroom.room.codes import folded, new_code
from bandit_tui.classroom.room.records import Records
from bandit_tui.classroom.room.rounds import Student

log = logging.getLogger(__name__)


class Visitor(Protocol):
    """A student's live connection."""

    def dismiss(self, reason: str) -> None: ...


class Roster:
    def __init__(self, records: Records, students: list[Student], join_code: str | None) -> None:
        """Keeps the join code in `records` unless given another."""
        self._records = records
        self._by_name = {folded(student.name): student for student in students}
        self._by_code = {folded(student.code): student for student in students if student.code}
        self.join_code = join_code or records.recall("join code") or new_code()
        self.locked = records.recall("door") == "locked"
        self.anonymous = records.recall("names") == "hidden"
        records.remember("join code", self.join_code)
        self.present: dict[Student, Visitor] = {}
        self.changes = 0  # a console redraws when this has moved

    @property
    def everyone(self) -> list[Student]:
        """Removed students too."""
        return list(self._by_name.values())

    @property
    def students(self) -> list[Student]:
        return [student for student in self._by_name.values() if not student.removed]

    def named(self, name: str) -> Student | None:
        return self._by_name.get(folded(name))

    def holder_of(self, code: str) -> Student | None:
        return self._by_code.get(folded(code))

    def shown_name(self, student: Student) -> str:
        return f"Student {student.id}" if self.anonymous else student.name

    def enrol(self, name: str) -> Student:
        student = Student(self._records.next_student, name)
        self.renew_code(student)
        self._by_name[folded(name)] = student
        return student

    def renew_code(self, student: Student, reset: bool = False) -> None:
        """No two students share a code, so a code alone says whose it is."""
        code = new_code()
        while self.holder_of(code) or folded(code) == folded(self.join_code):
            code = new_code()
        self._by_code.pop(folded(student.code), None)
        self._by_code[folded(code)] = student
        student.code, student.reset = code, reset
        self._records.save_student(student)

    def reset_code(self, student: Student) -> None:
        """Their code becomes one that works once, for the teacher to pass on."""
        self.renew_code(student, reset=True)
        self._dismiss(student, "Your personal code was reset. Ask your teacher for a new one.")
        self._note("%r had their code reset", student.name)

    @contextmanager
    def visit(self, student: Student, visitor: Visitor) -> Iterator[None]:
        self._dismiss(student, "You have joined from another window, so this one has closed.")
        self.present[student] = visitor
        self._note("%r joined", student.name)
        try:
            yield
        finally:
            if self.present.get(student) is visitor:
                del self.present[student]
                self._note("%r left", student.name)

    def remove(self, student: Student) -> None:
        """The name stays barred, or coming back under it would be a second try."""
        student.removed = True
        self._records.save_student(student)
        self._dismiss(student, "The teacher has removed you from the class.")
        self._note("%r was removed", student.name)

    def restore(self, student: Student) -> None:
        student.removed = False
        self._records.save_student(student)
        self._note("%r was restored", student.name)

    def lock(self, locked: bool) -> None:
        self._records.remember("door", "locked" if locked else "open")
        self.locked = locked
        self._note("The door is %s", "locked" if locked else "open")

    def hide_names(self, hidden: bool) -> None:
        self._records.remember("names", "hidden" if hidden else "shown")
        self.anonymous = hidden
        self.changes += 1

    def _dismiss(self, student: Student, reason: str) -> None:
        if visitor := self.present.pop(student, None):
            visitor.dismiss(reason)

    def _note(self, message: str, *values: object) -> None:
        log.info(message, *values)
        self.changes += 1
