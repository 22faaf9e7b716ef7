"""Garivier and Kaufmann's two problems, run again: how many pulls each rule needs to be sure."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

from bandit_engine.analysis.published import TOLERANCE
from bandit_engine.bounds import fewest_pulls
from bandit_engine.core.best_arm import BestArm
from bandit_engine.environments.instance import Instance
from bandit_engine.running.experiment import Experiment
from bandit_engine.running.results import Result

DELTA, CAP, RUNS = 0.1, 100_000, 500
ALGORITHMS = ("round-robin", "lucb", "top-two", "track-and-stop")
# The means of each problem, and the pulls of Track-and-Stop that are quoted for the paper's table.
QUOTED = {(0.5, 0.45, 0.43, 0.4): 4052, (0.3, 0.21, 0.2, 0.19, 0.18): 1406}


@dataclass(frozen=True)
class SureRow:
    result: Result

    @property
    def means(self) -> tuple[float, ...]:
        return tuple(self.result.instance.means)

    @property
    def fewest(self) -> float:
        return fewest_pulls(self.means, DELTA)

    @property
    def quoted(self) -> int | None:
        return QUOTED[self.means] if self.result.algorithm == "track-and-stop" else None

    @property
    def verdict(self) -> Literal["agrees", "differs"] | None:
        """Whether we agree with any quoted mean, taking its error to be as large as ours."""
        if self.quoted is None:
            return None
        pulls = self.result.curve("stopped_at")
        near = abs(pulls.mean - self.quoted) <= TOLERANCE * sqrt(2) * (pulls.se or 0)
        return "agrees" if near else "differs"


def experiments(runs: int = RUNS, seed: int = 0) -> list[Experiment]:
    goal = BestArm(DELTA, "heuristic")
    return [Experiment(Instance(means), ALGORITHMS, CAP, runs, seed, goal=goal) for means in QUOTED]
