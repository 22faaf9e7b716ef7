"""The shares of the pulls that tell the best coin soonest (Garivier and Kaufmann, 2016).

Let x be a rival's pulls ÷ the leader's, m their pooled mean, A = KL(leader, m) and
B = KL(rival, m). The best shares give every rival the same evidence A + x B, and make the A / B add
up to 1.
"""

from math import inf

from bandit_engine.core.buffers import Floats, floats
from bandit_engine.core.divergence import kl

TIE = 1e-5  # rounding swamps the KL of means that are closer than this
CLOSE_ENOUGH, MOST_STEPS = 1e-5, 100


class Shares:
    """Solves for the best shares, in buffers that are reused since a kernel can't allocate."""

    def __init__(self, arms: int) -> None:
        self.shares = floats(arms)
        self.evidence, self.slopes = floats(arms), floats(arms)  # each rival's A + x B, and B

    def solve(self, means: Floats) -> None:
        """Set `shares` for these means. Leaders that tie share all the pulls equally."""
        shares, leader, closest = self.shares, 0, inf
        for arm in range(len(shares)):
            if means[arm] > means[leader]:
                leader = arm
        for arm in range(len(shares)):
            if arm != leader:
                closest = min(closest, means[leader] - means[arm])
        for arm in range(len(shares)):
            gap = means[leader] - means[arm]
            if gap < TIE or closest < TIE:
                shares[arm] = 1.0 * (gap < TIE)
            else:
                shares[arm] = 0.5 * (closest / gap) * (closest / gap)  # a first guess at x
        for _ in range(MOST_STEPS if closest >= TIE else 0):
            if self.improve(means, leader) < CLOSE_ENOUGH:
                break
        total = 0.0
        for arm in range(len(shares)):
            total += shares[arm]
        for arm in range(len(shares)):
            shares[arm] /= total

    def improve(self, means: Floats, leader: int) -> float:
        """Take a step of Newton's method on all the x at once, and return the largest move."""
        best, excess, weight = means[leader], 1.0, 0.0
        for arm in range(len(means)):
            if arm != leader:
                x, mean = self.shares[arm], means[arm]
                pooled = (best + x * mean) / (1.0 + x)
                a, b = kl(best, pooled), kl(mean, pooled)
                self.evidence[arm], self.slopes[arm] = a + x * b, b
                # How fast A / B grows with the evidence.
                spread = pooled * (1.0 - pooled) * (1.0 + x) * b * b * b
                rate = (pooled - mean) * (pooled - mean) * (a + x * b) / spread
                excess += rate * (a + x * b) - a / b
                weight += rate
        level, largest = excess / weight, 0.0
        for arm in range(len(means)):
            if arm != leader:
                x = self.shares[arm]
                move = (level - self.evidence[arm]) / self.slopes[arm]
                self.shares[arm] = min(max(x + move, 0.5 * x), 2.0 * x)
                largest = max(largest, abs(move))
        return largest
