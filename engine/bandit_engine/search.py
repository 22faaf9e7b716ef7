"""Ways to pick an arm from its numbers. Ties are broken here, once for all rules."""

from collections.abc import Callable
from math import inf

from bandit_engine.chance import uniform
from bandit_engine.state import Arm, Arms, Turn, compilable

Index = Callable[[Arm, float], float]


@compilable
def any_arm(arms: Arms, turn: Turn) -> int:
    """An open arm, uniformly at random."""
    while True:
        which = int(uniform(turn) * len(arms))
        if arms[which].open:
            return which


@compilable
def in_proportion(arms: Arms, turn: Turn) -> int:
    """An arm drawn with its index as its probability."""
    left = uniform(turn)
    chosen = 0
    for which in range(len(arms)):
        if arms[which].index > 0.0:
            chosen = which
            left -= arms[which].index
            if left < 0.0:
                break
    return chosen


@compilable
def top(arms: Arms, turn: Turn, tolerance: float) -> int:
    """One of the arms whose index is within `tolerance` of the highest, uniformly at random."""
    best = -inf
    for arm in arms:
        best = max(best, arm.index)
    tied = chosen = 0
    for which in range(len(arms)):
        if arms[which].index >= best - tolerance:
            tied += 1
            chosen = which
    if tied > 1:
        skip = int(uniform(turn) * tied)
        for which in range(len(arms)):
            skip -= arms[which].index >= best - tolerance
            if skip < 0:
                return which
    return chosen


@compilable
def rank(index: Index, arm: Arm, level: float) -> float:
    return arm.value * index(arm, level) if arm.open else -inf


@compilable
def rank_all(index: Index, arms: Arms, level: float) -> None:
    for arm in arms:
        arm.index = rank(index, arm, level)
