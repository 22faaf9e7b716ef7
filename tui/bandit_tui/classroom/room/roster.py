"""Who belongs to the class, and who is here. No screens, no SSH."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Protocol

from bandit_tui.classroom.room.class_list import Listing, matched
from bandit_tui.classroom.room.codes import folded, is_reserved, lasting_code, new_code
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
        kept = records.recall("join code")
        self.join_code = join_code or kept or new_code()
        self.locked = records.recall("door") == "locked"
        self.anonymous = records.recall("names") == "hidden"
        if self.join_code != kept:
            records.remember("join code", self.join_code)
        self.listings: dict[Student, Listing] = {}  # of all who have been on a class list
        self.listed: set[Student] = set()  # if there are any, nobody else gets in
        by_id = {student.id: student for student in students}
        for id, name, own_id, listed in records.database.read("SELECT * FROM class_list"):
            if student := by_id.get(id):
                self.listings[student] = Listing(str(name), str(own_id))
                if listed:
                    self.listed.add(student)
        self._recoded: set[Student] = set()  # whose code is no longer the one handed out
        self.present: dict[Student, Visitor] = {}
        self.changes = 0  # a console redraws when this has moved

    @property
    def everyone(self) -> list[Student]:
        """Removed students too."""
        return list(self._by_name.values())

    @property
    def students(self) -> list[Student]:
        return [student for student in self._by_name.values() if not student.removed]

    @property
    def link_code(self) -> str:
        """What the web link carries. With none, a browser asks for a personal code."""
        return "" if self.listed else self.join_code

    def named(self, name: str) -> Student | None:
        return self._by_name.get(folded(name))

    def holder_of(self, code: str) -> Student | None:
        return self._by_code.get(folded(code))

    def shown_name(self, student: Student) -> str:
        return f"Student {student.id}" if self.anonymous else student.name

    def shown_code(self, student: Student) -> str:
        """For their own screen. One that they have on paper is kept from their neighbours."""
        return student.code if student not in self.listed or student in self._recoded else ""

    def id_of(self, student: Student) -> str:
        """On the class list."""
        return self.listings[student].id if student in self.listings else ""

    def keeps_out(self, student: Student | None) -> bool:
        """Whether the class list does. None stands for a newcomer."""
        return bool(self.listed) and student not in self.listed

    def take_list(self, listings: Sequence[Listing]) -> None:
        """From now on only these get in. Nobody loses a code or any work, listed or not."""
        known = {each: self.listings.get(each) or Listing(each.name) for each in self.everyone}
        found = matched(listings, known)
        self.listed = set()
        for listing in listings:
            student = found.get(listing) or Student(self._records.next_student, "")
            self.listed.add(student)
            before = known.get(student, Listing(""))
            self.listings[student] = Listing(listing.name, listing.id or before.id)
            if listing.name != before.name:
                self._rename(student, listing.name)
            if not student.code:
                self.renew_code(student)
        for student, listing in self.listings.items():
            row = listing.name, listing.id, student in self.listed
            self._records.put("class_list", (student.id,), *row)
        new, left_out = len(listings) - len(found), len(known) - len(found)
        self._note("The class list has %d: %d new, %d left out", len(listings), new, left_out)

    def _rename(self, student: Student, name: str) -> None:
        """A second student of one name gets a number after it."""
        self._by_name.pop(folded(student.name), None)
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        student.name = next(each for each in names if not (self.named(each) or is_reserved(each)))
        self._by_name[folded(student.name)] = student
        self._records.save_student(student)

    def enrol(self, name: str) -> Student:
        student = Student(self._records.next_student, name)
        self.renew_code(student)
        self._by_name[folded(name)] = student
        return student

    def renew_code(self, student: Student, reset: bool = False) -> None:
        """No two students share a code, so a code alone says whose it is."""
        make = lasting_code if self.listed else new_code
        code = make()
        while self.holder_of(code) or folded(code) == folded(self.join_code):
            code = make()
        self._by_code.pop(folded(student.code), None)
        self._by_code[folded(code)] = student
        student.code, student.reset = code, reset
        self._records.save_student(student)

    def spend_code(self, student: Student) -> None:
        """A one-time code gives way to a lasting one, which their screen must now tell them."""
        self.renew_code(student)
        self._recoded.add(student)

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
