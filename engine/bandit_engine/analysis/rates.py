"""The lecture notes' claims on how regret grows with the horizon, put to the test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log
from statistics import linear_regression

from bandit_engine import bounds
from bandit_engine.analysis.published import RUNS
from bandit_engine.environments.instance import Instance
from bandit_engine.environments.named import hard
from bandit_engine.running.experiment import Experiment
from bandit_engine.running.results import Result

THREE_COINS = Instance([0.2, 0.5, 0.7])
HORIZONS = (1_000, 10_000, 100_000)
SLACK = 0.05  # how far a fitted power of T may be from the claimed one


@dataclass(frozen=True)
class Reading:
    horizon: int
    measured: float
    se: float | None
    theory: float

    @property
    def ratio(self) -> float:
        return self.measured / self.theory


@dataclass(frozen=True)
class Claim:
    algorithm: str
    statement: str
    readings: Sequence[Reading]
    finding: str
    holds: bool


def experiments(runs: int = RUNS, seed: int = 0) -> list[Experiment]:
    return [
        Experiment(THREE_COINS, ["etc", "ucb-horizon"], HORIZONS, runs, seed),
        Experiment(hard, ["ucb-horizon", "thompson"], HORIZONS, runs, seed),
    ]


def judge(results: Sequence[Result]) -> list[Claim]:
    """Return the verdicts, from the results of all the `experiments`, in order."""
    size = len(HORIZONS)
    etc, index, hard_index, hard_thompson = (
        results[first : first + size] for first in range(0, len(results), size)
    )
    return [
        grows_like(
            "etc",
            "On three coins, its regret grows like T^(2/3).",
            _regrets(etc, lambda arms, horizon: horizon ** (2 / 3)),
        ),
        stays_under(
            "etc",
            "Its regret is at most n T^(2/3) + 2 T^(2/3) √(ln(T)) + 2.",
            _regrets(etc, bounds.etc_regret),
        ),
        stays_under(
            "ucb-horizon",
            "It pulls a worse coin at most about 4 ln(T) / Δ² + 2 times.",
            [_nearest_its_limit(result) for result in index],
        ),
        stays_under(
            "ucb-horizon",
            "On hard, its regret is at most 2 √(nT ln(T)) + 2n.",
            _regrets(hard_index, bounds.ucb_horizon_worst_case),
        ),
        *(
            grows_like(
                row[0].algorithm,
                "On hard, its regret grows like √(nT).",
                _regrets(row, bounds.minimax_scale),
            )
            for row in (hard_index, hard_thompson)
        ),
    ]


def grows_like(algorithm: str, statement: str, readings: Sequence[Reading]) -> Claim:
    """Judge the claim that the readings and the theory have one slope on logarithmic axes."""
    times = [log(reading.horizon) for reading in readings]
    fitted = linear_regression(times, [log(reading.measured) for reading in readings]).slope
    claimed = linear_regression(times, [log(reading.theory) for reading in readings]).slope
    finding = f"the fitted power of T is {fitted:.3f}, against {claimed:.3f} ± {SLACK}"
    return Claim(algorithm, statement, readings, finding, abs(fitted - claimed) <= SLACK)


def stays_under(algorithm: str, statement: str, readings: Sequence[Reading]) -> Claim:
    """Judge the claim that no reading is above the theory's bound."""
    most = max(reading.ratio for reading in readings)
    return Claim(algorithm, statement, readings, f"it reaches {most:.0%} of the bound", most <= 1)


def _regrets(results: Sequence[Result], theory: Callable[[int, int], float]) -> list[Reading]:
    return [
        Reading(
            result.horizon,
            result.curve("pseudo_regret").mean,
            result.curve("pseudo_regret").se,
            theory(result.instance.arms, result.horizon),
        )
        for result in results
    ]


def _nearest_its_limit(result: Result) -> Reading:
    """Return the pulls of the worse arm that uses most of its allowance."""
    means, horizon = result.instance.means, result.horizon
    readings = [
        Reading(horizon, pulls, None, bounds.ucb_horizon_pulls(max(means) - mean, horizon))
        for mean, pulls in zip(means, result.pulls.tolist(), strict=True)
        if mean < max(means)
    ]
    return max(readings, key=lambda reading: reading.ratio)
