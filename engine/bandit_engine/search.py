"""Ways to pick an arm from its numbers. Ties are broken here, once for all rules."""

from collections.abc import Callable
from math import inf

from bandit_engine.chance import uniform
from bandit_engine.state import Arm, Arms, Turn, compilable

Index = Callable[[Arm, float], float]

PLAIN_PULLS = 32  # so early, ceilings go out of date before they repay their cost
COVERED_PULLS = 64  # about how long a ceiling should hold
MARGIN = 1e-10  # covers the rounding in an index that is found by iteration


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


@compilable
def highest(index: Index, arms: Arms, turn: Turn, level: float) -> int:
    """The arm with the highest value × index(arm, level). An index must not fall as `level` rises.

    Unwatched, most indices are never computed. Each arm keeps a ceiling, its index at a level a
    little ahead, and an arm whose ceiling is under another's index can't win. The choice is the
    same either way.
    """
    rise = level - turn.level
    turn.level = level
    if turn.shown or turn.t <= PLAIN_PULLS:
        rank_all(index, arms, level)
        return top(arms, turn, 0.0)
    if level > turn.bar or turn.t >= turn.due:
        turn.bar = level + max(rise, 0.0) * max(COVERED_PULLS, len(arms))
        turn.due = turn.t + 16 * max(COVERED_PULLS, len(arms))
        turn.rival = inf
        for arm in arms:
            arm.stale = True
    lead = rank(index, arms[turn.leader], level)
    if lead <= turn.rival:
        contest(index, arms, turn, lead)
    return turn.leader


@compilable
def contest(index: Index, arms: Arms, turn: Turn, best: float) -> None:
    """Find the new leader, given the old one's index, and the highest ceiling among its rivals."""
    winner, tied = turn.leader, False
    first = second = -inf
    for which in range(len(arms)):
        arm = arms[which]
        if arm.stale:
            arm.ceiling = rank(index, arm, turn.bar) + MARGIN
            arm.stale = False
        second = max(second, min(first, arm.ceiling))
        first = max(first, arm.ceiling)
        if arm.ceiling < best:
            arm.index = -inf
        else:
            arm.index = best if alike(arm, arms[winner]) else rank(index, arm, turn.level)
            if arm.index > best:
                winner, best, tied = which, arm.index, False
            elif arm.index == best and which != winner:
                tied = True
    turn.leader = top(arms, turn, 0.0) if tied else winner
    turn.rival = second if arms[turn.leader].ceiling == first else first


@compilable
def alike(one: Arm, other: Arm) -> bool:
    return (
        one.pulls == other.pulls
        and one.mean == other.mean
        and one.value == other.value
        and one.open == other.open
    )
