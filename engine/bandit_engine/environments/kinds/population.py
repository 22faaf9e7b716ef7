"""What a few contexts and a table's rows share: one is drawn before each pull, and shown."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import accumulate
from math import fsum, inf
from typing import TYPE_CHECKING, Self

from bandit_engine.core.buffers import Floats, floats_of, integers_of
from bandit_engine.core.chance import CONTEXTS, MAX_KEY, stream_key, uniform_at
from bandit_engine.core.environment import Constant, Environment
from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer
from bandit_engine.core.text import check_text
from bandit_engine.environments.fields import in_order, settle
from bandit_engine.environments.kinds.kind import USUAL_TRAITS, Json, Kind
from bandit_engine.environments.limits import MAX_FEATURE_NAME
from bandit_engine.environments.tosses import Tosses

if TYPE_CHECKING:
    from bandit_engine.environments.instance import Instance


class Population(Constant):
    """Contexts as rows of numbers, which compiled code can draw from.

    Each has a label, and all are equally likely; or each has a chance, and a mean for each arm.
    """

    def __init__(
        self,
        features: Floats,
        labels: Sequence[int] = (),
        chances: Sequence[float] = (),
        means: Sequence[float] = (),
    ) -> None:
        self.features, self.labels, self.means = features, integers_of(labels), floats_of(means)
        self.width = len(features) // len(labels or chances)
        self.arms = len(means) // len(labels or chances)
        self.ends = floats_of(accumulate(chances))  # the chances' running totals
        if chances:
            self.ends[self.ends.index(self.ends[-1])] = inf  # as their sum may round to under 1

    def drawn(self, key: int, t: int) -> int:
        """Return the number of the context at pull `t`."""
        luck = uniform_at(key + t)
        if len(self.labels):
            return int(luck * len(self.labels))
        number = 0
        while luck >= self.ends[number]:
            number += 1
        return number

    def mean(self, number: int, arm: int) -> float:
        if len(self.labels):
            return 1.0 if self.labels[number] == arm else 0.0
        return self.means[number * self.arms + arm]

    def features_of(self, number: int) -> tuple[float, ...]:
        return tuple(self.features[number * self.width : (number + 1) * self.width])


@dataclass(frozen=True)
class PopulationKind(Kind):
    needs = (Trait.FIXED_ARMS,)

    means: Sequence[float] = ()  # averaged over the contexts, so never given
    feature_names: Sequence[str] = ()
    path: int | None = None  # fixes the order of contexts for every run; see `drawn`

    def __post_init__(self) -> None:
        if self.path is not None:
            check_whole("The path", self.path, 0, MAX_KEY)
        names, width = in_order("features' names", self.feature_names), self.population.width
        if len(names) not in (0, width):
            raise BanditError(f"There are {width} features, but {len(names)} names for them.")
        for name in names:
            check_text("A feature's name", name, MAX_FEATURE_NAME)
        settle(self, "feature_names", names or tuple(f"x{n}" for n in range(1, width + 1)))

    @property
    @abstractmethod
    def population(self) -> Population: ...

    def environment(self, instance: "Instance", horizon: int) -> Environment:
        return Contextual(instance, horizon, self)

    @property
    def traits(self) -> Set[Trait]:
        return USUAL_TRAITS - {Trait.NO_CONTEXT} | {Trait.CONTEXT}

    def line_ups(self) -> tuple[str, str]:
        few = "linucb linear-thompson ucb thompson"
        return f"{few} greedy eg3 random", few

    def drawn(self, seed: int, run: int) -> Self:
        if self.path is not None:
            return self
        return replace(self, path=stream_key(seed, run, CONTEXTS))

    def means_at(self, t: int) -> Sequence[float]:
        if self.path is None:
            return self.means
        number = self.population.drawn(self.path, t)
        return [self.population.mean(number, arm) for arm in range(len(self.means))]

    def details(self) -> Json:
        return {"features": self.feature_names}

    def stored(self) -> Json:
        return super().stored() | {"path": self.path, "feature_names": self.feature_names}


class Contextual(Tosses):
    """Draws a context before each pull, and tosses the chosen coin with that context's mean."""

    def __init__(self, instance: "Instance", horizon: int, kind: PopulationKind) -> None:
        super().__init__(instance, horizon)
        self.population = kind.population
        self.path = -1 if kind.path is None else int(kind.path)
        self.key = 0

    def deal(self, seed: int, run: int) -> None:
        self.key = stream_key(seed, run, CONTEXTS) if self.path < 0 else self.path

    def offer(self, offer: Offer, t: int) -> None:
        if t > self.phase_end:
            self.enter_phase(offer)
        population = self.population
        number = population.drawn(self.key, t)
        start = number * population.width
        for feature in range(len(offer.context)):
            offer.context[feature] = population.features[start + feature]
        for arm in range(len(self.means)):
            self.means[arm] = population.mean(number, arm)
        self.find_gaps(offer, t)


@dataclass(frozen=True)
class ContextWorth:
    """What it was worth to see the contexts that came, to a player who knew all the means."""

    blind_arm: int  # the best single arm for all who came
    informed: float  # the reward to expect from the best arm for each
    blind: float  # and from `blind_arm` throughout

    @property
    def cost(self) -> float:
        """What ignoring the context would have lost."""
        return self.informed - self.blind

    @classmethod
    def of(cls, coins: "Instance", t: int) -> Self:
        """Return the worth over the first `t` pulls of a drawn instance."""
        came = Counter(tuple(coins.chances_at(pull)) for pull in range(1, t + 1))
        totals = [
            value * fsum(times * means[arm] for means, times in came.items())
            for arm, value in enumerate(coins.values)
        ]
        informed = fsum(
            times * means[best] * coins.values[best]
            for means, times in came.items()
            for best in coins.best_of(means)[:1]
        )
        return cls(totals.index(max(totals)), informed, max(totals))
