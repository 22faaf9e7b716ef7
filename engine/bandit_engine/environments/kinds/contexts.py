"""Coins whose means depend on which of a few contexts has come, such as a type of reader."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import cycle
from math import fsum
from typing import Any, Self

from bandit_engine.core.buffers import floats_of
from bandit_engine.environments.contexts import Context, SeenContext, completed
from bandit_engine.environments.fields import settle
from bandit_engine.environments.kinds.kind import Draw, Json, Remake
from bandit_engine.environments.kinds.population import Population, PopulationKind

FAVOURITE_LEAD = 0.225  # over the next best mean; with less, the context would hardly matter


@dataclass(frozen=True)
class ContextKind(PopulationKind):
    name, phrase = "contexts", "contexts"

    contexts: Sequence[Context] = ()

    def __post_init__(self) -> None:
        settle(self, "contexts", completed(self.contexts))
        rows = [[m * (each.probability or 0) for m in each.means] for each in self.contexts]
        settle(self, "means", tuple(min(fsum(column), 1.0) for column in zip(*rows, strict=True)))
        super().__post_init__()

    @classmethod
    def claims(cls, keywords: Mapping[str, Any]) -> bool:
        return bool(keywords.get("contexts"))

    @cached_property
    def population(self) -> Population:
        return Population(
            floats_of(x for each in self.contexts for x in each.features),
            chances=[each.probability or 0.0 for each in self.contexts],
            means=[mean for each in self.contexts for mean in each.means],
        )

    @property
    def context_names(self) -> Sequence[str]:
        return [each.name for each in self.contexts]

    def context_at(self, t: int) -> SeenContext | None:
        if self.path is None:
            return None
        number = self.population.drawn(self.path, t)
        features = self.population.features_of(number)
        return SeenContext(number, self.contexts[number].name, features, features)

    @property
    def rows_of_means(self) -> Sequence[Sequence[float]]:
        return [each.means for each in self.contexts]

    def with_means(self, remake: Remake) -> Self:
        contexts = [replace(each, means=remake(each.means)) for each in self.contexts]
        return replace(self, contexts=contexts)

    def refigured(self, draw: Draw, order: Sequence[int]) -> Self:
        """Return the story with new means, in which the contexts favour different arms."""
        contexts = []
        for context, favourite in zip(self.contexts, cycle(order)):
            means = draw()
            while means[favourite] - sorted(means)[-2] < FAVOURITE_LEAD:
                means = draw()
            contexts.append(replace(context, means=means))
        return replace(self, contexts=contexts)

    def details(self) -> Json:
        return super().details() | {"contexts": [asdict(each) for each in self.contexts]}

    def stored(self) -> Json:
        return super().stored() | {"contexts": [asdict(each) for each in self.contexts]}

    @classmethod
    def restored(cls, stored: Json) -> Self:
        contexts = [Context(**each) for each in stored["contexts"]]
        return cls((), stored["feature_names"], stored.get("path"), contexts)
