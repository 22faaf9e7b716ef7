"""Who belongs to the class, their codes, and who is here."""

import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Protocol

from bandit_engine.core import BanditError
from bandit_tui.classroom.room import matching
from bandit_tui.classroom.room.class_list import ID_KINDS, Listing, name_key
from bandit_tui.classroom.room.codes import (
    check_name,
    code_key,
    folded,
    is_reserved,
    lasting_code,
    new_code,
    same_code,
)
from bandit_tui.classroom.room.store import ClassStore
from bandit_tui.classroom.room.student import Student

WORK_TABLES = "entries", "steps", "formulas", "votes", "own_games"

log = logging.getLogger(__name__)


class Visitor(Protocol):
    """A student's live connection."""

    def dismiss(self, reason: str) -> None: ...


def _listing(name: str, stored_ids: str) -> Listing:
    ids = dict(json.loads(stored_ids))
    return Listing(str(name), {kind: str(ids[kind]) for kind in ID_KINDS if kind in ids})


class Roster:
    def __init__(self, store: ClassStore, students: list[Student], join_code: str | None) -> None:
        """Load the class's list and settings. It keeps its join code unless given another."""
        self._store = store
        self._everyone = list(students)
        # A stored class may have two names that now count as one. Each opens to its own code.
        self._by_name: dict[str, list[Student]] = {}
        for each in students:
            self._by_name.setdefault(folded(each.name), []).append(each)
        self._by_code = {code_key(student.code): student for student in students if student.code}
        kept = store.recall("join code")
        self.join_code = join_code or kept or new_code()
        self.locked = store.recall("door") == "locked"
        self.anonymous = store.recall("names") == "hidden"
        if self.join_code != kept:
            store.remember("join code", self.join_code)
        self.listings: dict[Student, Listing] = {}  # of all who have been on a class list
        self.listed: set[Student] = set()  # if there are any, nobody else gets in
        by_id = {student.id: student for student in students}
        for id, name, ids, listed in store.database.read("SELECT * FROM class_list"):
            if student := by_id.get(id):
                with store.unless_damaged(f"The id of {student.name}"):
                    self.listings[student] = _listing(name, ids)
                if listed:
                    self.listed.add(student)
        self._namesakes = self._find_namesakes()
        self.list_changes: matching.ListChanges | None = None  # to tell the teacher at the start
        self._recoded: set[Student] = set()  # whose code is no longer the one handed out
        self.present: dict[Student, Visitor] = {}
        self.changes = 0  # a console redraws when this has moved
        self.removals = 0  # made or undone; rankings are worked out again when this has moved

    @property
    def everyone(self) -> list[Student]:
        """The students, including those who were removed."""
        return list(self._everyone)

    @property
    def students(self) -> list[Student]:
        return [student for student in self._everyone if not student.removed]

    @property
    def link_code(self) -> str:
        """The code in the web link. A class list has none, so a browser asks for one's own."""
        return "" if self.listed else self.join_code

    def named(self, name: str, code: str = "") -> Student | None:
        """Return the student of this name. If there are two, the code says which."""
        named, holder = self._by_name.get(folded(name), []), self.holder_of(code)
        return holder if holder in named else next(iter(named), None)

    def holder_of(self, code: str) -> Student | None:
        return self._by_code.get(code_key(code))

    def shown_name(self, student: Student) -> str:
        return f"Student {student.id}" if self.anonymous else student.name

    def full_name(self, student: Student) -> str:
        """Return the name for the teacher's own tables, where a namesake has their id after it."""
        if student in self._namesakes:
            return f"{self.listings[student].name} ({self.id_of(student)})"
        return student.name

    def shown_code(self, student: Student) -> str:
        """Return the code for a student's own screen, or nothing if they have it on paper."""
        return student.code if student not in self.listed or student in self._recoded else ""

    def id_of(self, student: Student) -> str:
        """Return a student's id on the class list, if they have one."""
        return self.listings[student].id if student in self.listings else ""

    def keeps_out(self, student: Student | None) -> bool:
        """Return whether the class list keeps a student out. None stands for a newcomer."""
        return bool(self.listed) and student not in self.listed

    def take_list(self, listings: Sequence[Listing], force: bool = False) -> matching.ListChanges:
        """Admit only the listed students from now on. Nobody loses a code or any work.

        A list that is refused changes nothing. `force` takes one that looks like a mistake.
        """
        known = {each: self.listings.get(each) or Listing(each.name) for each in self._everyone}
        known, workers = matching.with_kinds(known, listings), self._workers()
        found = matching.match(listings, known, preferred=(workers, self.listed))
        admitted, kept = [s for s in self.students if not self.keeps_out(s)], set(found.values())
        leavers = [each for each in admitted if each not in kept]
        if not force:
            matching.check_leavers(admitted, leavers, workers)
            matching.check_matches(listings, known, found)
        back = [each for each in found.values() if self.keeps_out(each)]
        names = {each: each.name for each in found.values()}
        self.listings |= {each: known[each] for each in self.listings}
        self.listed = set()
        for place, listing in enumerate(listings):
            student = found.get(place) or Student(self._store.next_student, "")
            self._list(student, listing, known.get(student))
        for student, listing in self.listings.items():
            row = listing.name, json.dumps(listing.ids), student in self.listed
            self._store.put("class_list", (student.id,), *row)
        self._namesakes = self._find_namesakes()
        self.changes += 1
        return matching.ListChanges(
            len(listings),
            new=[each.name for each in self._everyone if each not in known],
            back=[each.name for each in back],
            left=[each.name for each in leavers],
            renamed=[f"{was} to {each.name}" for each, was in names.items() if was != each.name],
        )

    def _workers(self) -> set[Student]:
        """Return those who have any work in the class."""
        query = " UNION ".join(f"SELECT student FROM {table}" for table in WORK_TABLES)
        ids = {id for (id,) in self._store.database.read(query)}
        return {student for student in self._everyone if student.id in ids}

    def _list(self, student: Student, listing: Listing, before: Listing | None) -> None:
        """Put a student on the list. They keep the identifiers that it doesn't give."""
        if before is None:
            self._everyone.append(student)
        name = before.name if before and listing.nameless else listing.name
        self.listed.add(student)
        self.listings[student] = Listing(name, {**(before.ids if before else {}), **listing.ids})
        if before is None or name != before.name:  # else a name that the teacher gave stays
            self._set_name(student, name)
        if not student.code:
            self.renew_code(student)

    def _find_namesakes(self) -> set[Student]:
        """Return those who share a listed name, and have an id to be told apart by."""
        counts = Counter(name_key(listing.name) for listing in self.listings.values())
        return {
            student
            for student, listing in self.listings.items()
            if listing.id and counts[name_key(listing.name)] > 1
            if folded(student.name).startswith(folded(listing.name))  # or they were renamed
        }

    def rename(self, student: Student, name: str) -> None:
        """Give a student another name. Their code and their work stay theirs."""
        name, before = " ".join(name.split()), student.name
        check_name(name, self.join_code)
        if any(each is not student for each in self._by_name.get(folded(name), [])):
            raise BanditError(f"There is a student called {name} already. Give another name.")
        self._set_name(student, name)
        self._namesakes = self._find_namesakes()
        self._note("%r is now %r", before, student.name)

    def _set_name(self, student: Student, name: str) -> None:
        """Name a student. A second one of a name gets a number after it."""
        if student in (named := self._by_name.get(folded(student.name), [])):
            named.remove(student)
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        student.name = next(each for each in names if not (self.named(each) or is_reserved(each)))
        self._by_name[folded(student.name)] = [student]
        self._store.save_student(student)

    def enrol(self, name: str) -> Student:
        student = Student(self._store.next_student, name)
        self.renew_code(student)
        self._everyone.append(student)
        self._by_name[folded(name)] = [student]
        return student

    def renew_code(self, student: Student, reset: bool = False) -> None:
        """Give a student a code that nobody else has, so that it alone says whose it is."""
        make = lasting_code if self.listed else new_code
        code = make()
        while self.holder_of(code) or same_code(code, self.join_code):
            code = make()
        self._by_code.pop(code_key(student.code), None)
        self._by_code[code_key(code)] = student
        student.code, student.reset = code, reset
        self._store.save_student(student)

    def spend_code(self, student: Student) -> None:
        """Replace a one-time code with a lasting one, which the student's screen then shows."""
        self.renew_code(student)
        self._recoded.add(student)

    def reset_code(self, student: Student) -> None:
        """Replace a student's code with one that works once, for the teacher to pass on."""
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
        """Remove a student and bar their name, since coming back would be a second try."""
        student.removed = True
        self.removals += 1
        self._store.save_student(student)
        self._dismiss(student, "The teacher has removed you from the class.")
        self._note("%r was removed", student.name)

    def restore(self, student: Student) -> None:
        student.removed = False
        self.removals += 1
        self._store.save_student(student)
        self._note("%r was restored", student.name)

    def lock(self, locked: bool) -> None:
        self._store.remember("door", "locked" if locked else "open")
        self.locked = locked
        self._note("The door is %s", "locked" if locked else "open")

    def hide_names(self, hidden: bool) -> None:
        self._store.remember("names", "hidden" if hidden else "shown")
        self.anonymous = hidden
        self.changes += 1

    def _dismiss(self, student: Student, reason: str) -> None:
        if visitor := self.present.pop(student, None):
            visitor.dismiss(reason)

    def _note(self, message: str, *values: object) -> None:
        log.info(message, *values)
        self.changes += 1
