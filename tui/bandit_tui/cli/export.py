"""`bandit-tui export`."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from bandit_engine.core import BanditError, unknown
from bandit_tui.cli.options import FormatFlag
from bandit_tui.cli.output import print_file, print_long_table, print_records
from bandit_tui.cli.serve import ClassFlag
from bandit_tui.cli.streams import note
from bandit_tui.store import data_folder

if TYPE_CHECKING:
    from bandit_tui.classroom.activities.table import Classroom


def export(
    table: Annotated[
        Literal["summary", "tosses", "lessons", "answers", "designs", "codes"],
        Parameter(
            help="A row for each student and round, toss, step of a lesson, answer in the "
            "hall, formula handed in, or personal code."
        ),
    ] = "summary",
    /,
    *,
    name: ClassFlag = "default",
    roster: Annotated[
        Path | None,
        Parameter(help="Print this sheet instead, with each student's steps and rounds added."),
    ] = None,
    format: FormatFlag = "csv",
) -> None:
    """Print the results, or the personal codes, of a class that you have served.

    bandit-tui export tosses > tosses.csv
    """
    if roster:
        if (table, format) != ("summary", "csv"):
            raise BanditError("--roster prints that sheet as CSV. Give no table and no --format.")
        _print_sheet(roster, name)
        return
    header, rows = read_class(name).export(table)
    if format == "table":
        _print_table(header, list(rows))
    else:
        print_records(format, table, header, rows)


def _print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print words aligned left, and numbers right."""
    words = {place for row in rows for place, cell in enumerate(row) if isinstance(cell, str)}
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    print_long_table(header, cells, left=[*words])


def _print_sheet(roster: Path, name: str) -> None:
    from bandit_engine.environments import user_path
    from bandit_tui.cli.marksheet.class_work import add_class_work
    from bandit_tui.cli.marksheet.sheet import GradeSheet

    sheet = GradeSheet(user_path(roster))
    add_class_work(sheet, read_class(name))
    print_file(sheet.encoded())


def read_class(name: str) -> "Classroom":
    """Return a class that has been served, and note any damage to it."""
    from bandit_tui.classroom.activities.table import Classroom
    from bandit_tui.classroom.room.store import FILE, ClassStore, class_folder, classes_folder

    served = sorted(path.parent.name for path in classes_folder().glob(f"*/{FILE}"))
    if not served:
        raise BanditError(
            f"No class has been served from {data_folder()}. Start one with bandit-tui serve, or "
            "set BANDIT_TUI_HOME to the folder that your server uses."
        )
    if name not in served:
        raise unknown("class", name, served)
    with closing(ClassStore(class_folder(name))) as store:
        room = Classroom(store)
    for sentence in store.damage:
        note(sentence)
    return room
