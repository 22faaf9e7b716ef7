"""An opponent that learns the player's habits. The arm that it expects pays 0, and the rest 1."""

from math import nan

from bandit_engine.core.buffers import integers
from bandit_engine.core.chance import GUESSES, stream_key, uniform_at
from bandit_engine.core.environment import Environment
from bandit_engine.core.rule import Offer


class Adversary(Environment):
    """It expects the arm that has most often followed the last two choices, with ties at random."""

    def __init__(self, arms: int) -> None:
        super().__init__(arms)
        self.pseudo_regret = nan  # its arms have no means
        self.followed = integers(arms**3)  # for each two choices, how often each arm came next
        self.guessed = integers(arms)  # how often each arm was the one that paid 0
        self.earlier = self.latest = self.key = 0

    def reset(self, seed: int, run: int) -> None:
        self.key = stream_key(seed, run, GUESSES)
        self.earlier = self.latest = 0
        self.reward = 0.0
        for arm in range(len(self.pulls)):
            self.pulls[arm] = self.guessed[arm] = 0
        for habit in range(len(self.followed)):
            self.followed[habit] = 0

    def row(self) -> int:
        return (self.earlier * len(self.pulls) + self.latest) * len(self.pulls)

    def offer(self, offer: Offer, t: int) -> None:
        """The guess is made here, before the choice."""
        row, most, tied = self.row(), 0, 0
        for arm in range(len(self.pulls)):
            most = max(most, self.followed[row + arm])
        for arm in range(len(self.pulls)):
            tied += self.followed[row + arm] == most
        skip = int(uniform_at(self.key + t) * tied)
        for arm in range(len(self.pulls)):
            skip -= self.followed[row + arm] == most
            if skip < 0:
                self.guess = arm
                break

    def pull(self, arm: int, t: int) -> float:
        if t > 2:
            self.followed[self.row() + arm] += 1
        self.earlier, self.latest = self.latest, arm
        self.pulls[arm] += 1
        self.guessed[self.guess] += 1
        outcome = 0.0 if arm == self.guess else 1.0
        self.reward += outcome
        return outcome

    def regret(self, t: int) -> float:
        """Against the one arm that would have paid most on the rewards that it set."""
        fewest = t
        for arm in range(len(self.guessed)):
            fewest = min(fewest, self.guessed[arm])
        return t - fewest - self.reward
