"""What the order of a log's rows shows: sorting, drifting shares, and leads at like times."""

from enum import StrEnum
from math import isqrt, sqrt

import numpy as np

from bandit_engine.analysis.logs.samples import NORMAL, Integers, Samples
from bandit_engine.running.results import Floats

PARTS = (2, 8, 32, 256)  # into which a log is cut, to look for slow and for quick drift
FALSE_ALARM = 0.0005  # the chance of seeing a drift where there is none, for each of PARTS
FEWEST_EXPECTED = 5  # rows of an arm in a part, for the χ² test to hold
BLOCK = 10  # rows of one arm running. A log that is mostly such blocks was sorted, perhaps by day
FEWEST_SORTED = 20  # rows, below which they may be in order by chance


class Order(StrEnum):
    """How a log's rows are ordered. Only the first allows a replay."""

    RANDOM = "random"
    DRIFTING = "drifting"
    BY_ARM = "sorted by arm"
    BY_REWARD = "sorted by reward"
    COUNTS = "counts"
    DRIFTING_COUNTS = "drifting counts"

    @property
    def drifts(self) -> bool:
        return self in (Order.DRIFTING, Order.DRIFTING_COUNTS)

    @property
    def counted(self) -> bool:
        return self in (Order.COUNTS, Order.DRIFTING_COUNTS)


def order_of(choices: Integers, rewards: Floats, arms: int) -> Order:
    """Decide whether the rows look as if each visitor was given an arm by the same lottery."""
    if len(choices) >= FEWEST_SORTED:
        changes = np.flatnonzero(choices[1:] != choices[:-1])
        streaks = np.diff(changes, prepend=-1, append=len(choices) - 1)
        if len(streaks) == arms or np.mean(streaks >= BLOCK) > 0.75:
            return Order.BY_ARM
        if (rewards[1:] > rewards[:-1]).any() != (rewards[1:] < rewards[:-1]).any():
            return Order.BY_REWARD
    finest = np.bincount(_cells(choices, arms, PARTS[-1]), minlength=PARTS[-1] * arms)
    drifts = any(_is_uneven(finest.reshape(parts, -1, arms).sum(axis=1)) for parts in PARTS)
    return Order.DRIFTING if drifts else Order.RANDOM


def order_of_counts(trials: Integers) -> Order:
    """Decide whether the arms' shares drift in a table that has a row for each period."""
    trials = trials[trials.any(axis=1)]
    return Order.DRIFTING_COUNTS if len(trials) > 1 and _is_uneven(trials) else Order.COUNTS


def _cells(choices: Integers, arms: int, parts: int) -> Integers:
    """Number each row by its arm and by which of so many equal parts of the log it is in."""
    return np.asarray(np.arange(len(choices)) * parts // len(choices) * arms + choices)


def _is_uneven(table: Integers) -> bool:
    """Say whether the arms' shares differ among the parts, by Pearson's χ² test."""
    common = table.sum(axis=0) >= FEWEST_EXPECTED * len(table)
    table = np.column_stack([table[:, common], table[:, ~common].sum(axis=1)])
    table = table[:, table.sum(axis=0) >= FEWEST_EXPECTED * len(table)]
    if table.shape[1] < 2:
        return False
    expected = np.outer(table.sum(axis=1), table.sum(axis=0) / table.sum())
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    ratio = float(((table - expected) ** 2 / np.maximum(expected, 1e-9)).sum()) / freedom
    variance = 2 / (9 * freedom)  # of the ratio's cube root, after Wilson and Hilferty
    return bool(ratio ** (1 / 3) > 1 - variance - NORMAL.inv_cdf(FALSE_ALARM) * sqrt(variance))


def in_parts(choices: Integers, rewards: Floats, arms: int) -> Samples:
    """Cut a log into short parts, and sum up each arm's rewards in each."""
    parts = isqrt(len(choices) // arms) + 1
    return Samples.of(_cells(choices, arms, parts), rewards, (parts, arms), binary=False)


def leads_at_like_times(samples: Samples, leader: int) -> Floats:
    """Return the leader's margin over each arm, in standard errors, within the log's parts alone.

    Where shares drift, an arm can lead in the totals just for having had more of the good days.
    Each short part of the log gives its own margin, and all count alike, so that a log made by an
    adaptive algorithm is judged fairly too.
    """
    pulls, totals, squares = samples.pulls, samples.totals, samples.squares
    both, total = pulls[:, [leader]] + pulls, totals[:, [leader]] + totals
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = (squares[:, [leader]] + squares - total**2 / both) / (both - 1)
        errors = np.sqrt(variance * (1 / pulls[:, [leader]] + 1 / pulls))
        margins = (samples.means[:, [leader]] - samples.means) / errors
    telling = np.isfinite(errors) & (variance > 1e-14)
    leads = np.where(telling, margins, 0).sum(axis=0) / np.sqrt(np.maximum(telling.sum(axis=0), 1))
    leads[leader] = np.inf
    return np.asarray(leads)
