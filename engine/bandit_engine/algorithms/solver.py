"""Bayes-optimal play under independent uniform priors, by backward induction.

A position is every arm's successes and failures. With P_j the sum of the first j of those counts,
Σ C(P_j + j − 1, j) numbers the positions without gaps, those with fewer tosses first. Within one
layer of tosses the numbering doesn't depend on the layer, so one table of successors serves all.
"""

from collections import OrderedDict
from math import comb
from threading import Lock
from typing import Any

import numpy as np

from bandit_engine.core.buffers import Floats, Integers, floats, integers_of
from bandit_engine.core.errors import BanditError
from bandit_engine.core.needs import PLAIN_COINS, refusal
from bandit_engine.environments.instance import Instance

MAX_WORK = 25_000_000  # positions × arms: 2×129, 3×39, 4×22, 5×15 and 9×8 are the largest
KEPT_POSITIONS = 14_000_000  # in all the solutions that are remembered, at 8 bytes each
TIE = 1e-12  # values this close differ only by rounding


class Solution:
    def __init__(self, values: Floats, terms: Integers, row: int) -> None:
        self.values = values  # heads still to expect, by the position's number
        self.terms, self.row = terms, row  # terms[j × row + P] is C(P + j, j + 1)

    def after(self, pulls: Floats, successes: Floats, tossed: int) -> tuple[float, float]:
        """Return the heads still to expect after `tossed` gives heads, and after it gives tails."""
        terms, row = self.terms, self.row
        won = lost = total = 0
        for arm in range(len(pulls)):
            heads = 2 * arm * row + total + int(successes[arm])
            total += int(pulls[arm])
            both = terms[(2 * arm + 1) * row + total + (arm >= tossed)]
            won += terms[heads + (arm >= tossed)] + both
            lost += terms[heads + (arm > tossed)] + both
        return self.values[won], self.values[lost]


_kept: OrderedDict[tuple[int, int], Solution] = OrderedDict()
_keeping, _solving = Lock(), Lock()


def too_large(arms: int, horizon: int) -> str | None:
    """Return why a game of this size can't be solved, as a phrase, or None if it can."""
    if arms > 100 or arms * comb(horizon + 2 * arms, 2 * arms) > MAX_WORK:
        return f"{arms:,} coins and {horizon:,} tosses are too many to solve exactly"
    return None


def unsolvable(instance: Instance, horizon: int) -> str | None:
    """Return why the solver can't serve this game, or None if it can."""
    return refusal(PLAIN_COINS, instance.traits) or too_large(instance.arms, horizon)


def solve(arms: int, horizon: int) -> Solution:
    """Return the optimal values for a game of this size.

    One size is solved at a time, to bound the memory. One that is remembered never waits.
    """
    size = arms, horizon
    if known := _recalled(size):
        return known
    if reason := too_large(arms, horizon):
        raise BanditError(f"{reason.capitalize()}.")
    with _solving:
        solution = _recalled(size) or _solved(arms, horizon)
        with _keeping:
            _kept[size] = solution
            while sum(len(each.values) for each in _kept.values()) > KEPT_POSITIONS:
                _kept.popitem(last=False)
    return solution


def _recalled(size: tuple[int, int]) -> Solution | None:
    with _keeping:
        if size in _kept:
            _kept.move_to_end(size)
        return _kept.get(size)


def _solved(arms: int, horizon: int) -> Solution:
    counts = 2 * arms
    terms = np.array([[comb(p + j, j + 1) for p in range(horizon + 2)] for j in range(counts)])
    starts = terms[-1]
    sums = _prefix_sums(counts - 1, horizon - 1)
    # after[i] is a position's number in the next layer once count i has gone up by one.
    after = [np.arange(len(sums[0]), dtype=np.int32)]
    for j in reversed(range(counts - 1)):
        after.insert(0, after[0] + np.diff(terms[j]).astype(np.int32)[sums[j]])

    solution = Solution(floats(int(starts[-1])), integers_of(terms.flat), horizon + 2)
    values = np.asarray(solution.values)
    for t in reversed(range(horizon)):
        layer, later = values[starts[t] : starts[t + 1]], values[starts[t + 1] : starts[t + 2]]
        size = len(layer)
        edges: list[Any] = [0, *(column[:size] for column in sums), t]
        for i in range(0, counts, 2):
            chance = (edges[i + 1] - edges[i] + 1) / (edges[i + 2] - edges[i] + 2)
            won, lost = later.take(after[i][:size]), later.take(after[i + 1][:size])
            np.maximum(layer, chance * (1 + won) + (1 - chance) * lost, out=layer)
    return solution


def _prefix_sums(length: int, most: int) -> list[Any]:
    """Return the columns of every rising sequence of `length` numbers up to `most`, in order."""
    columns = [np.arange(most + 1, dtype=np.int16)]
    for j in range(1, length):
        sizes = [comb(last + j, j) for last in range(most + 1)]
        columns = [np.concatenate([column[:size] for size in sizes]) for column in columns]
        columns.append(np.repeat(np.arange(most + 1, dtype=np.int16), sizes))
    return columns
