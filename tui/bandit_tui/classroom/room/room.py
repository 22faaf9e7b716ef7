"""What every activity of a class shares: its students, its database, and the screens to tell."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bandit_tui.classroom.room.activity import Activity, ActivitySeries
from bandit_tui.classroom.room.export import CODES, ExportTables, code_rows, lesson_rows, read_table
from bandit_tui.classroom.room.homework import Homework
from bandit_tui.classroom.room.roster import Roster
from bandit_tui.classroom.room.store import ClassStore

log = logging.getLogger(__name__)


class Room:
    def __init__(self, store: ClassStore, join_code: str | None = None) -> None:
        """Load the class in `store`. It keeps its join code unless given another."""
        self.store, students = store, store.load_students()
        self.roster, self.homework = Roster(store, students, join_code), Homework(store, students)
        self.tables: ExportTables = {
            "lessons": partial(lesson_rows, self.roster, self.homework),
            CODES: partial(code_rows, self.roster),
        }
        self.watchers: set[Callable[[], object]] = set()  # students' apps, to tell of activities
        self.series: dict[type[Activity], ActivitySeries[Any]] = {}
        self.trouble: str | None = None  # why something isn't being saved
        self._changes = 0

    @property
    def changes(self) -> int:
        """A count that moves whenever a console should redraw."""
        return self._changes + self.roster.changes + self.homework.changes

    def note_change(self) -> None:
        """Have the consoles redraw."""
        self._changes += 1

    @property
    def latest(self) -> list[Activity]:
        """The latest activity of each kind that has been held."""
        return [series.all[-1] for series in self.series.values() if series.all]

    @property
    def current(self) -> list[Activity]:
        """The activities that are on the students' menu."""
        return [activity for activity in self.latest if activity.state != "ended"]

    def make_way(self, newcomer: Activity) -> None:
        """Free the students' screens for an activity, or raise BanditError if another must stay."""
        for activity in self.current:
            if activity is not newcomer:
                activity.give_way(newcomer)

    def report(self, trouble: str | None) -> None:
        """Tell the teacher when saving begins to fail, and when it works again."""
        if trouble != self.trouble:
            log.warning(f"Saving has failed. {trouble}" if trouble else "Saving works again")
            self.trouble = trouble
            self.note_change()

    def export(self, table: str) -> tuple[list[str], Iterator[list[Any]]]:
        """Return the header and the rows of one of the `tables`."""
        return read_table(self.tables, table, self.roster)
