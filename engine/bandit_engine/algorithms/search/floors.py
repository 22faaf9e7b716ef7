"""A search that adds a floor under the leader, for an index too slow to work out every pull."""

from math import sqrt
from typing import Any

from bandit_engine.algorithms.search.ceilings import Ceilings
from bandit_engine.algorithms.search.scan import score_of
from bandit_engine.core.rule import Offer

FEWEST_PULLS = 1000.0  # with fewer, a floor lasts too short a time to repay its cost


class Floors(Ceilings):
    """A search for a rule whose `index_of(successes, failures, level)` only a failure can lower.

    The leader's floor is the index that it would have after a streak of failures.
    """

    def __init__(self, arms: int) -> None:
        super().__init__(arms)
        self.floored = -1  # the arm that the floor is under
        self.floor = self.most_failures = 0.0

    def reset(self) -> None:
        self.level = self.reach = 0.0
        self.phase = self.floored = -1

    def still_leads(self, rule: Any, offer: Offer) -> bool:
        arm = self.leader
        pulls, successes = rule.pulls[arm], rule.successes[arm]
        if pulls >= FEWEST_PULLS:
            if arm != self.floored or pulls - successes > self.most_failures:
                self.floored, self.most_failures = arm, pulls - successes + int(sqrt(pulls) / 8.0)
                lowest = rule.index_of(successes, self.most_failures, self.level)
                self.floor = offer.values[arm] * lowest
            if self.floor > self.rival:
                return True
        return score_of(rule, offer, arm, self.level) > self.rival
