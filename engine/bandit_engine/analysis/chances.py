"""Each arm's chance of having the highest mean, given a belief about every arm."""

from collections.abc import Callable
from math import prod

import numpy as np
from numpy.typing import NDArray

from bandit_engine.running.game import Reveal
from bandit_engine.running.results import Floats

Flags = NDArray[np.bool_]

POINTS = 20_000
REACH = 20  # widths from its peak, past which a belief has nothing left


def chances_of_best(reveal: Reveal) -> list[float]:
    """Return each coin's chance of being the best, given only the tosses and any stated prior."""
    instance = reveal.deal.instance
    a, b = instance.kind.told.get("prior") or (1, 1)
    heads = np.bincount(reveal.choices, reveal.outcomes, instance.arms)
    tails = np.bincount(reveal.choices, minlength=instance.arms) - heads
    return beta_chances(heads + a, tails + b)


def beta_chances(a: Floats, b: Floats) -> list[float]:
    """Return each arm's chance of being best, if its mean is believed to be Beta(a, b).

    The sums are over log odds, where a belief is smooth even if it piles up at 0 or 1. There a
    small `a` or `b` gives it a long skirt on one side, but it stays steep on the other.
    """
    widths, skirts = np.sqrt(1 / a + 1 / b).clip(max=1), REACH / np.minimum(a, b)
    odds, contending = _grid(np.log(a / b), widths, skirts)
    log_heads, log_tails = -np.logaddexp(0, -odds), -np.logaddexp(0, odds)
    return _chances(odds, contending, lambda arm: a[arm] * log_heads + b[arm] * log_tails)


def normal_chances(means: Floats, errors: Floats) -> list[float]:
    """Return each arm's chance of being best, if its mean is believed to be normal."""
    xs, contending = _grid(means, errors)
    return _chances(xs, contending, lambda arm: -0.5 * ((xs - means[arm]) / errors[arm]) ** 2)


def _grid(peaks: Floats, widths: Floats, skirts: Floats | float = 0) -> tuple[Floats, Flags]:
    """Return rising points that cover the beliefs, and whether each arm has any chance.

    The highest mean is all but surely above `floor`. A narrow belief that has a chance therefore
    lies close to it, so the points are closest together there.
    """
    lows, highs = peaks - REACH * widths, peaks + REACH * widths
    floor, finest = lows.max(), widths.min()
    ends = np.array([(lows - skirts).min(), (highs + skirts).max()])
    first, last = np.arcsinh((ends - floor) / finest)
    return floor + finest * np.sinh(np.linspace(first, last, POINTS)), highs + skirts > floor


def _chances(xs: Floats, contending: Flags, log_density: Callable[[int], Floats]) -> list[float]:
    """Sum, over the points, the chance that an arm's mean is there and all the others are below."""
    steps, contenders = np.gradient(xs), np.flatnonzero(contending).tolist()

    def belief(arm: int) -> tuple[Floats, Floats]:
        """Return the arm's mass at each point, and its mass below each, which is never 0."""
        logs = log_density(arm)
        masses = np.exp((logs - logs.max()).clip(min=-300)) * steps
        masses /= masses.sum()
        return masses, masses.cumsum() - masses / 2

    # Each belief is worked out twice, so that only one is held at a time.
    all_below, chances = prod(belief(arm)[1] for arm in contenders), np.zeros(len(contending))
    for arm in contenders:
        masses, below = belief(arm)
        chances[arm] = (masses * all_below / below).sum()
    return list((chances / chances.sum()).tolist())
