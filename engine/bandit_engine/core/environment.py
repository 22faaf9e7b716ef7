"""An environment holds a problem's secrets, pays the rewards, and keeps the score."""

from abc import ABC, abstractmethod

from bandit_engine.core.buffers import integers
from bandit_engine.core.rule import Offer


class Constant:
    """A part of an environment that no run changes. Saved states share it, however large it is."""


class Environment(ABC):
    """What pays a run's rewards. It is compiled with the rule, in the same subset of Python."""

    def __init__(self, arms: int) -> None:
        # The score of this run so far.
        self.reward = 0.0
        self.pseudo_regret = 0.0
        self.best_pulls = 0
        self.pulls = integers(arms)
        self.remark = 0  # a number to log with the latest pull, whose meaning is the subclass's

    @abstractmethod
    def reset(self, seed: int, run: int) -> None:
        """Draw whatever the seed decides for this run, and clear the score."""

    @abstractmethod
    def offer(self, offer: Offer, t: int) -> None:
        """Bring the offer up to date for pull `t`."""

    @abstractmethod
    def pull(self, arm: int, t: int) -> float:
        """Return the reward, before the arm's value multiplies it."""

    @abstractmethod
    def regret(self, t: int) -> float:
        """Return the regret after pull `t`, which is the latest."""

    def gap(self, arm: int) -> float:
        """Return how far the arm's value × mean is under the best arm's, or 0 if it has none."""
        return 0.0
