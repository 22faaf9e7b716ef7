"""Submissions in order of pseudo-regret, and which of the gaps between them mean anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from bandit_engine.analysis.margins import real_signs
from bandit_engine.assignments.outcomes import Outcome
from bandit_engine.assignments.submissions import Submission
from bandit_engine.running.results import Floats


@dataclass(frozen=True)
class Score:
    """Pseudo-regret in each run: on one problem, or summed over them all."""

    runs: Floats

    @cached_property
    def mean(self) -> float:
        return round(float(self.runs.mean()), 9)  # so that the order of a sum breaks no tie

    @cached_property
    def se(self) -> float | None:
        count = len(self.runs)
        return float(self.runs.std(ddof=1)) / sqrt(count) if count > 1 else None

    def against(self, others: Floats) -> Floats:
        """Return, for each row of runs, 1 if this is really worse, −1 if better, or else 0."""
        return real_signs(self.runs - others)


@dataclass(frozen=True)
class Scores:
    total: Score
    problems: Sequence[Score]

    @classmethod
    def of(cls, regrets: Sequence[Sequence[float]]) -> "Scores":
        table = np.array(regrets, dtype=float)
        return cls(Score(table.sum(axis=0)), [Score(row) for row in table])


@dataclass(frozen=True)
class Ranked:
    submission: Submission
    outcome: Outcome
    scores: Scores
    rank: int  # equal scores share one
    best_rank: int  # behind only those that are really better
    worst_rank: int  # ahead of only those that are really worse
    close: bool  # whether the gap to the submission above could be luck


@dataclass(frozen=True)
class Ranking:
    ranked: Sequence[Ranked]
    failed: Mapping[Submission, Outcome]
    baselines: Mapping[str, Scores]


def rank(
    outcomes: Mapping[Submission, Outcome], baselines: Mapping[str, Sequence[Sequence[float]]]
) -> Ranking:
    scores = {who: Scores.of(each.regrets) for who, each in outcomes.items() if each.status == "ok"}
    order = sorted(scores, key=lambda who: scores[who].total.mean)
    means = [scores[who].total.mean for who in order]
    totals = np.array([scores[who].total.runs for who in order])
    ranked = []
    for place, who in enumerate(order):
        signs = scores[who].total.against(totals)
        best, worst = 1 + int((signs > 0).sum()), len(order) - int((signs < 0).sum())
        position, close = means.index(means[place]) + 1, place > 0 and not signs[place - 1]
        ranked.append(Ranked(who, outcomes[who], scores[who], position, best, worst, close))
    failed = {who: outcome for who, outcome in outcomes.items() if who not in scores}
    return Ranking(ranked, failed, {name: Scores.of(each) for name, each in baselines.items()})
