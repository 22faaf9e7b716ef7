"""The distributions that an arm's rewards may have, other than a coin's."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose

from bandit_engine.core.errors import BanditError, checked
from bandit_engine.environments.fields import in_order, settle

MAX_MEAN = 1e9  # of a normal arm, either side of 0
MAX_SD = 1e6


@dataclass(frozen=True)
class Table:
    """Rewards in [0, 1], each with its probability."""

    rewards: Sequence[float]
    probabilities: Sequence[float]

    def __post_init__(self) -> None:
        rewards = tuple(checked("A reward", each) for each in in_order("rewards", self.rewards))
        given = in_order("probabilities", self.probabilities)
        chances = tuple(checked("A probability", chance) for chance in given)
        if len(rewards) != len(chances):
            raise BanditError(f"{len(rewards)} rewards need as many probabilities.")
        if not isclose(sum(chances), 1, abs_tol=1e-9):
            raise BanditError(f"The probabilities must add up to 1, not {sum(chances):.10g}.")
        settle(self, "rewards", rewards)
        settle(self, "probabilities", chances)

    @property
    def mean(self) -> float:
        return min(1, sum(r * p for r, p in zip(self.rewards, self.probabilities, strict=True)))


@dataclass(frozen=True)
class Beta:
    """Rewards drawn from Beta(a, b)."""

    a: float
    b: float

    def __post_init__(self) -> None:
        for constant in (self.a, self.b):
            checked("A Beta's constant", constant, 0.1, 1e6)

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)


@dataclass(frozen=True)
class Normal:
    """Rewards from a bell curve. They can be any number, and so can its mean."""

    mean: float
    sd: float = 1.0

    def __post_init__(self) -> None:
        settle(self, "mean", checked("A mean", self.mean, -MAX_MEAN, MAX_MEAN))
        settle(self, "sd", checked("A standard deviation", self.sd, 0, MAX_SD))


Shape = Table | Beta | Normal | None  # None is a coin
