"""The tables and sentences about one submission, which the terminal and its feedback share."""

from collections.abc import Sequence

from bandit_engine.assignments import Assignment, Graded, Levels, Mark, Score, Scores, TaskResult
from bandit_tui.cli.lab.text import estimates
from bandit_tui.ui.wording import counted

Rows = list[Sequence[str]]  # the first is the header

SCALE = (
    "A pseudo-regret at or under 'full' earns all of a problem's points, and one at or over 'none' "
    "earns nothing. Between them the mark falls in a straight line."
)


def heading(assignment: Assignment) -> str:
    problems = counted(len(assignment.problems), "problem")
    return f"{assignment.title} · {problems} × {counted(assignment.runs, 'run')}"


def column(scores: Sequence[Score | None]) -> list[str]:
    """Write scores with their errors, aligned for one column of a table."""
    known = [(score.mean, score.se) for score in scores if score]
    shown = iter(estimates(known) if known else [])
    return [next(shown) if score else "failed" for score in scores]


def beside_baselines(task: Graded, result: TaskResult, name: str) -> Rows:
    """Return a row for each problem and one for the total, with a column for each player."""
    regrets, baselines = result.outcome.regrets, task.ranking.baselines
    own = [problem.ranked_score for problem in result.problems]
    columns = [column([*own, None if None in own else Scores.of(regrets).total])]
    columns += [column([*each.problems, each.total]) for each in baselines.values()]
    names = [*(problem.name for problem in result.problems), "Total"]
    return [["problem", name, *baselines], *zip(names, *columns, strict=True)]


def verdicts(scores: Scores, task: Graded) -> list[str]:
    words = {-1: "Better than {}.", 1: "Worse than {}.", 0: "Level with {}, within luck."}
    return [
        words[int(scores.total.against(baseline.total.runs))].format(name)
        for name, baseline in task.ranking.baselines.items()
    ]


def level_cells(levels: Levels) -> list[str]:
    """Return the two levels. Where the second isn't above the first, it is pass or fail."""
    full, none = levels.full.mean, levels.none.mean
    return [f"{full:,.2f}", f"{none:,.2f}" if none > full else "pass/fail"]


def marked_problems(result: TaskResult) -> Rows:
    """Return a row for each problem that has points, with all that its mark was worked out from."""
    rows: Rows = [["problem", "runs", "pseudo-regret", "full", "none", "mark", "of"]]
    for each in result.problems:
        if each.levels:
            score = each.score
            played = [f"{len(score.runs):,}", f"{score.mean:,.2f}"] if score else ["", "failed"]
            mark = f"{each.mark.earned:.2f}", f"{each.mark.points:g}"
            rows.append([each.name, *played, *level_cells(each.levels), *mark])
    return rows


def about_extra_runs(task: Graded, result: TaskResult) -> str:
    """Say why a submission's two tables differ, if it was marked on more runs than the others."""
    runs = task.assignment.runs
    if not any(each.score and len(each.score.runs) > runs for each in result.problems):
        return ""
    return (
        "Luck left the mark unsure, so it is from more runs. The comparison with others is from "
        f"the first {counted(runs, 'run')}."
    )


def mark_range(mark: Mark) -> str:
    return f"{mark.low:.2f}–{mark.high:.2f}" if mark.low < mark.high else ""
