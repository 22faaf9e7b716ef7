"""The highest of indices that never rise while their arms wait."""

from math import inf

from bandit_engine.algorithms.search.scan import Indexed, Scan, rank, top
from bandit_engine.core.rule import Offer, Step

TIE = 1e-12  # indices this close differ only by rounding


class Falling(Scan):
    """An arm's last index is a ceiling, so it is worked out again only if that could win."""

    def __init__(self, arms: int) -> None:
        super().__init__(arms)
        self.leader = self.phase = 0

    def reset(self) -> None:
        self.leader, self.phase = 0, -1

    def changed(self, arm: int) -> None:
        self.scores[arm] = inf

    def highest(self, rule: Indexed, offer: Offer, step: Step, level: float) -> int:
        arms, best = len(self.scores), -inf
        for place in range(self.leader, self.leader + arms):
            arm = place % arms
            if self.scores[arm] >= best - 2.0 * TIE or self.phase != offer.phase:
                self.scores[arm] = rank(rule, offer, arm, level)
                best = max(best, self.scores[arm])
        self.leader, self.phase = top(self.scores, step, TIE), offer.phase
        return self.leader
