"""What a real test recorded, and the environment that replays it to a rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.core.buffers import Floats, Integers, fill
from bandit_engine.core.environment import Constant, Environment
from bandit_engine.core.rule import Offer


class Visits(Constant):
    """The arm that each visitor was given and the reward that came of it, in order."""

    def __init__(self, arms: Integers, rewards: Floats) -> None:
        self.arms, self.rewards = arms, rewards


@dataclass(frozen=True)
class Counts:
    """How often each arm was tried and how often it succeeded, in a row for each period."""

    trials: Sequence[Sequence[int]]
    successes: Sequence[Sequence[int]]


@dataclass(frozen=True)
class ArmLog:
    """A log with a row for each visitor, or a table of counts."""

    names: Sequence[str]  # of the arms
    arm_heading: str
    reward_heading: str
    data: Visits | Counts


class LogReplay(Environment):
    """Pays a pull from the next row that has its arm, and passes over the rows before that.

    This is the replay of Li, Chu, Langford and Wang (2011). A rule keeps to its choice until a row
    matches it, so the log's arms need not have equal shares. Each run starts further into the log,
    and goes round it once; pulls after that pay nothing and aren't counted. The rule is told each
    reward less `origin`, divided by `unit`.
    """

    def __init__(self, visits: Visits, arms: int, runs: int, origin: float, unit: float) -> None:
        super().__init__(arms)
        self.visits, self.runs, self.origin, self.unit = visits, runs, origin, unit
        self.row = self.left = 0  # the next row to look at, and how many are still to come
        self.squares = 0.0  # of the rewards so far

    def reset(self, seed: int, run: int) -> None:
        self.left = len(self.visits.arms)
        self.row = self.left * run // self.runs
        self.reward = self.squares = 0.0
        fill(self.pulls, 0)

    def offer(self, offer: Offer, t: int) -> None:
        """Leave every arm open."""

    def pull(self, arm: int, t: int) -> float:
        arms = self.visits.arms
        while self.left:
            row = self.row
            self.row, self.left = row + 1 if row + 1 < len(arms) else 0, self.left - 1
            if arms[row] == arm:
                reward = self.visits.rewards[row]
                self.pulls[arm] += 1
                self.reward += reward
                self.squares += reward * reward
                return (reward - self.origin) / self.unit
        return 0.0

    def regret(self, t: int) -> float:
        """Return 0, since a log doesn't say what the other arms would have paid."""
        return 0.0
