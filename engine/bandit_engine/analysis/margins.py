"""Whether a margin over a few paired games means anything."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from bandit_engine.running.results import Floats

# Student's t at 97.5%, for 1 to 19 degrees of freedom. The last serves, cautiously, for more.
T_975 = (
    *(12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228),
    *(2.201, 2.179, 2.160, 2.145, 2.131, 2.120, 2.110, 2.101, 2.093),
)
FEWEST_PAIRS = 3  # two equal margins have no spread, and would pass any test


def luck_in(differences: Floats) -> Floats:
    """Return how far luck could move each row's mean: half of its 95% interval."""
    pairs = differences.shape[-1]
    if pairs < FEWEST_PAIRS:
        return np.full(differences.shape[:-1], np.inf)
    critical = T_975[min(pairs - 1, len(T_975)) - 1]
    return np.asarray(critical * differences.std(axis=-1, ddof=1) / sqrt(pairs))


def real_signs(differences: Floats) -> Floats:
    """Return the sign of each row's mean, or 0 where it could be luck.

    This is a two-sided paired t-test at the 5% level.
    """
    if differences.shape[-1] < FEWEST_PAIRS:
        return np.zeros(differences.shape[:-1])
    means = differences.mean(axis=-1)
    return np.asarray(np.sign(means) * (abs(means) > luck_in(differences) + 1e-9))


def is_real(differences: Sequence[float]) -> bool:
    """Say whether one list of margins is beyond luck."""
    return bool(real_signs(np.array(differences, float)))
