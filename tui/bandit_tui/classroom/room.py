"""The rules of a class: who may come in, and what may be done in a round. No screens, no SSH."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from bandit_engine.errors import BanditError
from bandit_engine.game import Deal
from bandit_tui.classroom.codes import check_name, folded, new_code, same_code
from bandit_tui.classroom.records import Records
from bandit_tui.classroom.results import Results, results_of
from bandit_tui.classroom.rounds import Entry, Round, State, Student, secret_order

MOST_NAMES = 2_000

log = logging.getLogger(__name__)


class WrongCode(BanditError):
    """It says the same for any name, so a stranger can't learn who is in the class."""

    def __init__(self) -> None:
        super().__init__("Wrong code. Give the join code, or your personal code if you have one.")


class Visitor(Protocol):
    """A student's live connection."""

    def dismiss(self, reason: str) -> None: ...


class Room:
    def __init__(self, records: Records, join_code: str | None = None) -> None:
        """Carries on with the class in `records`, and with its join code unless given another."""
        self.records = records
        students, self.rounds = records.load()
        self._by_name = {folded(student.name): student for student in students}
        self.join_code = join_code or records.recall("join code") or new_code()
        records.remember("join code", self.join_code)
        self.locked = records.recall("door") == "locked"
        self.anonymous = records.recall("names") == "hidden"
        self.present: dict[Student, Visitor] = {}
        self.watchers: set[Callable[[], object]] = set()  # called when a round's state changes
        self.changes = 0  # a console redraws when this has moved
        self._results: dict[Round, asyncio.Future[Results]] = {}

    @property
    def students(self) -> list[Student]:
        return [student for student in self._by_name.values() if not student.removed]

    @property
    def round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    def shown_name(self, student: Student) -> str:
        return f"Student {student.id}" if self.anonymous else student.name

    def check(self, name: str, code: str) -> None:
        """Raises BanditError unless this code lets this name in."""
        known = self._by_name.get(folded(name))
        own_code = bool(known and known.code and same_code(code, known.code))
        if not (own_code or same_code(code, self.join_code)):
            raise WrongCode
        if known is None:
            check_name(name)
            if self.locked or len(self._by_name) >= MOST_NAMES:
                raise BanditError("The class is taking no new names. Ask your teacher.")
        elif known.removed:
            raise BanditError("The teacher has removed this name from the class.")
        elif known.code and not own_code:
            raise BanditError(
                "That name is taken. If it is yours, give your personal code, or ask the teacher "
                "to reset it. If not, connect again under another name."
            )

    @contextmanager
    def visit(self, name: str, code: str, visitor: Visitor) -> Iterator[Student]:
        """A new name is taken only now, when its personal code is about to be shown."""
        self.check(name, code)
        student = self._by_name.get(folded(name)) or Student(len(self._by_name) + 1, name, "")
        if not student.code:
            self._set_code(student, new_code())
            self._by_name[folded(name)] = student
        self._dismiss(student, "You have joined from another window, so this one has closed.")
        self.present[student] = visitor
        self._note("%r joined", student.name)
        try:
            yield student
        finally:
            if self.present.get(student) is visitor:
                del self.present[student]
                self._note("%r left", student.name)

    def remove(self, student: Student) -> None:
        """The name stays barred, or coming back under it would be a second try."""
        self.records.save_student(student.id, student.name, student.code, removed=True)
        student.removed = True
        self._results.clear()
        self._dismiss(student, "The teacher has removed you from the class.")
        self._note("%r was removed", student.name)

    def reset_code(self, student: Student) -> None:
        """The join code opens the name once more, so no personal code is ever projected."""
        self._set_code(student, "")
        self._dismiss(student, "Your personal code was reset. Come back with the join code.")
        self._note("%r had their code reset", student.name)

    def lock(self, locked: bool) -> None:
        self.records.remember("door", "locked" if locked else "open")
        self.locked = locked
        self._note("The door is %s", "locked" if locked else "open")

    def hide_names(self, hidden: bool) -> None:
        self.records.remember("names", "hidden" if hidden else "shown")
        self.anonymous = hidden
        self.changes += 1

    def start(self, deal: Deal, scenario: str = "") -> None:
        if self.round and self.round.state != "revealed":
            raise BanditError(f"Reveal round {self.round.number} before you start another.")
        round = Round(len(self.rounds) + 1, deal, scenario)
        self._set_state(round, "open")

    def close(self) -> None:
        if self.round and self.round.state == "open":
            self._set_state(self.round, "closed")

    def reveal(self) -> None:
        if self.round and self.round.state != "revealed":
            self._set_state(self.round, "revealed")

    def entry(self, round: Round, student: Student) -> Entry:
        """The student's one game in this round. It is saved from its first toss."""
        if student not in round.entries:
            round.entries[student] = Entry(round.deal, secret_order(round.deal.instance.arms))
        return round.entries[student]

    def toss(self, round: Round, student: Student, arm: int) -> None:
        """A toss that can't be saved isn't made."""
        entry = self.entry(round, student)
        if round.state != "open" or entry.game.over:
            raise BanditError(f"Round {round.number} is over.")
        if not (0 <= arm < entry.game.arms and entry.game.is_open(arm)):
            raise BanditError(f"There is no coin {arm + 1} to toss.")
        self.records.save_entry(round, student, entry.order, [*entry.game.choices, arm])
        entry.game.toss(arm)
        self.changes += 1

    async def results(self, round: Round) -> Results:
        """Worked out once, however many ask."""
        if round.state != "revealed":
            raise BanditError(f"Round {round.number} stays secret until it is revealed.")
        if round not in self._results:
            loop = asyncio.get_running_loop()
            self._results[round] = loop.run_in_executor(None, results_of, round, round.players)
        return await asyncio.shield(self._results[round])

    def _set_code(self, student: Student, code: str) -> None:
        self.records.save_student(student.id, student.name, code)
        student.code = code

    def _set_state(self, round: Round, state: State) -> None:
        self.records.save_round(round, state)
        round.state = state
        if round is not self.round:
            self.rounds.append(round)
        self._note("Round %d is %s", round.number, state)
        for watcher in self.watchers:
            watcher()

    def _dismiss(self, student: Student, reason: str) -> None:
        if visitor := self.present.pop(student, None):
            visitor.dismiss(reason)

    def _note(self, message: str, *values: object) -> None:
        log.info(message, *values)
        self.changes += 1
