"""A ranking as data: rows for a spreadsheet, and JSON."""

from collections.abc import Sequence
from io import StringIO
from typing import Any

from bandit_engine.assignments import Assignment, Ranking, Score, Scores
from bandit_tui.store.spreadsheet import write_csv

COLUMNS = (
    *("submission", "rank", "status", "pseudo_regret", "se"),
    *("best_rank", "worst_rank", "close_to_above", "message"),
)


def _estimate(score: Score) -> dict[str, Any]:
    return {"pseudo_regret": score.mean, "se": score.se and round(score.se, 9)}


def _figures(assignment: Assignment, scores: Scores) -> dict[str, Any]:
    pairs = zip(assignment.problems, scores.problems, strict=True)
    problems = [{"problem": problem.name, **_estimate(score)} for problem, score in pairs]
    return {**_estimate(scores.total), "problems": problems}


def _results(assignment: Assignment, ranking: Ranking) -> list[dict[str, Any]]:
    blank: dict[str, Any] = dict.fromkeys(COLUMNS) | {"message": "", "problems": []}
    results = [
        blank
        | {"submission": each.submission.name, "rank": each.rank, "status": "ok"}
        | {"best_rank": each.best_rank, "worst_rank": each.worst_rank, "close_to_above": each.close}
        | _figures(assignment, each.scores)
        for each in ranking.ranked
    ]
    return results + [
        blank | {"submission": who.name, "status": outcome.status, "message": outcome.message}
        for who, outcome in ranking.failed.items()
    ]


def summary(assignment: Assignment, ranking: Ranking) -> dict[str, Any]:
    baselines = [
        {"algorithm": name, **_figures(assignment, scores)}
        for name, scores in ranking.baselines.items()
    ]
    return {
        "title": assignment.title,
        "runs": assignment.runs,
        "results": _results(assignment, ranking),
        "baselines": baselines,
    }


def gradebook(assignment: Assignment, ranking: Ranking) -> tuple[list[str], list[list[object]]]:
    """A header, and a row for each submission. Baselines are no students, and have none."""
    header = [*COLUMNS, *(f"pseudo_regret: {problem.name}" for problem in assignment.problems)]
    rows = []
    for result in _results(assignment, ranking):
        row = [result[column] for column in COLUMNS]
        row += [problem["pseudo_regret"] for problem in result["problems"]]
        rows.append(row + [None] * (len(header) - len(row)))
    return header, rows


def gradebook_csv(header: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    """Excel reads a file as UTF-8 only after a byte-order mark."""
    write_csv(text := StringIO(), header, rows)
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
