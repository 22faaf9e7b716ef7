"""A text file for each student. It names no other student, and has no mean, arm or seed in it."""

from io import StringIO
from pathlib import Path
from statistics import median

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bandit_engine.assignments import Assignment, Outcome, Ranked, Ranking, write_whole
from bandit_tui.cli.grade.report import by_problem, heading, verdicts
from bandit_tui.cli.lab.text import figure

FAILED = {
    "error": "Your class stopped with an error, so it has no score.",
    "timeout": "Your class ran out of time, so it has no score.",
    "missing": "Your class wasn't found, so it has no score.",
}
MEANING = """\
Pseudo-regret is what your pulls were expected to lose against always pulling the best arm.
Lower is better. Each figure is a mean over the runs, with its standard error if there are several.
Every submission and baseline met the same luck."""


def write_feedback(folder: Path, assignment: Assignment, ranking: Ranking) -> None:
    texts = {each.submission: _scored(each, assignment, ranking) for each in ranking.ranked}
    texts |= {who: _failed(outcome) for who, outcome in ranking.failed.items()}
    folder.mkdir(exist_ok=True)
    for who, text in texts.items():
        page = f"{heading(assignment)}\nSubmission: {who.name}\n\n{text}\n"
        write_whole(folder / f"{who.stem}.txt", page.encode())


def _failed(outcome: Outcome) -> str:
    return f"{FAILED[outcome.status]}\n\n{outcome.feedback}"


def _scored(own: Ranked, assignment: Assignment, ranking: Ranking) -> str:
    table = Table(box=None, pad_edge=False)
    for place, title in enumerate(["pseudo-regret", "you", *ranking.baselines]):
        table.add_column(Text(title), justify="right" if place else "left")
    for row in by_problem(assignment, [own.scores, *ranking.baselines.values()]):
        table.add_row(*map(Text, row))
    Console(file=(drawn := StringIO()), width=1000, color_system=None).print(table)
    lines = verdicts(own.scores, ranking)
    if len(ranking.ranked) > 1:
        middle = figure(median(each.scores.total.mean for each in ranking.ranked))
        lines.append(f"Rank {own.rank} of {len(ranking.ranked)}. The median total is {middle}.")
    if own.best_rank < own.worst_rank:
        lines.append(f"With other luck it could rank from {own.best_rank} to {own.worst_rank}.")
    return "\n\n".join(filter(None, [drawn.getvalue().rstrip(), "\n".join(lines), MEANING]))
