"""Marks: what a pseudo-regret earns on a problem's scale, and how far luck could move it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bandit_engine.analysis.margins import luck_in
from bandit_engine.assignments.ranking import Score
from bandit_engine.running.results import Floats

UNSURE_SHARE = 0.1  # of the points: a mark that luck could move further is unsure


@dataclass(frozen=True)
class Mark:
    """Points earned out of `points`, to two decimals. Other luck could give `low` to `high`."""

    earned: float
    points: float
    low: float
    high: float

    @classmethod
    def nothing(cls, points: float) -> "Mark":
        return cls(0.0, points, 0.0, 0.0)

    @classmethod
    def total(cls, marks: Iterable["Mark"]) -> "Mark":
        rows = [(0, 0, 0, 0), *((m.earned, m.points, m.low, m.high) for m in marks)]
        return cls(*(round(float(sum(column)), 2) for column in zip(*rows, strict=True)))

    @property
    def unsure(self) -> bool:
        return max(self.earned - self.low, self.high - self.earned) > UNSURE_SHARE * self.points

    def __str__(self) -> str:
        return f"{self.earned:.10g} of {self.points:.10g}"


@dataclass(frozen=True)
class Levels:
    """A problem's two levels, run by run, since one that is a baseline's varies with the luck."""

    full: Score
    none: Score

    def share(self, regret: float) -> float:
        """Return the share of the points that a mean pseudo-regret earns."""
        full, none = self.full.mean, self.none.mean
        if regret <= full:
            return 1
        return 0 if regret >= none else (none - regret) / (none - full)

    def mark(self, score: Score, points: float) -> Mark:
        """Mark a score. Its range is a 95% interval of its gap to the level that it reached."""
        share = self.share(score.mean)
        reached: Floats = self.full.runs
        if self.none.mean > self.full.mean:
            reached = share * self.full.runs + (1 - share) * self.none.runs
        luck = float(np.round(luck_in(score.runs - reached), 9))
        low, high = self.share(score.mean + luck), self.share(score.mean - luck)
        earned, low, high = (round(float(points * part), 2) for part in (share, low, high))
        return Mark(earned, points, low, high)
