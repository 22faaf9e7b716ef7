"""Exponential weights, with no call and no branch, so that those of many arms overlap in time."""

from math import exp, inf

from bandit_engine.core.buffers import Floats
from bandit_engine.core.rule import Offer

STEPS = 256.0  # of the table, in each unit
LAST = 40 * STEPS  # e^−40 is less than the gap between two random numbers, so it counts as 0
TABLE = (*(exp(-step / STEPS) for step in range(int(LAST))), 0.0)
FIRST, SECOND, THIRD, FOURTH = -1 / STEPS, 1 / 2 / STEPS**2, -1 / 6 / STEPS**3, 1 / 24 / STEPS**4


def decay(x: float) -> float:
    """Return e^−x for x ≥ 0, to within 1e-14, from a table and a short series."""
    x *= STEPS
    x = x if x < LAST else LAST
    step = int(x) & 0xFFFF  # shows the compiler that it is not a negative index
    y = x - step
    return TABLE[step] * (1.0 + y * FIRST + y * y * (SECOND + y * (THIRD + y * FOURTH)))


def weigh(exponents: Floats, offer: Offer, weights: Floats) -> float:
    """Make each open arm's weight proportional to exp(its exponent), and return their sum."""
    best, total = -inf, 0.0
    for arm in range(len(weights)):
        weights[arm] = exponent = exponents[arm] if offer.open[arm] else -inf
        best = exponent if exponent > best else best
    for arm in range(len(weights)):
        weights[arm] = decay(best - weights[arm])
        total += weights[arm]
    return total
