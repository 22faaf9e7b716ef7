"""One assignment under way: what is still to be played, and what the outcomes so far earn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib.metadata import version

import numpy as np

from bandit_engine.algorithms.players import Player
from bandit_engine.assignments.assignment import Assignment
from bandit_engine.assignments.marks import Levels, Mark
from bandit_engine.assignments.outcomes import Outcome
from bandit_engine.assignments.ranking import Score, rank
from bandit_engine.assignments.referee import Exam
from bandit_engine.assignments.results import Graded, ProblemResult, TaskResult
from bandit_engine.assignments.scales import Level
from bandit_engine.assignments.submissions import Submission
from bandit_engine.running.experiment import simulate

RULES = 3  # raise it when the same files could score otherwise, so that they are run again


class Task:
    """An assignment being graded. All play `exam`, and those with unsure marks may play more."""

    def __init__(self, assignment: Assignment, exam: Exam, seed: int) -> None:
        self.assignment, self.exam = assignment, exam
        self.outcomes: dict[Submission, Outcome] = {}
        self.further: dict[Submission, Outcome] = {}  # of each one's `further_exam`
        self._conditions = version("bandit-tui"), RULES, assignment.digest, seed, exam.sandbox
        self._baselines: dict[tuple[str, str, int], list[float]] = {}

    def fingerprint(self, exam: Exam, files: Mapping[str, bytes]) -> str:
        """Return a code that changes with anything that could change an outcome."""
        digests = [(name, sha256(data).hexdigest()) for name, data in files.items()]
        played = list(exam.deals), exam.first_run, exam.runs
        return sha256(ascii((self._conditions, played, digests)).encode()).hexdigest()

    def further_exam(self, who: Submission) -> Exam | None:
        """Return an exam of more runs on the problems that leave a mark unsure, or None if sure."""
        runs, more_runs = self.assignment.runs, self.assignment.more_runs
        if more_runs <= runs or not (first := self._result(who)).mark.unsure:
            return None
        names = [each.name for each in first.problems if each.mark.low < each.mark.high]
        deals = {name: self.exam.deals[name] for name in names}
        return replace(self.exam, deals=deals, first_run=runs, runs=more_runs)

    def graded(self, submissions: Sequence[Submission]) -> Graded:
        """Rank on the runs that everyone played, and mark on all that each one played."""
        runs = self.assignment.runs
        baselines = {
            who.label: [self._baseline(who, name, runs) for name in self.exam.deals]
            for who in self.assignment.baselines
        }
        ranking = rank({who: self.outcomes[who] for who in submissions}, baselines)
        results = {who: self._result(who, self.further.get(who)) for who in submissions}
        levels = [self._levels(number, runs) for number in range(len(self.exam.deals))]
        return Graded(self.assignment, ranking, results, levels)

    def _result(self, who: Submission, further: Outcome | None = None) -> TaskResult:
        outcome, problems, later = self.outcomes[who], [], {}
        if further and (exam := self.further_exam(who)):
            later = dict(zip(exam.deals, further.regrets, strict=False))
        for number, problem in enumerate(self.assignment.problems):
            first = outcome.regrets[number] if outcome.regrets else ()
            regrets = [*first, *later.get(problem.name, ())]
            score, ranked = (Score(np.array(runs)) if runs else None for runs in (regrets, first))
            levels = self._levels(number, len(regrets) or self.assignment.runs)
            points = problem.scale.points if problem.scale else 0
            mark = levels.mark(score, points) if levels and score else Mark.nothing(points)
            problems.append(ProblemResult(problem.name, score, ranked, levels, mark))
        return TaskResult(outcome, problems, further.message if further else "")

    def _levels(self, number: int, runs: int) -> Levels | None:
        problem = self.assignment.problems[number]

        def measured(level: Level) -> Score:
            who = level.baseline
            unit = self._baseline(who, problem.name, runs) if who else [1.0] * runs
            return Score(level.number * np.array(unit))

        scale = problem.scale
        return Levels(measured(scale.full), measured(scale.none)) if scale else None

    def _baseline(self, who: Player, problem: str, runs: int) -> list[float]:
        """Return a built-in algorithm's pseudo-regret in each run, on the students' luck."""
        if (key := (who.text, problem, runs)) not in self._baselines:
            deal = self.exam.deals[problem]
            (result,) = simulate(deal.instance, [who], deal.horizon, runs, deal.seed)
            self._baselines[key] = result.finals("pseudo_regret").tolist()
        return self._baselines[key]
