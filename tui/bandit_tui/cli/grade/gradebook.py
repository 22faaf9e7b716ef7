"""Rankings and marks as data: rows for a spreadsheet, and JSON."""

from collections.abc import Sequence
from io import StringIO
from typing import Any

from bandit_engine.assignments import Graded, Mark, ProblemResult, Score, TaskResult, totals
from bandit_tui.store.spreadsheet import write_csv

HeaderAndRows = tuple[list[str], list[list[object]]]

MARK_COLUMNS = ("mark", "mark_low", "mark_high", "unsure")
RANK_COLUMNS = (
    *("rank", "status", "pseudo_regret", "se"),
    *("best_rank", "worst_rank", "close_to_above", "message"),
)


def _estimate(score: Score | None) -> dict[str, Any]:
    if not score:
        return {"pseudo_regret": None, "se": None}
    return {"pseudo_regret": score.mean, "se": score.se and round(score.se, 9)}


def _marked(mark: Mark) -> dict[str, Any]:
    values = (mark.earned, mark.low, mark.high, mark.unsure) if mark.points else [None] * 4
    return dict(zip(MARK_COLUMNS, values, strict=True))


def _problem(problem: ProblemResult) -> dict[str, Any]:
    """Return a problem's figure in the ranking, and its mark, which may rest on more runs."""
    score, levels, basis = problem.score, problem.levels, None
    if score and levels:
        basis = {"runs": len(score.runs), "pseudo_regret": score.mean}
        basis |= {"full": levels.full.mean, "none": levels.none.mean}
    return {
        "problem": problem.name,
        **_estimate(problem.ranked_score),
        "mark": problem.mark.earned if levels else None,
        "marked_on": basis,
    }


def _unranked(name: str, result: TaskResult) -> dict[str, Any]:
    outcome = result.outcome
    return (
        {"submission": name, **_marked(result.mark), **dict.fromkeys(RANK_COLUMNS)}
        | {"status": outcome.status, "message": outcome.message}
        | {"problems": [*map(_problem, result.problems)] if any(outcome.regrets) else []}
    )


def _results(task: Graded) -> list[dict[str, Any]]:
    results = [
        _unranked(each.submission.name, task.results[each.submission])
        | {"rank": each.rank, **_estimate(each.scores.total), "close_to_above": each.close}
        | {"best_rank": each.best_rank, "worst_rank": each.worst_rank}
        for each in task.ranking.ranked
    ]
    return results + [_unranked(who.name, task.results[who]) for who in task.ranking.failed]


def summary(tasks: Sequence[Graded]) -> dict[str, Any]:
    """Return one task's results; or the totals of several, with each one's under `tasks`."""
    if tasks[1:]:
        everyone = totals(tasks)
        return {
            "points": everyone[0].mark.points,
            "results": [{"submission": t.submission.name, **_marked(t.mark)} for t in everyone],
            "tasks": [summary([task]) for task in tasks],
        }
    given, baselines = tasks[0].assignment, []
    for name, scores in tasks[0].ranking.baselines.items():
        pairs = zip(given.problems, scores.problems, strict=True)
        problems = [{"problem": problem.name, **_estimate(score)} for problem, score in pairs]
        baselines.append({"algorithm": name, **_estimate(scores.total), "problems": problems})
    return {
        "title": given.title,
        "runs": given.runs,
        "points": given.points or None,
        "results": _results(tasks[0]),
        "baselines": baselines,
    }


def gradebook(tasks: Sequence[Graded]) -> HeaderAndRows:
    """Return a row for each submission, on one task or in total. Baselines have no row."""
    return _totals_table(tasks) if tasks[1:] else _task_table(tasks[0])


def _totals_table(tasks: Sequence[Graded]) -> HeaderAndRows:
    header = ["submission", *MARK_COLUMNS, *(f"mark: {task.assignment.name}" for task in tasks)]
    return header, [
        [
            total.submission.name,
            *_marked(total.mark).values(),
            *(task.results[total.submission].mark.earned for task in tasks),
        ]
        for total in totals(tasks)
    ]


def _task_table(task: Graded) -> HeaderAndRows:
    problems = task.assignment.problems
    header = ["submission", *(MARK_COLUMNS if task.assignment.points else ()), *RANK_COLUMNS]
    header += [f"pseudo_regret: {problem.name}" for problem in problems]
    header += [f"mark: {problem.name}" for problem in problems if problem.scale]
    rows: list[list[object]] = []
    for result in _results(task):
        for problem in result["problems"]:
            result |= {f"{k}: {problem['problem']}": problem[k] for k in ("pseudo_regret", "mark")}
        rows.append([result.get(column) for column in header])
    return header, rows


def gradebook_csv(header: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    """Return a CSV file. Beyond ASCII it has a byte-order mark, or Excel would garble it."""
    write_csv(text := StringIO(), header, rows)
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
