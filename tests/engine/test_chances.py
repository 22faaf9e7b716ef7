"""Each arm's chance of being best, beside SciPy's distributions."""

import numpy as np
import pytest
from scipy import special, stats

from bandit_engine.analysis.chances import beta_chances, normal_chances

# Gauss's rule over each belief's own quantiles, in pieces that shrink towards both ends.
HALF = np.concatenate([np.geomspace(1e-12, 0.01, 60), np.linspace(0.01, 0.5, 100)[1:]])
EDGES = np.concatenate([HALF, 1 - HALF[-2::-1]])
NODES, WEIGHTS = special.roots_legendre(8)
SHARES = EDGES[:-1, None] + np.diff(EDGES)[:, None] * (NODES + 1) / 2
MASSES = np.diff(EDGES)[:, None] * WEIGHTS / 2


def by_scipy(beliefs, side="cdf"):
    """Return the chance of each but the last, which is the widest, and gets the rest."""
    chances = [
        (MASSES * np.prod([getattr(b, side)(xs) for b in beliefs if b is not own], 0)).sum()
        for own in beliefs[:-1]
        for xs in [own.ppf(SHARES)]
    ]
    return [*chances, 1 - sum(chances)]


@pytest.mark.parametrize(
    "records",
    [
        [(8, 4), (3, 3), (1, 1)],
        [(1.1, 60), (0.1, 70), (0.1, 50)],  # a skewed prior, piled up at 0
        [(0.1, 1e6), (0.1, 10), (0.1, 0.1)],
        [(1e6 + 20, 1e5), (1e6, 1e5 + 9), (1e6, 1e5)],  # a narrow prior, far from even odds
        [(3e7, 1e9), (3.0005e7, 1e9), (1, 30)],  # a long log, and an arm that was hardly in it
        [(2, 1e9), (1, 1e9), (1, 1e8)],
    ],
)
def test_beta_beliefs_agree_with_scipy_and_so_do_their_mirror_images(records):
    a, b = np.array(records, float).T
    beliefs = [stats.beta(*record) for record in records]
    assert beta_chances(a, b) == pytest.approx(by_scipy(beliefs), abs=1e-5)
    # With heads and tails swapped, the best is the one that was worst.
    assert beta_chances(b, a) == pytest.approx(by_scipy(beliefs, "sf"), abs=1e-5)


@pytest.mark.parametrize("errors", [(0.01, 0.02, 0.03), (1e-4, 2e-4, 0.3), (1e-7, 1e-6, 1e-5)])
def test_normal_beliefs_agree_with_scipy(errors):
    means = np.array([0.5001, 0.5, 0.48])
    beliefs = [*map(stats.norm, means, errors)]
    assert normal_chances(means, np.array(errors)) == pytest.approx(by_scipy(beliefs), abs=1e-5)


def test_one_coin_among_hundreds_of_untried_ones_has_its_exact_chance():
    # The mean of x ** 299 under the density 2x is 2 / 301.
    first, *others = beta_chances(np.array([2.0] + [1.0] * 299), np.ones(300))
    assert (first, others[0]) == pytest.approx((2 / 301, 1 / 301), rel=1e-4)
