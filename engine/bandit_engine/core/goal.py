"""What a run is for. A goal decides when a run stops and what is measured, whatever the problem."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.copies import ABREAST
from bandit_engine.core.loop import Log, Run
from bandit_engine.core.needs import Trait, refusal
from bandit_engine.core.rule import Problem

MEASURES = ("reward", "regret", "pseudo_regret", "best_share")
STEP_MEASURES = ("step_reward", "step_best")  # of a pull by itself; kept only if asked for
FINALS = MEASURES[:3]  # those that are kept for each run
REGRETS = ("regret", "pseudo_regret")
# What a measure takes for granted: these need arms with means, one of which is the best.
NEEDS = {measure: [Trait.SHARED_LUCK] for measure in ("pseudo_regret", "best_share", "step_best")}


def lacking(measure: str, traits: Collection[Trait]) -> str | None:
    """Return a phrase on why a problem with these traits has no such measure, or else None."""
    return refusal(NEEDS.get(measure, ()), traits)


class Measure:
    """One figure, summed over runs at each of a series' times by Welford's method."""

    def __init__(self, points: int, kept: int = 0) -> None:
        self.moments = floats(2 * points)  # for each time, the mean and the summed squared errors
        self.finals = floats(kept)  # each run's figure at the last time, if those are kept

    def add(self, point: int, done: int, figure: float) -> None:
        """Take in the figure of the run that follows `done` others."""
        at, share = 2 * point, 1.0 / (done + 1)
        deviation = figure - self.moments[at]
        self.moments[at] += deviation * share
        self.moments[at + 1] += deviation * deviation * (1.0 - share)


class Scorer(ABC):
    """Stops and measures a series of runs for a goal. It is compiled with the rule.

    Each of its attributes that is a `Measure` appears in the results, under the attribute's name.
    """

    def advance(self, run: Run, stop: int, log: Log) -> bool:
        """Play on to pull `stop`, and return whether the run met its goal on the way and ended."""
        run.advance(stop, log)
        return False

    def met(self, t: int, arm: int, outcome: float) -> bool:
        """Take in a pull that was made outside `advance`, and return whether it ends the run."""
        return False

    @abstractmethod
    def measure(self, run: Run, point: int, done: int) -> None:
        """Add the run's figures as they stand. One that ended is measured at each later time."""

    @abstractmethod
    def finish(self, run: Run, done: int) -> None:
        """Keep the final figures of a run that has been measured for the last time."""


class Goal(ABC):
    """What a run is for. A subclass is a frozen dataclass of the goal's settings."""

    name: ClassVar[str]  # as `--goal` takes it
    delta: float | None = None  # how often a sure answer may be wrong, if runs stop once sure
    abreast: ClassVar[bool] = False  # whether `Lanes` can play its runs

    @abstractmethod
    def scorer(self, values: Sequence[float], points: int, runs: int, steps: bool) -> Scorer:
        """Return what measures so many runs at so many times; with `steps`, single pulls too."""

    @property
    def measures(self) -> Sequence[str]:
        """The measures that it adds to the earnings. By default, a chart shows the first."""
        return ()

    @property
    def bound_measures(self) -> Sequence[str]:
        """The measures on which the theory sets bounds."""
        return ()

    @property
    def on_bounds(self) -> str:
        """A phrase that says what the bounds are on, or why there are none."""
        return "none are known for this goal"

    @property
    def settings(self) -> dict[str, object]:
        """What is recorded beside its results, by the keywords that `simulate` takes."""
        return {"goal": self.name, **vars(self)}

    def loss(self, usual: str) -> str:
        """Return the measure to rank by, given the one that the kind of problem would use."""
        return usual

    def line_ups(self) -> tuple[str, str] | None:
        """Return the usual algorithms for a game and for a chart, if they are not the kind's."""
        return None

    def objection(self, traits: Collection[Trait], worths: Iterable[float]) -> str | None:
        """Return why a problem can't have this goal, given each arm's value × mean if known."""
        return None

    def told(self, problem: Problem) -> Problem:
        """Return the problem with whatever a rule may know of the goal."""
        return problem

    def to_the_horizon(self) -> "Goal":
        """Return the same goal, for runs that never stop early."""
        return self


@dataclass(frozen=True)
class MostReward(Goal):
    """Earn as much as can be by the horizon."""

    name: ClassVar[str] = "reward"
    abreast: ClassVar[bool] = True
    bound_measures, on_bounds = REGRETS, "the bounds are on regret"

    @property
    def settings(self) -> dict[str, object]:
        return {}  # the usual goal is left out of results

    def scorer(self, values: Sequence[float], points: int, runs: int, steps: bool) -> Scorer:
        return Earnings(points, runs, steps)


MOST_REWARD = MostReward()


class Earnings(Scorer):
    """Measures reward and regret.

    Compiled code has no `super`, so a subclass calls `measure_earnings` and `finish_earnings`.
    """

    def __init__(self, points: int, runs: int, steps: bool) -> None:
        self.reward, self.regret = Measure(points, runs), Measure(points, runs)
        self.pseudo_regret, self.best_share = Measure(points, runs), Measure(points)
        self.step_reward, self.step_best = Measure(points * steps), Measure(points * steps)
        # As they were at the last measurement, for each run that may be played side by side.
        self.last_t, self.last_best_pulls = integers(ABREAST), integers(ABREAST)
        self.last_reward = floats(ABREAST)

    def measure(self, run: Run, point: int, done: int) -> None:
        self.measure_earnings(run, point, done)

    def finish(self, run: Run, done: int) -> None:
        self.finish_earnings(run, done)

    def measure_earnings(self, run: Run, point: int, done: int) -> None:
        environment, t = run.environment, run.step.t
        self.reward.add(point, done, environment.reward)
        self.regret.add(point, done, environment.regret(t))
        self.pseudo_regret.add(point, done, environment.pseudo_regret)
        self.best_share.add(point, done, environment.best_pulls / t)
        if len(self.step_reward.moments):
            self.measure_steps(run, point, done)

    def measure_steps(self, run: Run, point: int, done: int) -> None:
        """Add the means over the pulls since the last measurement, which may be just one pull."""
        reward, best_pulls = run.environment.reward, run.environment.best_pulls
        place = done % ABREAST
        if point == 0:
            self.last_t[place], self.last_reward[place], self.last_best_pulls[place] = 0, 0.0, 0
        each = 1.0 / (run.step.t - self.last_t[place])
        self.step_reward.add(point, done, (reward - self.last_reward[place]) * each)
        self.step_best.add(point, done, (best_pulls - self.last_best_pulls[place]) * each)
        self.last_t[place], self.last_reward[place] = run.step.t, reward
        self.last_best_pulls[place] = best_pulls

    def finish_earnings(self, run: Run, done: int) -> None:
        self.reward.finals[done] = run.environment.reward
        self.regret.finals[done] = run.environment.regret(run.step.t)
        self.pseudo_regret.finals[done] = run.environment.pseudo_regret
