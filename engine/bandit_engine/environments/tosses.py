"""The environment of coins, on which those of other kinds build. All players share its tape."""

from math import inf
from typing import TYPE_CHECKING

from bandit_engine.core.buffers import floats, floats_of, integers, integers_of
from bandit_engine.core.chance import MEANS, TAPE, child, stream_key, uniform_at
from bandit_engine.core.environment import Environment
from bandit_engine.core.rule import Offer

if TYPE_CHECKING:
    from bandit_engine.environments.instance import Instance


def drawn_mean(seed: int, run: int, arm: int) -> float:
    """Return the mean that a run draws uniformly for a coin."""
    return uniform_at(stream_key(seed, run, MEANS) + arm)


class Tosses(Environment):
    """Pays rewards of 0 or 1. A phase is a stretch of pulls in which no mean or arm changes."""

    def __init__(self, instance: "Instance", horizon: int) -> None:
        super().__init__(instance.arms)
        starts = instance.phase_starts(horizon)
        self.fresh = instance.kind.fresh
        self.values = floats_of(instance.values)
        self.phase_ends = integers_of([*(start - 1 for start in starts[1:]), horizon])
        self.phase_means, self.phase_open = floats(0), integers(0)  # a row for each phase
        for start in starts:
            self.phase_means.extend(instance.chances_at(start))
            self.phase_open.extend(instance.open_at(start))
        self.phase = self.phase_end = 0
        self.tapes = integers(instance.arms)  # where each arm's luck begins
        self.means = floats(instance.arms)
        self.gaps = floats(instance.arms)  # how far each arm's value × mean is under the best
        self.best = 0.0  # the highest value × mean of an open arm
        self.settled = 0  # the pulls that had been made when `best` last changed
        self.ideal = 0.0  # what the best arms would have earned in those pulls

    def reset(self, seed: int, run: int) -> None:
        tape = stream_key(seed, run, TAPE)
        for arm in range(len(self.tapes)):
            self.tapes[arm] = child(tape, arm)
            self.pulls[arm] = 0
        self.deal(seed, run)
        self.phase = self.phase_end = self.settled = self.best_pulls = 0
        self.best = self.ideal = self.reward = self.pseudo_regret = 0.0

    def deal(self, seed: int, run: int) -> None:
        """Draw whatever else the seed decides."""
        if self.fresh:
            for arm in range(len(self.means)):
                self.means[arm] = drawn_mean(seed, run, arm)

    def offer(self, offer: Offer, t: int) -> None:
        if t > self.phase_end:
            self.enter_phase(offer)
            self.find_gaps(offer, t)

    def enter_phase(self, offer: Offer) -> None:
        self.phase_end, row = self.phase_ends[self.phase], self.phase * len(self.means)
        for arm in range(len(self.means)):
            offer.open[arm] = self.phase_open[row + arm]
            if not self.fresh:
                self.means[arm] = self.phase_means[row + arm]
        offer.phase = self.phase = self.phase + 1

    def find_gaps(self, offer: Offer, t: int) -> None:
        """Work out each arm's gap, as the means or the open arms have changed at pull `t`."""
        self.ideal += self.best * (t - 1 - self.settled)
        self.settled, best = t - 1, -inf
        for arm in range(len(self.means)):
            if offer.open[arm]:
                best = max(best, self.values[arm] * self.means[arm])
        for arm in range(len(self.means)):
            gap = best - self.values[arm] * self.means[arm]
            self.gaps[arm] = gap if gap > 1e-15 * abs(best) else 0.0  # 3 × 0.1 ties with 0.3
        self.best = best

    def pull(self, arm: int, t: int) -> float:
        """Return the arm's next reward. Its k-th depends on (seed, run, arm, k) alone."""
        self.pulls[arm] = count = self.pulls[arm] + 1
        outcome = self.draw(arm, self.tapes[arm] + count)
        gap = self.gaps[arm]
        self.reward += self.values[arm] * outcome
        self.pseudo_regret += gap
        self.best_pulls += gap == 0.0
        return outcome

    def draw(self, arm: int, position: int) -> float:
        return 1.0 if uniform_at(position) < self.means[arm] else 0.0

    def regret(self, t: int) -> float:
        return self.ideal + self.best * (t - self.settled) - self.reward

    def gap(self, arm: int) -> float:
        return self.gaps[arm]
