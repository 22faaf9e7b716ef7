"""`bandit-tui grade`: run each submission on an assignment's problems, and mark them."""

import re
from collections.abc import Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from bandit_engine.assignments import (
    Graded,
    Grader,
    Submission,
    can_be_guessed,
    read_assignment,
    totals,
)
from bandit_engine.core import BanditError, escaped, write_whole
from bandit_engine.environments import user_path
from bandit_tui.cli.grade.feedback import write_feedback
from bandit_tui.cli.grade.figure import ranking_png
from bandit_tui.cli.grade.gradebook import gradebook, gradebook_csv, summary
from bandit_tui.cli.grade.report import print_report
from bandit_tui.cli.lab.running import OUTPUT, RUNS, SchedulerFlag, WorkersFlag
from bandit_tui.cli.lab.text import AsciiFlag, choose_alphabet
from bandit_tui.cli.marksheet.marks import MarkSheet
from bandit_tui.cli.marksheet.sheet import GradeSheet
from bandit_tui.cli.options import FormatFlag
from bandit_tui.cli.output import console, note_all, print_csv, print_json
from bandit_tui.cli.streams import note


def grade(
    *paths: Annotated[Path, Parameter(name="TASK.toml... SUBMISSIONS", required=True)],
    seed: Annotated[int | None, Parameter(group=RUNS)] = None,
    no_sandbox: Annotated[bool, Parameter(group=RUNS, show_default=False)] = False,
    workers: WorkersFlag = None,
    scheduler: SchedulerFlag = None,
    roster: Annotated[Path | None, Parameter(group=OUTPUT)] = None,
    column: Annotated[str | None, Parameter(group=OUTPUT)] = None,
    name: Annotated[str | None, Parameter(name="--class", group=OUTPUT)] = None,
    out: Annotated[Path | None, Parameter(group=OUTPUT)] = None,
    format: Annotated[FormatFlag, Parameter(group=OUTPUT)] = "table",
    ascii: AsciiFlag = False,
) -> None:
    """Mark and rank students' classes on an assignment's problems.

    Run it again to carry on after Ctrl+C, or to grade only what has changed.

    Examples:
      bandit-tui grade hidden.toml submissions
      bandit-tui grade hidden.toml download.zip --roster sheet.csv
      bandit-tui grade task1.toml task2.toml submissions
      bandit-tui grade public.toml my-folder --no-sandbox

    Parameters
    ----------
    paths
        The assignment's file, or one for each task. Then the zip from Moodle or Canvas, a folder
        with a subfolder for each student, or one student's own.
    seed
        The luck of an earlier grading. Unless given, a secret one is drawn and recorded.
    no_sandbox
        Let submissions reach your files and the network. Only for code that you trust.
    roster
        Moodle's worksheet, Canvas's gradebook or a class list, to save filled in as marks.csv.
    column
        The heading of the sheet's column for the marks, if it is not the assignment's title.
    name
        A class that you have served, whose steps done and rounds played go on the sheet too.
    out
        The folder for the gradebook, feedback and plot: ASSIGNMENT-FOLDER-grades.
    """
    *files, folder = map(user_path, paths)
    if not files or folder.suffix == ".toml":
        raise BanditError("Give an assignment, and then the submissions: grade task.toml FOLDER.")
    if folder.suffix == ".py" and folder.is_file():
        raise BanditError(f"Give the folder that holds {folder.name}, and not the file.")
    assignments = [read_assignment(file) for file in files]
    if (column or name) and not roster:
        raise BanditError("--column and --class are for a sheet. Give the sheet as --roster.")
    sheet = GradeSheet(user_path(roster)) if roster else None
    named = "-".join([*(file.stem for file in files), _name_of(folder)])
    out = user_path(out or f"{named}-grades")
    grader = Grader(assignments, folder, out, seed, sandbox=not no_sandbox)
    marks = MarkSheet(sheet, assignments, grader.submissions, column) if sheet else None
    if sheet and name:
        from bandit_tui.cli.export import read_class
        from bandit_tui.cli.marksheet.class_work import add_class_work

        add_class_work(sheet, read_class(name))
    if can_be_guessed(grader.records.seed):
        note("This folder's seed could be guessed. For a secret one, give a new folder as --out.")
    _run(grader, workers, scheduler)
    tasks = grader.graded()
    saved = _save(out, tasks)
    if marks:
        marks.fill(totals(tasks))
        write_whole(out / "marks.csv", marks.sheet.encoded())
        saved.insert(0, "marks.csv")
    if format == "json":
        print_json(summary(tasks))
    elif format == "csv":
        print_csv(*gradebook(tasks))
    else:
        choose_alphabet(ascii)
        print_report(tasks)
    _note_exceptions(grader)
    if marks:
        marks.report(_missing(tasks))
    elif (out / "marks.csv").exists():
        note("marks.csv is from an earlier grading. Give --roster to bring it up to date.")
    note(escaped(f"Saved in {out}: {', '.join(saved)}. The seed is in its secret/ folder."))


def _name_of(download: Path) -> str:
    """Return one name for a zip, a browser's second copy and its folder, so they share a seed."""
    if download.is_file():
        return re.sub(r" ?\(\d+\)$", "", download.stem)
    return download.resolve().name


def _save(out: Path, tasks: Sequence[Graded]) -> list[str]:
    """Write the gradebooks, the feedback and the plots, and return their names."""
    write_whole(out / "gradebook.csv", gradebook_csv(*gradebook(tasks)))
    write_feedback(out / "feedback", tasks)
    saved = ["gradebook.csv", "feedback/"]
    if not (can_plot := find_spec("matplotlib")):
        note("For a plot too: pip install matplotlib.")
    for task in tasks:
        suffix = f"-{task.assignment.name}" if tasks[1:] else ""
        sheet, plot = out / f"gradebook{suffix}.csv", out / f"ranking{suffix}.png"
        if suffix:
            write_whole(sheet, gradebook_csv(*gradebook([task])))
            saved.append(sheet.name)
        plot.unlink(missing_ok=True)
        if can_plot and task.ranking.ranked:
            write_whole(plot, ranking_png(task.assignment, task.ranking))
            saved.append(plot.name)
    return saved


def _note_exceptions(grader: Grader) -> None:
    remarks = [f"{who.name}: {remark}" for (who, _), remark in grader.remarks.items()]
    note_all("Check what was graded", remarks)
    note_all("In nobody's folder, and not graded", grader.strays)
    note_all("Late, and marked like the others", [s.name for s in grader.submissions if s.late])


def _missing(tasks: Sequence[Graded]) -> list[tuple[Submission, str]]:
    """Return each submission that lacks a task's file, with the reason."""
    outcomes = ((who, each.outcome) for task in tasks for who, each in task.results.items())
    return [(who, outcome.message) for who, outcome in outcomes if outcome.status == "missing"]


def _run(grader: Grader, workers: int | None, scheduler: str | None) -> None:
    errors = console(stderr=True)
    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    quiet = not errors.is_terminal or errors.is_dumb_terminal
    bar = Progress(*columns, console=errors, transient=True, redirect_stdout=False, disable=quiet)
    task = bar.add_task("", total=grader.total)
    try:
        with bar, closing(grader.stream(workers, scheduler)) as finished:
            for _ in finished:
                bar.update(task, completed=grader.finished, total=grader.total)
    except KeyboardInterrupt:
        note(f"{grader.finished:,} of {grader.total:,} are graded. Run this again to carry on.")
        raise
    if grader.recalled:
        note(f"Unchanged, and not run again: {grader.recalled:,} of {grader.total:,}.")
