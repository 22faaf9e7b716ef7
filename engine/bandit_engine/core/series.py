"""Consecutive runs, summed up as they are played, so that no run is kept."""

from collections.abc import Sequence

from bandit_engine.core.buffers import floats, integers_of
from bandit_engine.core.loop import Log, Run

MEASURES = ("reward", "regret", "pseudo_regret", "best_share")
STEP_MEASURES = ("step_reward", "step_best")  # of a pull by itself; kept only if asked for
FINALS = MEASURES[:3]  # those that are kept for each run


class Series:
    """It can stop after any pull, and go on from there in plain or in compiled code."""

    def __init__(
        self, run: Run, first: int, runs: int, times: Sequence[int], log: Log, steps: bool = False
    ) -> None:
        """The runs from number `first`, each measured at `times`. The last is the horizon."""
        self.steps = steps
        self.width = 2 * len(MEASURES + STEP_MEASURES if steps else MEASURES)
        self.last_t = self.last_best_pulls = 0  # at the time before, like the next
        self.last_reward = 0.0
        self.run, self.log, self.times = run, log, integers_of(times)
        self.first, self.runs = first, runs
        self.done = 0  # runs
        self.point = 0  # the next of the times
        # For each time and measure, the mean and the summed squared deviations (Welford's method).
        self.moments = floats(len(times) * self.width)
        self.finals = floats(runs * len(FINALS))
        self.pulls = floats(len(run.environment.pulls))

    def play(self, pulls: int) -> int:
        """Make at most this many more pulls. It returns how many runs are still to finish."""
        run = self.run
        while pulls > 0 and self.done < self.runs:
            if run.step.t == run.step.horizon:
                run.start(self.first + self.done)
            t = min(self.times[self.point], run.step.t + pulls)
            pulls -= t - run.step.t
            run.advance(t, self.log)
            if t == self.times[self.point]:
                self.measure(t)
                if t == run.step.horizon:
                    self.finish(t)
        return self.runs - self.done

    def measure(self, t: int) -> None:
        environment, at, share = (
            self.run.environment,
            self.width * self.point,
            1.0 / (self.done + 1),
        )
        self.gather(at, environment.reward, share)
        self.gather(at + 2, environment.regret(t), share)
        self.gather(at + 4, environment.pseudo_regret, share)
        self.gather(at + 6, environment.best_pulls / t, share)
        if self.steps:
            self.measure_steps(t, at + 8, share)
        self.point += 1

    def measure_steps(self, t: int, at: int, share: float) -> None:
        """The mean of the pulls since the time before, which may be just one."""
        reward, best_pulls = self.run.environment.reward, self.run.environment.best_pulls
        each = 1.0 / (t - self.last_t)
        self.gather(at, (reward - self.last_reward) * each, share)
        self.gather(at + 2, (best_pulls - self.last_best_pulls) * each, share)
        self.last_t, self.last_reward, self.last_best_pulls = t, reward, best_pulls

    def gather(self, at: int, sample: float, share: float) -> None:
        deviation = sample - self.moments[at]
        self.moments[at] += deviation * share
        self.moments[at + 1] += deviation * deviation * (1.0 - share)

    def finish(self, t: int) -> None:
        environment, at = self.run.environment, 3 * self.done
        self.finals[at] = environment.reward
        self.finals[at + 1] = environment.regret(t)
        self.finals[at + 2] = environment.pseudo_regret
        for arm in range(len(self.pulls)):
            self.pulls[arm] += environment.pulls[arm]
        self.done += 1
        self.point = self.last_t = self.last_best_pulls = 0
        self.last_reward = 0.0
