"""A ranking in the terminal."""

from collections.abc import Sequence

from bandit_engine.assignments import Assignment, Outcome, Ranking, Score, Scores
from bandit_engine.core import escaped
from bandit_tui.cli.lab.text import estimates, say
from bandit_tui.cli.output import print_table
from bandit_tui.ui.wording import counted

PRINTED_LINES = 20


def heading(assignment: Assignment) -> str:
    problems = counted(len(assignment.problems), "problem")
    return f"{assignment.title} · {problems} × {counted(assignment.runs, 'run')}"


def column(scores: Sequence[Score]) -> list[str]:
    return estimates([(score.mean, score.se) for score in scores])


def by_problem(assignment: Assignment, entrants: Sequence[Scores]) -> list[tuple[str, ...]]:
    """A row for each problem and one for the total, with a column for each entrant."""
    names = [*(problem.name for problem in assignment.problems), "Total"]
    return list(
        zip(names, *(column([*each.problems, each.total]) for each in entrants), strict=True)
    )


def verdicts(scores: Scores, ranking: Ranking) -> list[str]:
    words = {-1: "Better than {}.", 1: "Worse than {}.", 0: "Level with {}, within luck."}
    return [
        words[int(scores.total.against(baseline.total.runs))].format(name)
        for name, baseline in ranking.baselines.items()
    ]


def print_ranking(assignment: Assignment, ranking: Ranking) -> None:
    say(heading(assignment), "bold")
    outcomes = [*(each.outcome for each in ranking.ranked), *ranking.failed.values()]
    if ranking.ranked:
        errors = " Mean ± standard error." if assignment.runs > 1 else ""
        say(f"Pseudo-regret: lower is better.{errors}")
        print()
        (_print_class if outcomes[1:] else _print_one)(assignment, ranking)
    for who, outcome in ranking.failed.items():
        print()
        say(f"{who.name}: {outcome.status}", "bold")
        say(outcome.message)
    if not outcomes[1:]:
        _print_output(outcomes[0])


def _print_class(assignment: Assignment, ranking: Ranking) -> None:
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
    totals, ranks, names, ranges = zip(*rows, strict=True)
    header = ["rank", "submission", "total", "could rank"]
    print_table(header, zip(ranks, names, column(totals), ranges, strict=True), left=(1,))
    if any(each.close for each in ranking.ranked):
        print()
        say("~ The gap to the submission above could be luck (a paired t-test at 5%).")


def _print_one(assignment: Assignment, ranking: Ranking) -> None:
    (only,) = ranking.ranked
    rows = by_problem(assignment, [only.scores, *ranking.baselines.values()])
    print_table(["problem", only.submission.name, *ranking.baselines], rows)
    if ranking.baselines:
        print()
        say(" ".join(verdicts(only.scores, ranking)))


def _print_output(outcome: Outcome) -> None:
    if outcome.printed:
        print()
        say("The start of what it printed:", "bold")
        for line in outcome.printed.splitlines()[:PRINTED_LINES]:
            print(escaped(line.expandtabs()[:200]))
