"""Normal arms, whose means may be drawn afresh, change or walk."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from bandit_engine.core.buffers import Floats, floats_of
from bandit_engine.core.chance import MAX_KEY, MEANS, WALK, Stream, stream_key
from bandit_engine.core.environment import Environment
from bandit_engine.core.errors import check_whole, checked
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer
from bandit_engine.core.variates import normal, normal_at
from bandit_engine.environments.fields import in_order, settle
from bandit_engine.environments.kinds.arms import ShapedArms
from bandit_engine.environments.kinds.kind import Json
from bandit_engine.environments.shapes import MAX_SD, Normal
from bandit_engine.environments.tosses import Tosses

if TYPE_CHECKING:
    from bandit_engine.environments.instance import Instance

SAVE_EVERY = 50  # pulls of a walk


@dataclass(frozen=True)
class NormalKind(ShapedArms):
    name, phrase = "normal", "arms that are all normal"

    spread: float = 0.0  # the sd with which every run draws its means, about those given
    walk: float = 0.0  # the sd of the step that each mean takes after every pull
    path: int | None = None  # fixes the walk for every run; see `drawn`

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, "spread", checked("The spread", self.spread, 0, MAX_SD))
        settle(self, "walk", checked("The walk", self.walk, 0, MAX_SD))
        settle(self, "fresh", self.spread > 0)
        if self.path is not None:
            check_whole("The path", self.path, 0, MAX_KEY)
        if self.spread or self.walk:
            self.refuse_changes()

    @classmethod
    def claims(cls, keywords: Mapping[str, Any]) -> bool:
        shapes = in_order("shapes", keywords.get("shapes", ()))
        return bool(shapes) and all(isinstance(shape, Normal) for shape in shapes)

    def environment(self, instance: "Instance", horizon: int) -> Environment:
        return (Walking if self.walk else Gaussian)(instance, horizon, self)

    @property
    def sds(self) -> list[float]:
        return [shape.sd for shape in self.shapes if isinstance(shape, Normal)]

    @cached_property
    def traits(self) -> Set[Trait]:
        return super().traits - ({Trait.FIXED_MEANS} if self.walk else set())

    @property
    def told(self) -> Json:
        return {"sds": self.sds, "walk": self.walk}

    def drawn(self, seed: int, run: int) -> Self:
        drawn = self
        if self.spread:
            shapes = [
                Normal(mean + self.spread * drawn_deviation(Stream(), seed, run, arm), sd)
                for arm, (mean, sd) in enumerate(zip(self.means, self.sds, strict=True))
            ]
            drawn = replace(drawn, shapes=shapes, spread=0.0)
        if self.walk and self.path is None:
            drawn = replace(drawn, path=stream_key(seed, run, WALK))
        return drawn

    @cached_property
    def _walk(self) -> "Walk | None":
        return None if self.path is None else Walk(self.means, self.walk, self.path)

    def means_at(self, t: int) -> Sequence[float]:
        return self._walk.at(t) if self.walk and self._walk else super().means_at(t)

    def details(self) -> Json:
        return super().details() | {"spread": self.spread, "walk": self.walk}

    def stored(self) -> Json:
        return super().stored() | {"spread": self.spread, "walk": self.walk, "path": self.path}

    @classmethod
    def stores(cls, stored: Json) -> bool:
        return stored["kind"] == "arms" and all(arm["kind"] == "normal" for arm in stored["arms"])

    @classmethod
    def restored(cls, stored: Json) -> Self:
        own = {key: stored[key] for key in ("spread", "walk", "path") if key in stored}
        return replace(super().restored(stored), **own)


class Gaussian(Tosses):
    """Pays normal rewards. Its tape holds deviations from the mean, so the mean may move."""

    def __init__(self, instance: "Instance", horizon: int, kind: NormalKind) -> None:
        super().__init__(instance, horizon)
        self.sds, self.spread = floats_of(kind.sds), kind.spread
        self.stream = Stream()

    def deal(self, seed: int, run: int) -> None:
        self.draw_means(seed, run)

    def draw_means(self, seed: int, run: int) -> None:
        """Draw this run's means. `Walking` calls it too, as compiled code has no `super`."""
        for arm in range(len(self.means)):
            deviation = drawn_deviation(self.stream, seed, run, arm)
            self.means[arm] = self.phase_means[arm] + self.spread * deviation

    def draw(self, arm: int, position: int) -> float:
        return self.means[arm] + self.sds[arm] * normal_at(self.stream, position)


class Walking(Gaussian):
    """Pays normal rewards whose means all take a random step after every pull."""

    def __init__(self, instance: "Instance", horizon: int, kind: NormalKind) -> None:
        super().__init__(instance, horizon, kind)
        self.fresh = True  # a new phase leaves the means where they have got to
        self.walk, self.steps = kind.walk, Stream()
        self.path = -1 if kind.path is None else int(kind.path)

    def deal(self, seed: int, run: int) -> None:
        self.draw_means(seed, run)
        self.steps.position = stream_key(seed, run, WALK) if self.path < 0 else self.path

    def offer(self, offer: Offer, t: int) -> None:
        if t > self.phase_end:
            self.enter_phase(offer)
        if t > 1:
            walk_on(self.means, self.walk, self.steps)
        self.find_gaps(offer, t)


def drawn_deviation(stream: Stream, seed: int, run: int, arm: int) -> float:
    """Return how many spreads a normal arm's mean lies above its usual one."""
    return normal_at(stream, stream_key(seed, run, MEANS) + arm)


def walk_on(means: Floats, sd: float, stream: Stream) -> None:
    for arm in range(len(means)):
        means[arm] += sd * normal(stream)


class Walk:
    """The means of a random walk at any pull, worked out from the last save before it."""

    def __init__(self, means: Sequence[float], sd: float, key: int) -> None:
        self._sd = sd
        self._saves = {0: (tuple(means), key)}

    def at(self, t: int) -> Sequence[float]:
        steps = max(t - 1, 0)
        save = min(steps // SAVE_EVERY, len(self._saves) - 1)
        saved, position = self._saves[save]
        means, stream = floats_of(saved), Stream(position)
        for step in range(save * SAVE_EVERY + 1, steps + 1):
            walk_on(means, self._sd, stream)
            if step % SAVE_EVERY == 0:
                self._saves[step // SAVE_EVERY] = tuple(means), stream.position
        return tuple(means)
