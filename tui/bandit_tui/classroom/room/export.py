"""Exporting a class as tables. Those of the activities are in their own folders."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.homework import Homework, steps_done
from bandit_tui.classroom.room.roster import Roster
from bandit_tui.classroom.room.student import Student
from bandit_tui.store.spreadsheet import write_csv

CODES = "codes"

# The first row is the header. In the others, the column "student" holds a `Student`, or None.
ExportRows = Iterator[Sequence[Any]]
ExportTables = dict[str, Callable[[], ExportRows]]


def read_table(
    tables: ExportTables, name: str, roster: Roster
) -> tuple[list[str], Iterator[list[Any]]]:
    """Return a table's header and rows. A class list adds who has left, and then any ids."""
    added: dict[str, Callable[[Student], object]] = {}
    if roster.listed and name != CODES:
        added["left"] = lambda student: int(roster.keeps_out(student))
    if any(listing.id for listing in roster.listings.values()):
        added["id"] = lambda student: roster.id_of(student) or None
    header = next(rows := tables[name]())
    at = header.index("student")

    def named(row: Sequence[Any]) -> list[Any]:
        who = row[at]
        extras = (who and cell(who) for cell in added.values())
        return [*row[:at], who and who.name, *row[at + 1 :], *extras]

    return [*header, *added], map(named, rows)


columns = str.split


def one_or_zero(fact: bool | None) -> int | None:
    return None if fact is None else int(fact)


def rounded(number: float) -> float:
    """Round a number for a spreadsheet, where a whole one should have no point."""
    return int(number) if number == int(number) else round(number, 6)


def lesson_rows(roster: Roster, homework: Homework) -> ExportRows:
    """Yield a row for each step begun, and one for each student who has begun none."""
    yield columns(
        "student lesson steps_done step first_prediction correct predicted_at done done_at"
    )
    for student in roster.students:
        lessons = sorted(homework.of(student).items())
        if not lessons:
            yield [student, None, 0, *[None] * 6]
        for lesson, steps in lessons:
            for step, work in sorted(steps.items()):
                place = student, lesson, steps_done(steps), step + 1
                first = work.prediction, one_or_zero(work.correct), work.predicted_at
                yield [*place, *first, int(work.done), work.done_at]


def code_rows(roster: Roster) -> ExportRows:
    yield columns("student code")
    yield from ((each, each.code) for each in roster.students if not roster.keeps_out(each))


def write_tables(tables: ExportTables, roster: Roster, folder: Path) -> list[str]:
    """Save each table but the codes, since results get passed around. Return the files' names.

    The files are replaced only once all the new ones are on disk. They have a byte-order mark,
    without which Excel garbles names in other scripts.
    """
    files = {f"{table}.csv": table for table in sorted(tables) if table != CODES}
    try:
        with TemporaryDirectory(dir=folder) as drafts:
            for name, table in files.items():
                with Path(drafts, name).open("w", encoding="utf-8-sig", newline="") as file:
                    write_csv(file, *read_table(tables, table, roster))
                    file.flush()
                    os.fsync(file.fileno())
            for name in files:
                Path(drafts, name).replace(folder / name)
    except OSError as error:
        raise BanditError(f"Can't export to {folder}: {error.strerror}.") from None
    return list(files)
