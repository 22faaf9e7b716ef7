"""The row at which a test could have been stopped by someone who looked as it went."""

from dataclasses import replace
from math import log

import numpy as np

from bandit_engine.analysis.logs.samples import Integers, Samples
from bandit_engine.core.evidence import evidence, proved_threshold
from bandit_engine.running.results import Floats

GROWTH = 1.01  # of a log of amounts, between one look and the next


def first_sure(
    choices: Integers, rewards: Floats, arms: int, binary: bool, delta: float
) -> tuple[int, int] | None:
    """Return the first row, from 1, after which one arm is surely the best, and that arm."""
    return (_with_rates if binary else _with_amounts)(choices, rewards, arms, delta)


def _with_rates(
    choices: Integers, rewards: Floats, arms: int, delta: float
) -> tuple[int, int] | None:
    """Apply the stopping rule after every row, but leap over rows among which it can't stop.

    The evidence for an arm grows with its own successes and its rival's failures, and shrinks with
    the other two counts. So within a leap it is at most what those two alone would make it.
    """
    before = np.zeros((arms, 2))  # each arm's failures and successes
    row, leap = 0, 1
    while row < len(choices):
        end = min(row + leap, len(choices))
        cells = 2 * choices[row:end] + rewards[row:end].astype(int)
        after = before + np.bincount(cells, minlength=2 * arms).reshape(arms, 2)
        threshold = proved_threshold(row + 1, arms, delta)
        if end == row + 1:
            if (arm := _sure_arm(after, after, threshold)) is not None:
                return end, arm
        elif _sure_arm(before, after, threshold) is not None:
            leap = (end - row) // 2
            continue
        before, row, leap = after, end, leap + leap // 2 + 1
    return None


def _sure_arm(before: Floats, after: Floats, threshold: float) -> int | None:
    """Return an arm that passes the threshold against all others, at its best and their worst."""
    pulls, rival_pulls = before[:, 0] + after[:, 1], after[:, 0] + before[:, 1]
    means = after[:, 1] / np.maximum(pulls, 1)
    rival_means = before[:, 1] / np.maximum(rival_pulls, 1)
    rivals = np.argsort(-rival_means).tolist()
    for arm in np.flatnonzero(means >= rival_means.max()).tolist():
        if all(
            evidence(pulls[arm], means[arm], rival_pulls[rival], rival_means[rival]) > threshold
            for rival in rivals
            if rival != arm
        ):
            return int(arm)
    return None


def _with_amounts(
    choices: Integers, rewards: Floats, arms: int, delta: float
) -> tuple[int, int] | None:
    """Apply the stopping rule now and then, with half the squared margin as the evidence.

    That is what the evidence comes to for normal rewards.
    """
    looks = int(log(len(choices)) / log(GROWTH)) + 2
    ends = np.unique(np.geomspace(1, len(choices), looks).round().astype(int))
    sizes = np.diff(ends, prepend=0)
    cells = np.repeat(np.arange(len(ends)) * arms, sizes) + choices
    parts = Samples.of(cells, rewards, (len(ends), arms), binary=False)
    so_far = replace(
        parts,
        pulls=parts.pulls.cumsum(axis=0),
        totals=parts.totals.cumsum(axis=0),
        squares=parts.squares.cumsum(axis=0),
        least=np.minimum.accumulate(np.minimum.reduceat(rewards, ends - sizes))[:, None],
        most=np.maximum.accumulate(np.maximum.reduceat(rewards, ends - sizes))[:, None],
    )
    leaders = so_far.means.argmax(axis=1)
    margins = so_far.margins(leaders).min(axis=1)
    for end, leader, margin in zip(ends.tolist(), leaders.tolist(), margins, strict=True):
        if margin**2 / 2 > proved_threshold(end, arms, delta):
            return end, leader
    return None
