"""The mathematics of a problem: the arms, what they pay, and when the player hears of it."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from math import isclose
from typing import Any, Self, TypeVar

from bandit_engine.core.chance import MEANS, stream_key, uniform_at
from bandit_engine.core.errors import BanditError, check_whole, checked
from bandit_engine.core.needs import PLAIN_COINS, Trait, missing
from bandit_engine.core.rule import Problem

MAX_ARMS = 10_000
MAX_HORIZON = 1_000_000_000
MAX_WAIT = 1_000_000  # for a delay, and for a batch
MAX_PHASE_MEANS = 1_000_000  # arms × the pulls at which something changes

Item = TypeVar("Item")


def in_order(name: str, items: Iterable[Item]) -> tuple[Item, ...]:
    """A dictionary would give its keys, a set any order, and a string its letters."""
    if isinstance(items, Mapping | Set | str | bytes) or not isinstance(items, Iterable):
        hint = (
            " For a dictionary's values, give list(d.values())." if hasattr(items, "keys") else ""
        )
        raise BanditError(f"The {name} must be a list, not {items!r:.40}.{hint}")
    return tuple(items)


def all_of(kind: Any, name: str, example: str, items: Iterable[Item]) -> tuple[Item, ...]:
    listed = in_order(name, items)
    for item in listed:
        if not isinstance(item, kind):
            raise BanditError(f"Each of the {name} must be like {example}, not {item!r:.40}.")
    return listed


def settle(frozen: object, field: str, value: object) -> None:
    """Set a frozen dataclass's field to its checked form, as it is being made."""
    object.__setattr__(frozen, field, value)


def drawn_mean(seed: int, run: int, arm: int) -> float:
    return uniform_at(stream_key(seed, run, MEANS) + arm)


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


Shape = Table | Beta | None  # None is a coin


@dataclass(frozen=True)
class Change:
    """From pull `at` (counted from 1) the arms have these means."""

    at: int
    means: Sequence[float]

    def __post_init__(self) -> None:
        check_whole("The pull at which means change", self.at, 2, MAX_HORIZON)
        means = in_order("means", self.means)
        settle(self, "means", tuple(checked("A mean", mean) for mean in means))


@dataclass(frozen=True)
class Span:
    """An arm is there from pull `arrives`, and gone from pull `leaves`."""

    arrives: int = 1
    leaves: int = MAX_HORIZON + 1

    def __post_init__(self) -> None:
        check_whole("The pull at which an arm arrives", self.arrives, 1, MAX_HORIZON)
        check_whole("The pull at which it leaves", self.leaves, self.arrives + 1, MAX_HORIZON + 1)


@dataclass(frozen=True)
class Bandit:
    """Sequences other than the means and the changes are empty, or have an item for each arm."""

    means: Sequence[float]
    _: KW_ONLY
    values: Sequence[float] = ()  # known pay per unit of reward
    shapes: Sequence[Shape] = ()  # a shape sets its arm's mean
    spans: Sequence[Span] = ()
    changes: Sequence[Change] = ()
    delay: int = 0  # a reward is reported this many pulls late
    batch: int = 1  # and only at every `batch`-th pull
    fresh: bool = False  # every run draws its own means; see `uniform`

    def __post_init__(self) -> None:
        settle(self, "means", in_order("means", self.means))
        check_whole("The number of arms", self.arms, 2, MAX_ARMS)
        check_whole("The delay", self.delay, 0, MAX_WAIT)
        check_whole("The batch", self.batch, 1, MAX_WAIT)
        shapes = all_of(Shape, "shapes", "Beta(2, 5)", self.shapes)
        settle(self, "shapes", self.per_arm("shapes", shapes) or (None,) * self.arms)
        means = (
            shape.mean if shape else checked("A mean", mean)
            for mean, shape in zip(self.means, self.shapes, strict=True)
        )
        settle(self, "means", tuple(means))
        values = (
            checked("A value", each, 1e-6, 1e6) for each in self.per_arm("values", self.values)
        )
        settle(self, "values", tuple(values) or (1.0,) * self.arms)
        spans = all_of(Span, "spans", "Span(1, 50)", self.spans)
        settle(self, "spans", self.per_arm("spans", spans) or (Span(),) * self.arms)
        changes = all_of(Change, "changes", "Change(500, [0.2, 0.8])", self.changes)
        settle(self, "changes", tuple(sorted(changes, key=lambda change: change.at)))
        self._check_changes()

    def per_arm(self, name: str, given: Iterable[Item]) -> tuple[Item, ...]:
        items = in_order(name, given)
        if len(items) not in (0, self.arms):
            raise BanditError(f"{self.arms} arms need {self.arms} {name}, not {len(items)}.")
        return items

    def _check_changes(self) -> None:
        for change in self.changes:
            if len(change.means) != self.arms:
                raise BanditError(
                    f"The change at pull {change.at} needs {self.arms} means, one an arm."
                )
        if len({change.at for change in self.changes}) < len(self.changes):
            raise BanditError("Two changes are at the same pull. Keep one of them.")
        if self.changes and (self.fresh or not self.binary):
            raise BanditError("Only coins with given means can change: not a table or a Beta.")
        if self.arms * len(self.phase_starts(MAX_HORIZON)) > MAX_PHASE_MEANS:
            raise BanditError(f"Arms × changes must be at most {MAX_PHASE_MEANS:,}.")

    @classmethod
    def uniform(cls, arms: int) -> Self:
        """Coins whose means are drawn uniformly from the seed, afresh for every run."""
        check_whole("The number of arms", arms, 2, MAX_ARMS)
        return cls([0.5] * arms, fresh=True)

    def drawn(self, seed: int, run: int = 0) -> Self:
        """The problem that this run meets."""
        if not self.fresh:
            return self
        means = [drawn_mean(int(seed), int(run), arm) for arm in range(self.arms)]
        return replace(self, means=means, fresh=False)

    def told(self, horizon: int) -> Problem:
        """All that a player may know of it."""
        in_flight = int(min(horizon, self.delay + self.batch))
        return Problem(self.values, int(horizon), in_flight, self.binary)

    @property
    def arms(self) -> int:
        return len(self.means)

    @cached_property
    def binary(self) -> bool:
        return not any(self.shapes)

    @cached_property
    def valued(self) -> bool:
        return any(value != 1 for value in self.values)

    @cached_property
    def _distinct_spans(self) -> set[Span]:
        return set(self.spans)

    @property
    def transient(self) -> bool:
        """Whether arms arrive or leave."""
        return self._distinct_spans != {Span()}

    @property
    def traits(self) -> set[Trait]:
        holds = {
            Trait.EQUAL_VALUES: not self.valued,
            Trait.BOUNDED: True,
            Trait.BINARY: self.binary,
            Trait.FIXED_MEANS: not self.changes,
            Trait.FIXED_ARMS: not self.transient,
            Trait.NO_DELAY: self.delay == 0,
            Trait.NO_BATCH: self.batch == 1,
        }
        return {trait for trait in holds if holds[trait]}

    @property
    def twist(self) -> str | None:
        """How this differs from fixed coins seen at once, as a phrase; None if it doesn't."""
        trait = missing(PLAIN_COINS, self.traits)
        return trait and trait.absence

    def phase_starts(self, horizon: int) -> list[int]:
        """Pull 1, and each later pull at which a mean changes or an arm arrives or leaves."""
        edges = {edge for span in self._distinct_spans for edge in (span.arrives, span.leaves)}
        return sorted(t for t in {1, *edges, *(c.at for c in self.changes)} if t <= horizon)

    def chances_at(self, t: int) -> Sequence[float]:
        """Every arm's mean at pull `t`, whether or not it is there."""
        passed = bisect_right(self.changes, t, key=lambda change: change.at)
        return self.changes[passed - 1].means if passed else self.means

    def open_at(self, t: int) -> list[bool]:
        return [span.arrives <= t < span.leaves for span in self.spans]

    def means_at(self, t: int) -> list[float | None]:
        """The means at pull `t`, with None for an arm that isn't there."""
        pairs = zip(self.chances_at(t), self.open_at(t), strict=True)
        return [mean if there else None for mean, there in pairs]

    def best_at(self, t: int) -> list[int]:
        """The open arms of highest value × mean at pull `t`."""
        means = enumerate(self.means_at(t))
        worths = {arm: mean * self.values[arm] for arm, mean in means if mean is not None}
        best = max(worths.values())
        return [arm for arm, worth in worths.items() if isclose(worth, best, rel_tol=1e-15)]

    def unreached(self, horizon: int) -> str | None:
        """A sentence for when something changes, but only after the horizon; otherwise None."""
        starts = self.phase_starts(MAX_HORIZON)
        if len(starts) > 1 and starts[1] > horizon:
            return (
                f"Nothing changes within {horizon:,} pulls: the first change is at {starts[1]:,}."
            )
        return None

    def check_horizon(self, horizon: int, limit: int = MAX_HORIZON) -> None:
        check_whole("The horizon (the number of tosses)", horizon, 1, limit)
        t = 1  # the first pull that no arm so far is there for
        for span in sorted(self._distinct_spans, key=lambda span: span.arrives):
            t = max(t, span.leaves) if span.arrives <= t else t
        if t <= horizon:
            raise BanditError(f"No arm is there at pull {t}. Let one arrive or stay longer.")
