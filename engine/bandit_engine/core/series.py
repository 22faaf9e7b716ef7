"""Consecutive runs, summed up as they are played, so that no run is kept."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from bandit_engine.core.buffers import floats, integers_of
from bandit_engine.core.goal import MOST_REWARD, Goal
from bandit_engine.core.loop import Log, Run


class MeasuredRuns(ABC):
    """The runs from number `first`, each measured at `times`, of which the last is the horizon."""

    def __init__(
        self, run: Run, first: int, runs: int, times: Sequence[int], steps: bool, goal: Goal
    ) -> None:
        self.times = integers_of(times)
        self.scorer = goal.scorer(run.offer.values, len(times), runs, steps)
        self.first, self.runs = first, runs
        self.done = 0  # how many runs have finished
        self.point = 0  # the place in `times` of the next measurement
        self.pulls = floats(len(run.environment.pulls))

    @abstractmethod
    def play(self, pulls: int) -> int:
        """Make at most this many more pulls, and return how many runs are still to finish."""

    def finish(self, run: Run) -> None:
        self.scorer.finish(run, self.done)
        for arm in range(len(self.pulls)):
            self.pulls[arm] += run.environment.pulls[arm]
        self.done += 1
        self.point = 0


class Series(MeasuredRuns):
    """Plays its runs in turn. It can stop after any pull, and go on in plain or compiled code."""

    def __init__(
        self,
        run: Run,
        first: int,
        runs: int,
        times: Sequence[int],
        log: Log,
        steps: bool = False,
        goal: Goal = MOST_REWARD,
    ) -> None:
        super().__init__(run, first, runs, times, steps, goal)
        self.run, self.log = run, log

    def play(self, pulls: int) -> int:
        run = self.run
        while pulls > 0 and self.done < self.runs:
            if run.step.t == run.step.horizon:
                run.start(self.first + self.done)
            stop = min(self.times[self.point], run.step.t + pulls)
            pulls -= stop - run.step.t
            if self.scorer.advance(run, stop, self.log):
                for _ in range(self.point, len(self.times)):
                    self.measure()
                run.step.t = run.step.horizon  # so no run is under way
            elif stop == self.times[self.point]:
                self.measure()
        return self.runs - self.done

    def measure(self) -> None:
        self.scorer.measure(self.run, self.point, self.done)
        self.point += 1
        if self.point == len(self.times):
            self.finish(self.run)
