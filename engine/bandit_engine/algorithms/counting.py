"""What most rules remember: how often each arm was pulled, and what it gave."""

from collections.abc import Iterable
from typing import Any

from bandit_engine.core.buffers import floats
from bandit_engine.core.rule import Problem, Rule, Shown, Step


class CountingRule(Rule):
    def __init__(self, problem: Problem) -> None:
        self.pulls = floats(problem.arms)
        self.successes = floats(problem.arms)
        self.means = floats(problem.arms)  # 0 for an arm never pulled

    def reset(self, step: Step) -> None:
        self.clear_counts()

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, reward)

    def clear_counts(self) -> None:
        for arm in range(len(self.pulls)):
            self.pulls[arm] = self.successes[arm] = self.means[arm] = 0.0

    def count(self, arm: int, pulls: float, successes: float) -> None:
        self.pulls[arm] = pulls = self.pulls[arm] + pulls
        self.successes[arm] = successes = self.successes[arm] + successes
        self.means[arm] = successes / pulls if pulls else 0.0

    def shown(self, indices: Iterable[float], exploring: bool = False, **more: Any) -> Shown:
        return Shown(list(indices), list(self.pulls), list(self.successes), exploring, **more)


def variance_of(squares: float, pulls: float, mean: float) -> float:
    """Return the variance of an arm's rewards from their summed squares, dividing by `pulls`."""
    return max(squares / pulls - mean * mean, 0.0)
