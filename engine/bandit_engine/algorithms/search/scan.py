"""The plain ways to pick an arm from its numbers. Ties are broken here, once for all rules."""

from math import inf
from typing import Protocol

from bandit_engine.core.buffers import Floats, floats
from bandit_engine.core.chance import uniform
from bandit_engine.core.rule import Offer, Step


class Indexed(Protocol):
    pulls: Floats
    means: Floats

    def index(self, arm: int, level: float) -> float: ...


def any_arm(offer: Offer, step: Step) -> int:
    """Return an open arm, uniformly at random."""
    while True:
        arm = int(uniform(step) * len(offer.open))
        if offer.open[arm]:
            return arm


def next_open(offer: Offer, arm: int) -> int:
    """Return the first open arm after this one, going round."""
    while True:
        arm = (arm + 1) % len(offer.open)
        if offer.open[arm]:
            return arm


def in_proportion(chances: Floats, luck: float) -> int:
    """Return the first arm at which the running total of the chances passes `luck`."""
    chosen = 0
    for arm in range(len(chances)):
        if chances[arm] > 0.0:
            chosen = arm
            luck -= chances[arm]
            if luck < 0.0:
                break
    return chosen


def top(scores: Floats, step: Step, tolerance: float) -> int:
    """Pick at random among the arms whose score is within `tolerance` of the highest."""
    best = -inf
    for arm in range(len(scores)):
        if scores[arm] > best:
            best = scores[arm]
    best -= tolerance
    tied = chosen = 0
    for arm in range(len(scores)):
        if scores[arm] >= best:
            tied += 1
            chosen = arm
    if tied > 1:
        skip = int(uniform(step) * tied)
        for arm in range(len(scores)):
            skip -= scores[arm] >= best
            if skip < 0:
                return arm
    return chosen


def score_of(rule: Indexed, offer: Offer, arm: int, level: float) -> float:
    """Return the arm's value × index, or −inf if it isn't open."""
    return offer.values[arm] * rule.index(arm, level) if offer.open[arm] else -inf


class Scan:
    """Finds the highest value × index by working out every one. It is right for any index."""

    def __init__(self, arms: int) -> None:
        self.scores = floats(arms)

    def reset(self) -> None:
        """Forget the last run."""

    def changed(self, arm: int) -> None:
        """Note that the arm's counts have changed."""

    def changed_to(self, arm: int, score: float) -> None:
        """Note a change after which the arm's value × index is `score` at every level."""

    def highest(self, rule: Indexed, offer: Offer, step: Step, level: float) -> int:
        return self.scan(rule, offer, step, level)

    def scan(self, rule: Indexed, offer: Offer, step: Step, level: float) -> int:
        for arm in range(len(self.scores)):
            self.scores[arm] = score_of(rule, offer, arm, level)
        return top(self.scores, step, 0.0)
