"""What a grading found: each task's ranking and marks, and each student's total over the tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from bandit_engine.assignments.assignment import Assignment
from bandit_engine.assignments.marks import Levels, Mark
from bandit_engine.assignments.outcomes import Outcome
from bandit_engine.assignments.ranking import Ranking, Score
from bandit_engine.assignments.submissions import Submission


@dataclass(frozen=True)
class ProblemResult:
    """How one submission did on one problem, over all the runs that it was given."""

    name: str
    score: Score | None  # None if it failed there
    ranked_score: Score | None  # the same, on only the runs that everyone played
    levels: Levels | None  # on those same runs, if the problem has points
    mark: Mark


@dataclass(frozen=True)
class TaskResult:
    """How one submission did on one task."""

    outcome: Outcome
    problems: Sequence[ProblemResult]
    later_failure: str  # any failure in its extra runs, which costs nothing since most get none

    @cached_property
    def mark(self) -> Mark:
        return Mark.total(problem.mark for problem in self.problems)

    @property
    def comment(self) -> str:
        """Return the marks and any failure on one line, in words that its student may see."""
        marks = [f"{each.name}: {each.mark}" for each in self.problems if each.mark.points]
        said = ["; ".join(marks) + "."] if marks and self.outcome.regrets else []
        for line in filter(None, self.outcome.feedback.splitlines()):
            said.append(line if line.endswith((".", ":", "!", "?")) else f"{line}.")
        return " ".join(said)


@dataclass(frozen=True)
class Graded:
    """One task, graded."""

    assignment: Assignment
    ranking: Ranking
    results: Mapping[Submission, TaskResult]
    levels: Sequence[Levels | None]  # of each problem, on the runs that everyone played


@dataclass(frozen=True)
class Total:
    """A student's mark over all the tasks."""

    submission: Submission
    mark: Mark
    comment: str  # for the student


def totals(tasks: Sequence[Graded]) -> list[Total]:
    """Return a total for each submission, in the order in which they were found."""

    def comment(task: Graded, who: Submission) -> str:
        result = task.results[who]
        lead = f"{task.assignment.title}, {result.mark}. " if tasks[1:] else ""
        return lead + result.comment

    return [
        Total(
            who,
            Mark.total(task.results[who].mark for task in tasks),
            " ".join(comment(task, who) for task in tasks),
        )
        for who in tasks[0].results
    ]
