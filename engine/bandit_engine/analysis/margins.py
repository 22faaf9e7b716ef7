"""Whether a margin over a few paired games means anything."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev

# Student's t at 97.5%, for 1 to 19 degrees of freedom. The last serves, cautiously, for more.
T_975 = (
    *(12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228),
    *(2.201, 2.179, 2.160, 2.145, 2.131, 2.120, 2.110, 2.101, 2.093),
)
FEWEST_PAIRS = 3  # two equal margins have no spread, and would pass any test


def is_real(differences: Sequence[float]) -> bool:
    """A two-sided paired t-test at the 5% level."""
    games = len(differences)
    if games < FEWEST_PAIRS:
        return False
    critical = T_975[min(games - 1, len(T_975)) - 1]
    return abs(fmean(differences)) > critical * stdev(differences) / sqrt(games) + 1e-9
