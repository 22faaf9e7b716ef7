"""A text file for each student. It names no other student, and has no mean, arm or seed in it."""

from collections.abc import Iterator, Sequence
from io import StringIO
from pathlib import Path
from statistics import median
from textwrap import fill

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bandit_engine.assignments import Graded, Ranked, TaskResult, Total, totals
from bandit_engine.core import write_whole
from bandit_tui.cli.grade.tables import (
    SCALE,
    Rows,
    about_extra_runs,
    beside_baselines,
    heading,
    marked_problems,
    verdicts,
)
from bandit_tui.cli.lab.text import significant

OPENING = "Submission: "
FAILED = {
    "error": "Your class stopped with an error",
    "timeout": "Your class ran out of time",
    "missing": "Your class wasn't found",
}
MEANING = """\
Pseudo-regret is what your pulls were expected to lose against always pulling the best arm.
Lower is better. Each figure is a mean over the runs, with its standard error if there are several.
Every submission and baseline met the same luck."""


def write_feedback(folder: Path, tasks: Sequence[Graded]) -> None:
    """Write a page for each submission, and delete the pages of those that have gone."""
    folder.mkdir(exist_ok=True)
    pages = {f"{total.submission.stem}.txt": total for total in totals(tasks)}
    for path in folder.glob("*.txt"):
        if path.name not in pages and _is_feedback(path):
            path.unlink()
    for name, total in pages.items():
        page = "\n\n".join(filter(None, _paragraphs(total, tasks)))
        write_whole(folder / name, f"{page}\n".encode())


def _is_feedback(path: Path) -> bool:
    """Say whether a grading wrote this file, and not the teacher."""
    return path.is_file() and path.read_bytes().startswith(OPENING.encode())


def _paragraphs(total: Total, tasks: Sequence[Graded]) -> Iterator[str]:
    who = total.submission
    yield f"{OPENING}{who.name}" + (f"\nMark: {total.mark}" if total.mark.points else "")
    for task in tasks:
        result = task.results[who]
        yield heading(task.assignment) + (f"\nMark: {result.mark}" if tasks[1:] else "")
        yield from _on_task(task, result)
        yield from (_standing(each, task) for each in task.ranking.ranked if each.submission == who)
    if any(any(task.results[who].outcome.regrets) for task in tasks):
        yield MEANING
        yield fill(SCALE, 100) if total.mark.points else ""


def _on_task(task: Graded, result: TaskResult) -> Iterator[str]:
    outcome = result.outcome
    if outcome.status != "ok":
        where = " where it failed" if any(outcome.regrets) else ""
        yield f"{FAILED[outcome.status]}, so it has no score{where}."
        yield outcome.feedback
    if any(outcome.regrets):
        yield _drawn(marked_problems(result)) if result.mark.points else ""
        yield fill(about_extra_runs(task, result), 100)
        yield _drawn(beside_baselines(task, result, "you"))


def _drawn(rows: Rows) -> str:
    table = Table(box=None, pad_edge=False)
    for place, title in enumerate(rows[0]):
        table.add_column(Text(title), justify="right" if place else "left")
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    Console(file=(drawn := StringIO()), width=1000, color_system=None).print(table)
    return drawn.getvalue().rstrip()


def _standing(own: Ranked, task: Graded) -> str:
    lines, ranked = verdicts(own.scores, task), task.ranking.ranked
    if len(ranked) > 1:
        middle = significant(median(each.scores.total.mean for each in ranked))
        lines.append(f"Rank {own.rank} of {len(ranked)}. The median total is {middle}.")
    if own.best_rank < own.worst_rank:
        lines.append(f"With other luck it could rank from {own.best_rank} to {own.worst_rank}.")
    return "\n".join(lines)
