"""Bayes-optimal play under independent uniform priors, by backward induction.

A position is every arm's successes and failures. With P_j the sum of the first j of those counts,
Σ C(P_j + j − 1, j) numbers the positions without gaps, those with fewer tosses first. Within one
layer of tosses the numbering doesn't depend on the layer, so one table of successors serves all.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from bandit_engine.errors import BanditError
from bandit_engine.instance import Instance
from bandit_engine.state import Arms, compilable

MAX_WORK = 25_000_000  # positions × arms: 2×129, 3×39, 4×22, 5×15 and 9×8 are the largest
SOLVING = Lock()
TIE = 1e-12  # values this close differ only by rounding


class Solution(NamedTuple):
    values: Any  # heads still to expect, by the position's number
    terms: Any  # terms[j, P] is C(P + j, j + 1)


def objection(instance: Instance, horizon: int) -> str | None:
    """Why the solver can't serve this game, or None if it can."""
    if instance.twist:
        return f"the solver can't handle {instance.twist}"
    arms = instance.arms
    if arms > 100 or arms * comb(horizon + 2 * arms, 2 * arms) > MAX_WORK:
        return f"{arms:,} coins and {horizon:,} tosses are too many to solve exactly"
    return None


def solve(arms: int, horizon: int) -> Solution:
    with SOLVING:  # or two threads that want the same game would each solve it
        return _solved(arms, horizon)


@lru_cache(maxsize=4)
def _solved(arms: int, horizon: int) -> Solution:
    if reason := objection(Instance.uniform(arms), horizon):
        raise BanditError(f"{reason.capitalize()}.")
    counts = 2 * arms
    terms = np.array([[comb(p + j, j + 1) for p in range(horizon + 2)] for j in range(counts)])
    starts = terms[-1]
    sums = _prefix_sums(counts - 1, horizon - 1)
    # after[i] is a position's number in the next layer once count i has gone up by one.
    after = [np.arange(len(sums[0]), dtype=np.int32)]
    for j in reversed(range(counts - 1)):
        after.insert(0, after[0] + np.diff(terms[j]).astype(np.int32)[sums[j]])

    values = np.zeros(starts[horizon + 1])
    for t in reversed(range(horizon)):
        layer, later = values[starts[t] : starts[t + 1]], values[starts[t + 1] : starts[t + 2]]
        size = len(layer)
        edges: list[Any] = [0, *(column[:size] for column in sums), t]
        for i in range(0, counts, 2):
            chance = (edges[i + 1] - edges[i] + 1) / (edges[i + 2] - edges[i] + 2)
            won, lost = later.take(after[i][:size]), later.take(after[i + 1][:size])
            np.maximum(layer, chance * (1 + won) + (1 - chance) * lost, out=layer)
    return Solution(values, terms)


def _prefix_sums(length: int, most: int) -> list[Any]:
    """The columns of every rising sequence of `length` numbers up to `most`, in number order."""
    columns = [np.arange(most + 1, dtype=np.int16)]
    for j in range(1, length):
        sizes = [comb(last + j, j) for last in range(most + 1)]
        columns = [np.concatenate([column[:size] for size in sizes]) for column in columns]
        columns.append(np.repeat(np.arange(most + 1, dtype=np.int16), sizes))
    return columns


@compilable
def toss_value(solution: Solution, arms: Arms, tossed: int) -> float:
    """Heads to expect from now to the end, if `tossed` is tossed and play is optimal afterwards."""
    values, terms = solution
    won = lost = total = 0
    for which in range(len(arms)):
        arm = arms[which]
        heads = total + int(arm.successes)
        total += int(arm.pulls)
        won += terms[2 * which, heads + (which >= tossed)]
        lost += terms[2 * which, heads + (which > tossed)]
        both = terms[2 * which + 1, total + (which >= tossed)]
        won += both
        lost += both
    chance = (arms[tossed].successes + 1.0) / (arms[tossed].pulls + 2.0)
    return float(chance * (1.0 + values[won]) + (1.0 - chance) * values[lost])


def toss_values(solution: Solution, arms: Arms) -> Sequence[float]:
    return tuple(toss_value(solution, arms, which) for which in range(len(arms)))
