"""A rule that repeats given choices, such as a person's."""

from collections.abc import Iterable

from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.core.buffers import integers_of
from bandit_engine.core.rule import Offer, Problem, Step


class Scripted(IndexRule):
    def __init__(self, problem: Problem, choices: Iterable[int] = ()) -> None:
        super().__init__(problem)
        self.choices = integers_of(choices)

    def index(self, arm: int, level: float) -> float:
        return self.means[arm]

    def choose(self, offer: Offer, step: Step) -> int:
        return self.choices[step.t - 1]
