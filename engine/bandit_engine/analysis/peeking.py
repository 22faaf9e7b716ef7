"""A test of two coins, looked at once or after every batch, beside the rule for being sure.

All three weigh the same evidence, and differ only in the line that it must pass. The ordinary test
is that of the likelihood ratio: between like coins, twice the evidence is χ² with one degree of
freedom.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from bandit_engine.core.evidence import evidence, proved_threshold
from bandit_engine.running.results import Floats


@dataclass(frozen=True)
class Stops:
    """When the runs of one way of testing named a winner."""

    times: NDArray[np.int64]  # the tosses of both coins together, at each look
    named: Floats  # the share of the runs that had named one by then
    line: float  # the evidence that it asks for at the last look

    @property
    def stopped_at(self) -> float:
        """The mean number of tosses. A run that names nobody makes them all."""
        return float(self.times[-1] - self.named[:-1] @ np.diff(self.times))


def evidence_at_looks(
    means: Sequence[float], batch: int, looks: int, runs: int, seed: int
) -> Floats:
    """Return each run's evidence for its leader, with a row for each batch of tosses of each coin.

    The totals are drawn first and then dealt among the batches, so that a run ends the same
    however often it is looked at.
    """
    chance, each = np.random.default_rng(seed), batch * looks
    totals = chance.binomial(each, means, (runs, 2))
    heads, rows = np.zeros_like(totals), []
    for made in range(0, each, batch):
        to_come = totals - heads
        heads += chance.hypergeometric(to_come, each - made - to_come, batch)
        tosses = made + batch
        shares = (np.sort(heads) / tosses).tolist()
        rows.append([evidence(tosses, high, tosses, low) for low, high in shares])
    return np.array(rows)


def ways_of_testing(
    means: Sequence[float], batch: int, looks: int, delta: float, runs: int, seed: int
) -> dict[str, Stops]:
    """Test the same tosses `once`, by `peeking` at every look, and by the stopping `rule`."""
    times = 2 * batch * np.arange(1, looks + 1)
    ordinary = NormalDist().inv_cdf(delta / 2) ** 2 / 2
    lines = {
        "once": np.where(times == times[-1], ordinary, np.inf),
        "peeking": np.full(looks, ordinary),
        "rule": np.array([proved_threshold(t, 2, delta) for t in times]),
    }
    seen = evidence_at_looks(means, batch, looks, runs, seed)
    return {
        name: Stops(times, np.logical_or.accumulate(seen > line[:, None]).mean(1), float(line[-1]))
        for name, line in lines.items()
    }
