"""Rewards summed up, and whether one sample's mean is above another's by more than luck."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, prod, sqrt
from statistics import NormalDist
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_engine.analysis.chances import beta_chances, normal_chances
from bandit_engine.running.results import Floats

Integers = NDArray[np.int64]

NORMAL = NormalDist()
ROUNDING = 1e-11  # the most by which the means of equal rewards can differ


@dataclass(frozen=True)
class Samples:
    """Sums of rewards, with an item for each arm along the last axis.

    The rewards are scaled to run from 0 to 1 over the whole log. `least` and `most` are the
    extremes so far, where these sums are of only its first rows.
    """

    pulls: Floats
    totals: Floats
    squares: Floats
    binary: bool
    least: Floats | float = 0.0
    most: Floats | float = 1.0

    @classmethod
    def of(cls, groups: Integers, rewards: Floats, shape: tuple[int, ...], binary: bool) -> Self:
        """Sum up the rewards of each group. The groups number the cells of an array of `shape`."""
        pulls, totals, squares = (
            np.bincount(groups, weights, prod(shape)).reshape(shape).astype(float)
            for weights in (None, rewards, rewards * rewards)
        )
        return cls(pulls, totals, squares, binary)

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.totals / np.maximum(self.pulls, 1))

    @cached_property
    def errors(self) -> Floats:
        """The standard errors of the means.

        Each sample's spread is taken as if it had also met the log's least and greatest rewards.
        Otherwise an arm that happened to miss the few large amounts would look surely poor.
        """
        means, pulls = self.means, np.maximum(self.pulls, 1)
        spread = np.maximum(self.squares - self.totals * means, 0)
        spread = spread + (self.most - means) ** 2 + (self.least - means) ** 2
        return np.asarray(np.sqrt(spread / ((pulls + 1) * pulls)))

    def intervals(self, delta: float) -> tuple[Floats, Floats]:
        """Return the ends of each mean's interval, at the level 1 − δ. A rate's is Wilson's."""
        z, means, pulls = -NORMAL.inv_cdf(delta / 2), self.means, self.pulls
        if self.binary:
            middles = (self.totals + z * z / 2) / (pulls + z * z)
            widths = z * np.sqrt(self.totals * (1 - means) + z * z / 4) / (pulls + z * z)
        else:
            middles, widths = means, z * self.errors
        return np.clip(middles - widths, 0, means), np.clip(middles + widths, means, 1)

    def chances_best(self) -> list[float]:
        """Return each arm's chance of having the highest mean, under flat priors."""
        if self.binary:
            return beta_chances(self.totals + 1, self.pulls - self.totals + 1)
        return normal_chances(self.means, self.errors)

    def margins(self, arm: ArrayLike) -> Floats:
        """Return by how many standard errors an arm leads each other, and infinity for itself.

        The error is the larger of two: from each sample's own spread, and from that of both
        together. With skewed rewards and unequal shares, each errs where the other doesn't.
        """
        place = np.expand_dims(arm, -1)

        def own(figures: Floats) -> Floats:
            return np.take_along_axis(figures, place, -1)

        pulls, totals = own(self.pulls) + self.pulls, own(self.totals) + self.totals
        with np.errstate(divide="ignore", invalid="ignore"):
            variance = (own(self.squares) + self.squares - totals**2 / pulls) / (pulls - 1)
            together = variance * (1 / own(self.pulls) + 1 / self.pulls)
            apart = own(self.errors) ** 2 + self.errors**2
            gaps = own(self.means) - self.means
            margins = gaps / np.sqrt(np.maximum(together, apart))
        margins[~np.isfinite(margins) | (abs(gaps) < ROUNDING)] = 0
        np.put_along_axis(margins, place, np.inf, -1)
        return np.asarray(margins)

    def beats(self, arm: int, other: int, level: float) -> bool:
        """Say whether equal arms would give so large a lead at most `level` of the time."""
        if self.means[arm] <= self.means[other]:
            return False
        if self.binary:
            won, lost = self.totals, self.pulls - self.totals
            return fisher(won[arm], lost[arm], won[other], lost[other]) <= level
        return bool(self.margins(arm)[other] > -NORMAL.inv_cdf(level))


def fisher(won: float, lost: float, other_won: float, other_lost: float) -> float:
    """Return the one-sided p-value of Fisher's exact test that the first coin is the better."""
    pulls, others, wins = won + lost, other_won + other_lost, won + other_won
    total = pulls + others
    usual = wins * pulls / total
    reach = ceil(12 * sqrt(usual * others / total * (1 - wins / total))) + 60
    low = max(wins - others, 0, round(usual) - reach)
    ks = np.arange(low, min(wins, pulls, round(usual) + reach) + 1)
    steps = (pulls - ks[:-1]) * (wins - ks[:-1]) / (ks[1:] * (others - wins + ks[1:]))
    logs = np.concatenate([[0], np.cumsum(np.log(steps))])
    chances = np.exp(logs - logs.max())
    return float(chances[ks >= won].sum() / chances.sum())
