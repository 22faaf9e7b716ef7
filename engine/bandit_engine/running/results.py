"""What many runs of one algorithm add up to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bandit_engine.algorithms.players import Player
from bandit_engine.core.best_arm import wanted_for
from bandit_engine.core.errors import BanditError, unknown
from bandit_engine.core.goal import MEASURES, MOST_REWARD, STEP_MEASURES, Goal, Measure, lacking
from bandit_engine.core.series import MeasuredRuns
from bandit_engine.environments.instance import Instance

Floats = NDArray[np.float64]


def check_measure(measure: str, instance: Instance, goal: Goal) -> None:
    """Refuse a measure that is unknown, or that the goal or the problem doesn't have."""
    known = [*MEASURES, *STEP_MEASURES, *goal.measures]
    if (name := measure.replace("-", "_")) not in known:
        if wanted := wanted_for(name, goal):
            raise BanditError(f"There is no {measure} here: it needs {wanted}.")
        raise unknown("measure", measure, known)
    if reason := lacking(name, instance.traits):
        raise BanditError(f"There is no {measure.replace('_', '-')} here: {reason}.")


@dataclass(frozen=True)
class Curve:
    """A measure's mean over runs at each of a result's `times`, with its standard error."""

    means: Floats
    errors: Floats | None  # None for a single run

    @property
    def mean(self) -> float:
        """The mean at the horizon."""
        return float(self.means[-1])

    @property
    def se(self) -> float | None:
        return None if self.errors is None else float(self.errors[-1])


@dataclass(frozen=True)
class Sums:
    """One measure over consecutive runs; `Measure` describes the arrays."""

    means: Floats
    squares: Floats
    finals: Floats

    @classmethod
    def of(cls, measure: Measure) -> "Sums":
        moments = np.asarray(measure.moments)
        return cls(moments[::2], moments[1::2], np.asarray(measure.finals))


@dataclass(frozen=True)
class Totals:
    """What consecutive runs add up to."""

    runs: int
    sums: Mapping[str, Sums]  # by the measure's name
    pulls: Floats

    @classmethod
    def of(cls, played: MeasuredRuns) -> "Totals":
        sums = {
            name: Sums.of(part)
            for name, part in vars(played.scorer).items()
            if isinstance(part, Measure)
        }
        return cls(played.runs, sums, np.asarray(played.pulls))

    def then(self, later: "Totals", keep: int) -> "Totals":
        """Add the later runs' totals by Chan's method, keeping the first `keep` runs' finals.

        Adding a single run rounds just as `Measure.add` does, so a chunk may be played run by run.
        """
        runs = self.runs + later.runs
        share = later.runs / runs

        def joined(first: Sums, second: Sums) -> Sums:
            if not len(first.means):  # a measure that isn't kept
                return first
            shift = second.means - first.means
            squares = first.squares + second.squares + shift**2 * ((1.0 - share) * later.runs)
            finals = first.finals
            if len(finals) < keep:
                finals = np.concatenate([finals, second.finals[: keep - len(finals)]])
            return Sums(first.means + shift * share, squares, finals)

        sums = {name: joined(first, later.sums[name]) for name, first in self.sums.items()}
        return Totals(runs, sums, self.pulls + later.pulls)

    def keeping(self, keep: int) -> "Totals":
        """Return the totals with the finals of only the first `keep` runs."""
        sums = {name: replace(s, finals=s.finals[:keep].copy()) for name, s in self.sums.items()}
        return replace(self, sums=sums)


@dataclass(frozen=True, repr=False)
class Result:
    """The figures of one algorithm's runs at one horizon."""

    player: Player
    instance: Instance
    horizon: int
    times: tuple[int, ...]  # the pulls at which the curves are measured
    totals: Totals
    goal: Goal = MOST_REWARD

    def __repr__(self) -> str:
        loss = f"{self.loss_measure}={self.curve(self.loss_measure).mean:.6g}"
        return f"<Result of {self.label}: horizon={self.horizon}, runs={self.runs}, {loss}>"

    @property
    def algorithm(self) -> str:
        return self.player.text

    @property
    def label(self) -> str:
        """The name for a legend or a table: `algorithm`, with a class's file cut short."""
        return self.player.label

    @property
    def runs(self) -> int:
        return self.totals.runs

    @property
    def measures(self) -> list[str]:
        """The names of the measures that it has."""
        kept = [name for name, sums in self.totals.sums.items() if len(sums.means)]
        return [name for name in kept if self.instance.has(name)]

    @property
    def loss_measure(self) -> str:
        """The name of the measure to rank by."""
        return self.goal.loss(self.instance.kind.loss)

    @property
    def charted(self) -> str:
        """The name of the measure that a chart shows, unless it is told otherwise."""
        return next(iter(self.goal.measures), self.loss_measure)

    def _sums(self, measure: str) -> Sums:
        check_measure(str(measure), self.instance, self.goal)
        name = measure.replace("-", "_")
        if not len(self.totals.sums[name].means):
            raise BanditError(
                f"There is no {name.replace('_', '-')} here: it is kept only with steps=True."
            )
        return self.totals.sums[name]

    def curve(self, measure: str) -> Curve:
        """Return one of `measures`, at each of `times`."""
        sums = self._sums(measure)
        errors = np.sqrt(sums.squares / (self.runs * (self.runs - 1))) if self.runs > 1 else None
        return Curve(sums.means, errors)

    @property
    def reward(self) -> Curve:
        return self.curve("reward")

    @property
    def regret(self) -> Curve:
        return self.curve("regret")

    @property
    def pseudo_regret(self) -> Curve | None:
        return self.curve("pseudo_regret") if self.instance.has("pseudo_regret") else None

    @property
    def best_share(self) -> Curve | None:
        """The share of the pulls so far that went to a best arm."""
        return self.curve("best_share") if self.instance.has("best_share") else None

    @property
    def step_reward(self) -> Curve:
        """The reward of the pull at each of `times`, or the mean of those since the time before."""
        return self.curve("step_reward")

    @property
    def step_best(self) -> Curve:
        """The share of the runs in which the pull at each of `times` went to a best arm."""
        return self.curve("step_best")

    @property
    def wrong(self) -> Curve:
        """The share of the runs that would name a worse arm than the best."""
        return self.curve("wrong")

    @property
    def simple_regret(self) -> Curve:
        return self.curve("simple_regret")

    @property
    def stopped_at(self) -> Curve:
        """The pulls that a run has made, which stop growing once it is sure."""
        return self.curve("stopped_at")

    @property
    def unfinished(self) -> Curve:
        return self.curve("unfinished")

    @property
    def pulls(self) -> Floats:
        """Each arm's mean number of pulls."""
        return self.totals.pulls / self.runs

    def finals(self, measure: str) -> Floats:
        """Return each kept run's final figure, such as its `reward` or `regret`, in run order."""
        kept = [name for name, sums in self.totals.sums.items() if len(sums.finals)]
        if kept and str(measure).replace("-", "_") not in kept:
            raise unknown("measure", measure, kept)
        return self._sums(measure).finals
