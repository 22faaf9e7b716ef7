"""The mathematics of a problem: the arms, what they pay, and when the player hears of it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from math import fsum, isclose
from typing import Self

from bandit_engine.core.chance import CONTEXTS, MAX_KEY, WALK, Stream, stream_key
from bandit_engine.core.errors import BanditError, check_whole, checked
from bandit_engine.core.needs import PLAIN_COINS, Trait, missing
from bandit_engine.core.rule import Problem
from bandit_engine.environments.contexts import (
    Context,
    LabelledTable,
    Population,
    SeenContext,
    completed,
)
from bandit_engine.environments.fields import Item, all_of, in_order, settle
from bandit_engine.environments.schedule import MAX_HORIZON as MAX_HORIZON
from bandit_engine.environments.schedule import Change, Span
from bandit_engine.environments.secrets import Walk, drawn_deviation, drawn_mean
from bandit_engine.environments.shapes import MAX_SD, Normal, Shape

MAX_ARMS = 20_000
MAX_ADVERSARY_ARMS = 50  # it counts every three choices in a row
MAX_WAIT = 1_000_000  # for a delay, and for a batch
MAX_PHASE_MEANS = 1_000_000  # arms × the pulls at which something changes


@dataclass(frozen=True)
class Bandit:
    """Sequences other than the means and the changes are empty, or have an item for each arm."""

    means: Sequence[float] = ()  # not needed if shapes, contexts or a table give them
    _: KW_ONLY
    values: Sequence[float] = ()  # known pay per unit of reward
    shapes: Sequence[Shape] = ()  # a shape sets its arm's mean
    spans: Sequence[Span] = ()
    changes: Sequence[Change] = ()
    delay: int = 0  # a reward is reported this many pulls late
    batch: int = 1  # and only at every `batch`-th pull
    fresh: bool = False  # every run draws its own means; see `uniform`
    spread: float = 0.0  # the sd with which every run draws normal arms' means, about those given
    walk: float = 0.0  # the sd of the step that each normal arm's mean takes after every pull
    contexts: Sequence[Context] = ()  # with these or a table, `means` are over all contexts
    table: LabelledTable | None = None
    path: int | None = None  # fixes the walk, or the order of contexts, for every run; see `drawn`
    adversary: bool = False  # it sets the rewards, and the means only count the arms

    def __post_init__(self) -> None:
        self._take_contexts()
        shapes = all_of(Shape, "shapes", "Beta(2, 5)", self.shapes)
        settle(
            self, "means", in_order("means", self.means) or [each.mean for each in shapes if each]
        )
        check_whole("The number of arms", self.arms, 2, MAX_ARMS)
        check_whole("The delay", self.delay, 0, MAX_WAIT)
        check_whole("The batch", self.batch, 1, MAX_WAIT)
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
        self._check_plainness()
        self._check_drift()
        self._check_changes()

    def per_arm(self, name: str, given: Iterable[Item]) -> tuple[Item, ...]:
        items = in_order(name, given)
        if len(items) not in (0, self.arms):
            raise BanditError(f"{self.arms} arms need {self.arms} {name}, not {len(items)}.")
        return items

    def _take_contexts(self) -> None:
        settle(self, "contexts", completed(self.contexts))
        if self.table is not None:
            if self.contexts or not isinstance(self.table, LabelledTable):
                raise BanditError("A table must be a LabelledTable, with no other contexts.")
            settle(self, "means", self.table.shares)
        elif self.contexts:
            rows = [[m * (kind.probability or 0) for m in kind.means] for kind in self.contexts]
            settle(self, "means", [min(fsum(column), 1) for column in zip(*rows, strict=True)])

    def _check_plainness(self) -> None:
        """Contexts and an adversary each leave little else to vary."""
        varied = self.fresh or self.changes or self.transient or not self.binary
        if self.contextual and varied:
            raise BanditError(
                "With contexts, the arms must be coins that are always there, and that take their "
                "means from the contexts alone."
            )
        if self.adversary:
            check_whole("The number of an adversary's arms", self.arms, 2, MAX_ADVERSARY_ARMS)
            if varied or self.contextual or self.valued:
                raise BanditError("An adversary sets its own rewards, on arms that are all alike.")

    def _check_drift(self) -> None:
        settle(self, "spread", checked("The spread", self.spread, 0, MAX_SD))
        settle(self, "walk", checked("The walk", self.walk, 0, MAX_SD))
        if self.path is not None:
            check_whole("The path", self.path, 0, MAX_KEY)
        if (self.spread or self.walk) and not self.gaussian:
            raise BanditError("For a spread or a walk, every arm must be normal.")
        if not self.bounded:
            settle(self, "fresh", self.spread > 0)

    def _check_changes(self) -> None:
        for change in self.changes:
            if len(change.means) != self.arms:
                raise BanditError(
                    f"The change at pull {change.at} needs {self.arms} means, one an arm."
                )
            for mean in change.means if self.bounded else ():
                checked(f"A mean from pull {change.at}", mean)
        if len({change.at for change in self.changes}) < len(self.changes):
            raise BanditError("Two changes are at the same pull. Keep one of them.")
        if self.changes and (self.fresh or self.walk or not (self.binary or self.gaussian)):
            raise BanditError(
                "Only coins with given means can change, or normal arms: not a table or a Beta, "
                "nor means that are drawn or that walk."
            )
        if self.arms * len(self.phase_starts(MAX_HORIZON)) > MAX_PHASE_MEANS:
            raise BanditError(f"Arms × changes must be at most {MAX_PHASE_MEANS:,}.")

    @classmethod
    def uniform(cls, arms: int) -> Self:
        """Coins whose means are drawn uniformly from the seed, afresh for every run."""
        check_whole("The number of arms", arms, 2, MAX_ARMS)
        return cls([0.5] * arms, fresh=True)

    def drawn(self, seed: int, run: int = 0) -> Self:
        """The problem that this run meets. Any other run of that differs only in its luck."""
        seed, run, drawn = int(seed), int(run), self
        if self.spread:
            shapes = [
                Normal(mean + self.spread * drawn_deviation(Stream(), seed, run, arm), sd)
                for arm, (mean, sd) in enumerate(zip(self.means, self.sds, strict=True))
            ]
            drawn = replace(self, shapes=shapes, spread=0.0)
        elif self.fresh:
            means = [drawn_mean(seed, run, arm) for arm in range(self.arms)]
            drawn = replace(self, means=means, fresh=False)
        if self.path is None and (self.walk or self.contextual):
            drawn = replace(drawn, path=stream_key(seed, run, WALK if self.walk else CONTEXTS))
        return drawn

    def told(self, horizon: int) -> Problem:
        """All that a player may know of it."""
        in_flight = int(min(horizon, self.delay + self.batch))
        return Problem(
            self.values, int(horizon), in_flight, self.binary, self.bounded, self.features
        )

    @property
    def arms(self) -> int:
        return len(self.means)

    @cached_property
    def binary(self) -> bool:
        return not any(self.shapes)

    @cached_property
    def sds(self) -> tuple[float, ...]:
        """The standard deviations of the arms that are normal."""
        return tuple(shape.sd for shape in self.shapes if isinstance(shape, Normal))

    @property
    def bounded(self) -> bool:
        """Whether every reward is from 0 to 1."""
        return not self.sds

    @property
    def gaussian(self) -> bool:
        """Whether every arm is normal."""
        return len(self.sds) == self.arms

    @property
    def contextual(self) -> bool:
        return bool(self.contexts or self.table)

    @cached_property
    def population(self) -> Population:
        return Population(self.contexts, self.table)

    @property
    def features(self) -> int:
        """The length of a context; 0 if there is none."""
        return self.population.width if self.contextual else 0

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
            Trait.SHARED_LUCK: not self.adversary,
            Trait.CONTEXT: self.contextual,
            Trait.NO_CONTEXT: not self.contextual,
            Trait.EQUAL_VALUES: not self.valued,
            Trait.BOUNDED: self.bounded,
            Trait.BINARY: self.binary,
            Trait.FIXED_MEANS: not (self.changes or self.walk or self.adversary),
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

    @cached_property
    def _walk(self) -> Walk:
        assert self.path is not None
        return Walk(self.means, self.walk, self.path)

    def chances_at(self, t: int) -> Sequence[float]:
        """Every arm's mean at pull `t`, whether or not it is there. Call `drawn` first."""
        if self.contextual and self.path is not None:
            number = self.population.drawn(self.path, t)
            return [self.population.mean(number, arm) for arm in range(self.arms)]
        if self.walk and self.path is not None:
            return self._walk.at(t)
        passed = bisect_right(self.changes, t, key=lambda change: change.at)
        return self.changes[passed - 1].means if passed else self.means

    def context_at(self, t: int) -> SeenContext | None:
        """What the player sees before pull `t`, if anything. Call `drawn` first."""
        if not self.contextual or self.path is None:
            return None
        number = self.population.drawn(self.path, t)
        features = self.population.features_of(number)
        if not self.table:
            return SeenContext(number, self.contexts[number].name, features, features)
        pairs = zip(features, self.table.ranges, strict=False)
        unscaled = tuple(low + x * (high - low) for x, (low, high) in pairs)
        return SeenContext(None, "", features, unscaled or features)

    def open_at(self, t: int) -> list[bool]:
        return [span.arrives <= t < span.leaves for span in self.spans]

    def means_at(self, t: int) -> list[float | None]:
        """The means at pull `t`, with None for an arm that isn't there."""
        pairs = zip(self.chances_at(t), self.open_at(t), strict=True)
        return [mean if there else None for mean, there in pairs]

    def best_at(self, t: int) -> list[int]:
        """The open arms of highest value × mean at pull `t`."""
        return self.best_of(self.means_at(t))

    def best_of(self, means: Sequence[float | None]) -> list[int]:
        worths = {arm: m * self.values[arm] for arm, m in enumerate(means) if m is not None}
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
