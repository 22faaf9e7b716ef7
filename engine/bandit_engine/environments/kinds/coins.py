"""Coins, whose means are given or drawn. An arm may instead have a shape, such as a Beta."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING, Any, Self

from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.chance import MEANS, Stream, child, stream_key, uniform_at
from bandit_engine.core.environment import Environment
from bandit_engine.core.errors import BanditError, checked
from bandit_engine.core.variates import beta, normal_at
from bandit_engine.environments.fields import in_order, settle
from bandit_engine.environments.kinds.arms import ShapedArms
from bandit_engine.environments.kinds.kind import Draw, Json
from bandit_engine.environments.schedule import Change
from bandit_engine.environments.shapes import Beta, Normal, Shape, Table
from bandit_engine.environments.tosses import Tosses, drawn_mean

if TYPE_CHECKING:
    from bandit_engine.environments.instance import Instance

COIN, TABLE, BETA, NORMAL = 0, 1, 2, 3
BETA_WEIGHT = 8  # a + b, when an arm with a shape is given a new mean


@dataclass(frozen=True)
class CoinKind(ShapedArms):
    name, phrase = "coins", "coins"

    prior: Sequence[float] | None = None  # A and B of the Beta from which fresh means are drawn

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fresh or any(self.shapes):
            self.refuse_changes()
        for change in self.changes:
            for mean in change.means:
                checked(f"A mean from pull {change.at}", mean)
        if self.fresh and any(self.shapes):
            raise BanditError("Only plain coins can be drawn afresh: a shape sets its arm's mean.")
        if self.prior is not None:
            self._take_prior(in_order("prior", self.prior))

    def _take_prior(self, given: Sequence[float]) -> None:
        if not self.fresh:
            raise BanditError("A prior is for coins that are drawn afresh, not for given means.")
        if len(given) != 2:
            raise BanditError(f"A prior is two numbers, like 1,50, not {len(given)}.")
        a, b = (checked("Each number of a prior", each, 0.1, 1e6) for each in given)
        settle(self, "prior", None if a == b == 1 else (a, b))
        settle(self, "means", (a / (a + b),) * len(self.means))

    @classmethod
    def claims(cls, keywords: Mapping[str, Any]) -> bool:
        return True

    def environment(self, instance: "Instance", horizon: int) -> Environment:
        if self.prior:
            return FromPrior(instance, horizon, self.prior)
        if any(self.shapes):
            return Shaped(instance, horizon, self.shapes)
        return Tosses(instance, horizon)

    @property
    def uniform(self) -> bool:
        return self.fresh and not self.prior

    @property
    def told(self) -> Json:
        return {"prior": self.prior}

    def drawn(self, seed: int, run: int) -> Self:
        if not self.fresh:
            return self
        arms = range(len(self.means))
        if self.prior:
            a, b = self.prior
            means = [mean_from_prior(Stream(), seed, run, arm, a, b) for arm in arms]
        else:
            means = [drawn_mean(seed, run, arm) for arm in arms]
        return replace(self, means=means, fresh=False, prior=None)

    def refigured(self, draw: Draw, order: Sequence[int]) -> Self:
        means = draw()
        shapes = [
            shape and Beta(BETA_WEIGHT * mean, BETA_WEIGHT * (1 - mean))
            for shape, mean in zip(self.shapes, means, strict=True)
        ]
        changes = [Change(change.at, draw()) for change in self.changes]
        return replace(self, means=means, shapes=shapes, changes=changes)

    def details(self) -> Json:
        return super().details() | {"prior": self.prior}

    def stored(self) -> Json:
        return super().stored() | {"prior": self.prior}

    @classmethod
    def stores(cls, stored: Json) -> bool:
        return bool(stored["kind"] == "arms")

    @classmethod
    def restored(cls, stored: Json) -> Self:
        return replace(super().restored(stored), prior=stored.get("prior"))


def mean_from_prior(stream: Stream, seed: int, run: int, arm: int, a: float, b: float) -> float:
    """Return the mean that a run draws from Beta(a, b) for a coin. It overwrites `stream`."""
    stream.position = child(stream_key(seed, run, MEANS), arm)
    return beta(stream, a, b)


class FromPrior(Tosses):
    """Coins whose means each run draws from a Beta distribution."""

    def __init__(self, instance: "Instance", horizon: int, prior: Sequence[float]) -> None:
        super().__init__(instance, horizon)
        self.a, self.b = prior
        self.stream = Stream()

    def deal(self, seed: int, run: int) -> None:
        for arm in range(len(self.means)):
            self.means[arm] = mean_from_prior(self.stream, seed, run, arm, self.a, self.b)


class Shaped(Tosses):
    """Arms whose rewards may also come from a table, a Beta or a bell curve."""

    def __init__(self, instance: "Instance", horizon: int, shapes: Sequence[Shape]) -> None:
        super().__init__(instance, horizon)
        self.families = integers(instance.arms, COIN)
        self.starts = integers(instance.arms)  # of each arm's constants
        self.constants = floats(0)
        self.stream = Stream()
        for arm, shape in enumerate(shapes):
            self.starts[arm] = len(self.constants)
            if isinstance(shape, Beta):
                self.families[arm] = BETA
                self.constants.extend((shape.a, shape.b))
            elif isinstance(shape, Normal):
                self.families[arm] = NORMAL
                self.constants.append(shape.sd)
            elif isinstance(shape, Table):
                self.families[arm] = TABLE
                for row in zip(accumulate(shape.probabilities), shape.rewards, strict=True):
                    self.constants.extend(row)
                self.constants[-2] = inf

    def draw(self, arm: int, position: int) -> float:
        family, at = self.families[arm], self.starts[arm]
        if family == BETA:
            self.stream.position = child(position, 0)
            return beta(self.stream, self.constants[at], self.constants[at + 1])
        if family == NORMAL:
            return self.means[arm] + self.constants[at] * normal_at(self.stream, position)
        luck = uniform_at(position)
        if family == COIN:
            return 1.0 if luck < self.means[arm] else 0.0
        while luck >= self.constants[at]:  # rows of cumulative probability and reward
            at += 2
        return self.constants[at + 1]
