"""Rankings and marks in the terminal."""

from collections.abc import Sequence

from bandit_engine.assignments import MAX_RUNS, Graded, Mark, Outcome, totals
from bandit_engine.core import escaped
from bandit_tui.cli.grade.tables import (
    SCALE,
    Rows,
    about_extra_runs,
    beside_baselines,
    column,
    heading,
    level_cells,
    mark_range,
    marked_problems,
    verdicts,
)
from bandit_tui.cli.lab.text import say
from bandit_tui.cli.output import print_table
from bandit_tui.ui.wording import counted

PRINTED_LINES = 20


def print_report(tasks: Sequence[Graded]) -> None:
    for number, task in enumerate(tasks):
        if number:
            print()
        say(heading(task.assignment), "bold")
        (_print_class if len(task.results) > 1 else _print_one)(task)
    if tasks[1:]:
        _print_totals(tasks)


def _print_rows(rows: Rows, left: Sequence[int] = (0,)) -> None:
    print()
    print_table(rows[0], rows[1:], left)


def _print_paragraph(text: str, style: str = "") -> None:
    print()
    say(text, style)


def _print_unit(task: Graded) -> None:
    errors = " Mean ± standard error." if task.assignment.runs > 1 else ""
    say(f"Pseudo-regret: lower is better.{errors}")


def _print_failures(task: Graded) -> None:
    for who, outcome in task.ranking.failed.items():
        _print_paragraph(f"{who.name}: {outcome.status}", "bold")
        for line in outcome.message.splitlines():
            say(line)


def _print_class(task: Graded) -> None:
    if task.ranking.ranked:
        _print_unit(task)
        _print_ranking(task)
    _print_failures(task)
    if task.assignment.points:
        _print_marks(task)


def _print_ranking(task: Graded) -> None:
    ranking = task.ranking
    rows = [
        (
            each.scores.total,
            f"{'~ ' if each.close else ''}{each.rank}",
            each.submission.name,
            "–".join(map(str, dict.fromkeys([each.best_rank, each.worst_rank]))),
        )
        for each in ranking.ranked
    ]
    rows += [(each.total, "", f"({name})", "baseline") for name, each in ranking.baselines.items()]
    rows.sort(key=lambda row: row[0].mean)
    scores, ranks, names, ranges = zip(*rows, strict=True)
    header = ["rank", "submission", "total", "could rank"]
    _print_rows([header, *zip(ranks, names, column(scores), ranges, strict=True)], left=(1,))
    if any(each.close for each in ranking.ranked):
        _print_paragraph("~ The gap to the submission above could be luck (a paired t-test at 5%).")


def _print_marks(task: Graded) -> None:
    given = task.assignment
    _print_paragraph(f"Marks, out of {given.points:g}", "bold")
    scales: Rows = [["problem", "points", "full", "none"]]
    crossed = []
    for problem, levels in zip(given.problems, task.levels, strict=True):
        if (scale := problem.scale) and levels:
            scales.append([problem.name, f"{scale.points:g}", *level_cells(levels)])
            if scale.none != scale.full and levels.none.mean <= levels.full.mean:
                crossed.append(
                    f"{problem.name} is pass or fail, since its 'none' came to "
                    f"{levels.none.mean:,.2f}, which isn't above 'full'. For part marks, raise it."
                )
    _print_rows(scales)
    for sentence in crossed:
        _print_paragraph(sentence)
    rows: Rows = [["submission", "mark", "could be", "runs", ""]]
    for who, result in sorted(task.results.items(), key=lambda pair: -pair[1].mark.earned):
        runs = max((len(each.score.runs) for each in result.problems if each.score), default=0)
        status = result.outcome.status
        aside = ["unsure"] * result.mark.unsure + [status] * (status != "ok")
        rows.append([who.name, *_mark_cells(result.mark), f"{runs or ''}", ", ".join(aside)])
    _print_rows(rows, left=(0, 4))
    _print_unsure(task)


def _print_unsure(task: Graded) -> None:
    given = task.assignment
    for who, result in task.results.items():
        if result.later_failure:
            _print_paragraph(f"{who.name} failed in its extra runs, which costs it nothing.")
            say(result.later_failure)
    if unsure := sum(result.mark.unsure for result in task.results.values()):
        marks, runs = counted(unsure, "mark"), max(given.runs, given.more_runs)
        _print_paragraph(f"Unsure: luck could move {marks} by more than a tenth of the points.")
        if runs < MAX_RUNS:
            has_line = given.more_runs > given.runs
            edit = "change this line in" if has_line else "put this at the top of"
            say(f"For more runs of those alone, {edit} {escaped(given.path.name)}:")
            say(f"more_runs = {min(max(4 * runs, 20), MAX_RUNS)}", "bold")


def _mark_cells(mark: Mark) -> list[str]:
    return [f"{mark.earned:.2f}", mark_range(mark)]


def _print_one(task: Graded) -> None:
    ((who, result),) = task.results.items()
    if any(result.outcome.regrets):
        _print_unit(task)
        _print_rows(beside_baselines(task, result, who.name))
    if task.ranking.ranked and task.ranking.baselines:
        _print_paragraph(" ".join(verdicts(task.ranking.ranked[0].scores, task)))
    if (mark := result.mark).points:
        if any(result.outcome.regrets):
            _print_rows(marked_problems(result))
            _print_paragraph(f"{SCALE} {about_extra_runs(task, result)}".strip())
        luck = f" With other luck it could be {mark_range(mark)}." if mark_range(mark) else ""
        _print_paragraph(f"Mark: {mark}.{luck}", "bold")
    _print_failures(task)
    _print_output(result.outcome)


def _print_output(outcome: Outcome) -> None:
    if outcome.printed:
        _print_paragraph("The start of what it printed:", "bold")
        for line in outcome.printed.splitlines()[:PRINTED_LINES]:
            print(escaped(line.expandtabs()[:200]))


def _print_totals(tasks: Sequence[Graded]) -> None:
    everyone = sorted(totals(tasks), key=lambda total: -total.mark.earned)
    _print_paragraph(f"Totals, out of {everyone[0].mark.points:g}", "bold")
    names = [escaped(task.assignment.name) for task in tasks]
    rows: Rows = [["submission", *names, "mark", "could be"]]
    for total in everyone:
        parts = (f"{task.results[total.submission].mark.earned:.2f}" for task in tasks)
        rows.append([total.submission.name, *parts, *_mark_cells(total.mark)])
    _print_rows(rows)
