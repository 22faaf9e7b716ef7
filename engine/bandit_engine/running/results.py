"""What many runs of one algorithm add up to."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bandit_engine.algorithms.players import Player
from bandit_engine.core.errors import BanditError, unknown
from bandit_engine.core.needs import Trait, refusal
from bandit_engine.core.series import FINALS, MEASURES, STEP_MEASURES, Series
from bandit_engine.environments.instance import Instance

Floats = NDArray[np.float64]

# What a measure takes for granted: these need arms with means, one of which is the best.
NEEDS = {measure: [Trait.SHARED_LUCK] for measure in ("pseudo_regret", "best_share", "step_best")}
HINDSIGHT = "the best arm in hindsight"  # what regret is against, where an adversary sets rewards


def check_measure(measure: str, instance: Instance) -> None:
    if reason := refusal(NEEDS.get(measure.replace("-", "_"), ()), instance.traits):
        raise BanditError(f"There is no {measure.replace('_', '-')} here: {reason}.")


@dataclass(frozen=True)
class Curve:
    """A measure's mean over runs at each of a result's `times`, with its standard error."""

    means: Floats
    errors: Floats | None  # None for a single run

    @property
    def mean(self) -> float:
        """At the horizon, like `se`."""
        return float(self.means[-1])

    @property
    def se(self) -> float | None:
        return None if self.errors is None else float(self.errors[-1])


@dataclass(frozen=True)
class Batch:
    """The sums of consecutive runs; `Series` describes the arrays."""

    runs: int
    moments: Floats
    finals: Floats
    pulls: Floats

    @classmethod
    def of(cls, series: Series) -> "Batch":
        moments = np.asarray(series.moments).reshape(len(series.times), -1, 2)
        finals = np.asarray(series.finals).reshape(-1, len(FINALS))
        return cls(series.runs, moments, finals, np.asarray(series.pulls))

    def then(self, later: "Batch", keep: int) -> "Batch":
        """Both batches as one (Chan's method), with the finals of the first `keep` runs."""
        runs = self.runs + later.runs
        shift = later.moments[..., 0] - self.moments[..., 0]
        means = self.moments[..., 0] + shift * (later.runs / runs)
        squares = self.moments[..., 1] + later.moments[..., 1]
        squares += shift**2 * (self.runs * later.runs / runs)
        finals = self.finals
        if len(finals) < keep:
            finals = np.concatenate([finals, later.finals[: keep - len(finals)]])
        return Batch(runs, np.stack([means, squares], axis=-1), finals, self.pulls + later.pulls)


@dataclass(frozen=True, repr=False)
class Result:
    player: Player
    instance: Instance
    horizon: int
    times: tuple[int, ...]  # the pulls at which the curves are measured
    batch: Batch

    def __repr__(self) -> str:
        loss = f"{self.loss_measure}={self.curve(self.loss_measure).mean:.6g}"
        return f"<Result of {self.label}: horizon={self.horizon}, runs={self.runs}, {loss}>"

    @property
    def algorithm(self) -> str:
        return self.player.text

    @property
    def label(self) -> str:
        """For a legend or a table: `algorithm`, with a class's file cut short."""
        return self.player.label

    @property
    def runs(self) -> int:
        return self.batch.runs

    @property
    def measures(self) -> list[str]:
        """Those of MEASURES and STEP_MEASURES that it has."""
        kept = (MEASURES + STEP_MEASURES)[: self.batch.moments.shape[1]]
        return [each for each in kept if not refusal(NEEDS.get(each, ()), self.instance.traits)]

    @property
    def loss_measure(self) -> str:
        """The one to rank by: pseudo-regret, where there is such a thing."""
        return "regret" if self.instance.adversary else "pseudo_regret"

    def _column(self, measure: str, known: tuple[str, ...]) -> int:
        if (name := str(measure).replace("-", "_")) not in known:
            raise unknown("measure", measure, known)
        check_measure(name, self.instance)
        if name not in self.measures:
            raise BanditError(
                f"There is no {name.replace('_', '-')} here: it is kept only with steps=True."
            )
        return known.index(name)

    def curve(self, measure: str) -> Curve:
        """One of `measures`."""
        means, squares = self.batch.moments[:, self._column(measure, MEASURES + STEP_MEASURES)].T
        errors = np.sqrt(squares / (self.runs * (self.runs - 1))) if self.runs > 1 else None
        return Curve(means, errors)

    @property
    def reward(self) -> Curve:
        return self.curve("reward")

    @property
    def regret(self) -> Curve:
        return self.curve("regret")

    @property
    def pseudo_regret(self) -> Curve | None:
        return None if self.instance.adversary else self.curve("pseudo_regret")

    @property
    def best_share(self) -> Curve | None:
        """The share of the pulls so far that went to a best arm."""
        return None if self.instance.adversary else self.curve("best_share")

    @property
    def step_reward(self) -> Curve:
        """The reward of the pull at each of `times`, or the mean of those since the time before."""
        return self.curve("step_reward")

    @property
    def step_best(self) -> Curve:
        """Likewise, the share of the runs in which that pull went to a best arm."""
        return self.curve("step_best")

    @property
    def pulls(self) -> Floats:
        """Each arm's mean number of pulls."""
        return self.batch.pulls / self.runs

    def finals(self, measure: str) -> Floats:
        """Each kept run's final `reward`, `regret` or `pseudo_regret`, in run order."""
        return self.batch.finals[:, self._column(measure, FINALS)]
