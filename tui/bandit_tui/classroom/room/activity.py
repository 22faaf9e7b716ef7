"""The frame that all activities share: how one is kept, and when it takes a student's screen."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Hashable, Sequence
from contextvars import Context
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.student import Student
from bandit_tui.store.history import History
from bandit_tui.ui.wording import sentence

if TYPE_CHECKING:
    from bandit_tui.classroom.room.room import Room

log = logging.getLogger(__name__)

Result = TypeVar("Result")


class Activity(ABC):
    """One round, question or design round, with its rules and what each student did in it.

    It is stored as a row of `TABLE`, after its number. A student's work is a row of `WORK_TABLE`,
    after that number and their id.
    """

    NOUN: str
    TABLE: str
    WORK_NOUN: str
    WORK_TABLE: str
    LIES_OVER = False  # whether what a student was doing is there again afterwards

    series: "ActivitySeries[Self]"  # this and `number` are set when it is started or loaded
    number: int
    state = "open"  # one that is "ended" has left the students' menu
    announced = 0  # the room's count of changes when it last told every screen

    @abstractmethod
    def to_row(self) -> Sequence[object]:
        """Return its row of `TABLE`, without the number."""

    @classmethod
    @abstractmethod
    def from_row(cls, *row: Any) -> Self:
        """Read what `to_row` gave. If this raises, the row is reported as damaged and left out."""

    @abstractmethod
    def restore_work(self, student: Student, *row: Any) -> None:
        """Read back a row that was given to `save_work`. If this raises, that row is left out."""

    @abstractmethod
    def status(self, student: Student) -> str:
        """Say in a sentence, for the lobby, where it stands."""

    @abstractmethod
    def needs(self, student: Student) -> bool:
        """Return whether the student has something left to do in it."""

    @abstractmethod
    def give_way(self, newcomer: "Activity") -> None:
        """Let another activity have the students' screens, or raise BanditError."""

    def awaits(self, student: Student) -> bool:
        """Return whether a student who connects now is taken straight to its page."""
        return self.needs(student)

    def calls(self, student: Student) -> bool:
        """Return whether its new `stage` takes a student away from what they are doing."""
        return self.state != "ended"

    def add_to(self, history: History, student: Student) -> None:  # noqa: B027 - most add nothing
        """Copy into a student's own history what is no longer a secret."""

    @property
    def holds_hall(self) -> bool:
        """Whether the hall is busy with it now. A console then opens on it."""
        return False

    @property
    def stage(self) -> Hashable:
        """A value that changes whenever students need another page."""
        return self.number, self.state

    @property
    def open(self) -> bool:
        return self.state == "open"

    @property
    def room(self) -> "Room":
        return self.series.room

    def move_to(self, state: str) -> None:
        """Take a new state, log it, save it, and tell every screen."""
        self.state = state
        log.info("%s %d is %s", sentence(self.NOUN), self.number, state)
        self.announce()

    def announce(self) -> None:
        """Save it, and tell every screen."""
        self.save()
        self.announced = self.room.changes
        for watcher in self.room.watchers:
            watcher()

    def save(self) -> None:
        self.room.store.put(self.TABLE, (self.number,), *self.to_row())
        self.room.note_change()

    def save_work(self, student: Student, *row: object) -> None:
        self.room.store.put(self.WORK_TABLE, (self.number, student.id), *row)
        self.room.note_change()

    @cached_property
    def _tasks(self) -> dict[Hashable, asyncio.Task[Any]]:
        return {}

    def shared(
        self, name: Hashable, work: Callable[[], Coroutine[Any, Any, Result]]
    ) -> asyncio.Future[Result]:
        """Do `work` once, however many ask and whoever gives up. If it failed, begin it again."""
        task = self._tasks.get(name)
        if task is None or _failed(task):
            # Without the asker's context, which would keep its app alive.
            task = self._tasks[name] = asyncio.create_task(work(), context=Context())
        return asyncio.shield(task)

    def known(self, name: Hashable) -> Any:
        """Return what the `shared` work of this name gave, or None if it hasn't got that far."""
        task = self._tasks.get(name)
        return task.result() if task and task.done() and not _failed(task) else None


def _failed(task: asyncio.Task[Any]) -> bool:
    return task.done() and (task.cancelled() or task.exception() is not None)


Held = TypeVar("Held", bound=Activity)


class ActivitySeries(Generic[Held]):
    """Every activity of one kind that a class has held, in order."""

    def __init__(self, room: "Room", kind: type[Held]) -> None:
        self.room, self.kind = room, kind
        self.all: list[Held] = []
        self.next_number = 1  # past every number in use, damaged rows too
        self._load()
        room.series[kind] = self

    @property
    def latest(self) -> Held | None:
        return self.all[-1] if self.all else None

    def start(self, activity: Held) -> Held:
        """Give a new activity its number, and put it on every student's screen."""
        self.room.make_way(activity)
        self._add(activity, self.next_number)
        self.next_number += 1
        activity.move_to("open")
        return activity

    def beside(self, activity: Held, by: int) -> Held:
        """Return the activity before this one (`by` is -1), or the one after it (1)."""
        place = self.all.index(activity) + by
        if not 0 <= place < len(self.all):
            raise BanditError(f"This is the {'first' if by < 0 else 'latest'} {activity.NOUN}.")
        return self.all[place]

    def _add(self, activity: Held, number: int) -> None:
        activity.series, activity.number = self, number
        self.all.append(activity)

    def _load(self) -> None:
        store, kind = self.room.store, self.kind
        students = {student.id: student for student in self.room.roster.everyone}
        # `export` may read while a server writes. In this order, no work lacks its activity.
        work = store.database.read(f"SELECT * FROM {kind.WORK_TABLE}")
        for number, *row in store.database.read(f"SELECT * FROM {kind.TABLE} ORDER BY number"):
            self.next_number = number + 1
            with store.unless_damaged(f"{sentence(kind.NOUN)} {number}"):
                self._add(kind.from_row(*row), number)
        found = {activity.number: activity for activity in self.all}
        for number, id, *row in work:
            if number in found and (student := students.get(id)):
                what = f"The {kind.WORK_NOUN} of {student.name} in {kind.NOUN} {number}"
                with store.unless_damaged(what):
                    found[number].restore_work(student, *row)
