"""The plain scan for several runs at once, with the runs in the inner loop."""

from math import inf
from typing import Any

from bandit_engine.algorithms.search.scan import score_of, top
from bandit_engine.core.buffers import floats
from bandit_engine.core.copies import Copies, each_lane
from bandit_engine.core.lanes import Chooser
from bandit_engine.core.loop import Run
from bandit_engine.core.rule import Step


class Leader:
    """One run's highest score so far, found with no loop so that lanes can find theirs together."""

    def __init__(self, arms: int) -> None:
        self.scores = floats(arms)
        self.best = self.second = -inf
        self.arm = 0

    def consider(self, arm: int, score: float) -> None:
        self.scores[arm] = score
        best, second, leader = self.best, self.second, self.arm
        lower = best if score > best else score
        self.second = lower if lower > second else second
        self.best = score if score > best else best
        self.arm = arm if score > best else leader

    def choice(self, step: Step) -> int:
        return self.arm if self.best > self.second else top(self.scores, step, 0.0)


def clear(lane: int, leaders: Copies[Any]) -> None:
    leaders[lane].best = leaders[lane].second = -inf


def consider_index(
    lane: int, leaders: Copies[Leader], runs: Copies[Any], arm: int, level: float
) -> None:
    leaders[lane].consider(arm, score_of(runs[lane].rule, runs[lane].offer, arm, level))


class IndexChooser(Chooser):
    """Chooses in all the lanes for an `IndexRule` with the usual `choose` and one shared level."""

    def __init__(self, arms: int) -> None:
        self.leaders = Copies(Leader(arms))

    def score(self, runs: Copies[Any]) -> None:
        level = runs[0].rule.level(runs[0].offer, runs[0].step)
        each_lane(clear, self.leaders)
        for arm in range(len(runs[0].offer.open)):
            each_lane(consider_index, self.leaders, runs, arm, level)

    def choice(self, lane: int, run: Run) -> int:
        return self.leaders[lane].choice(run.step)
