"""A bandit problem: the arms, what they pay, and when the player hears of it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import isclose, sqrt
from numbers import Real
from typing import TypeVar

from bandit_engine.errors import BanditError, check_whole
from bandit_engine.tape import drawn_mean
from bandit_engine.text import is_showable

MAX_ARMS = 10_000
MAX_HORIZON = 1_000_000_000
MAX_WAIT = 1_000_000  # for a delay, and for a batch
MAX_PHASE_MEANS = 1_000_000  # arms × the pulls at which something changes
ABSENT = -1.0  # the mean of an arm that has not arrived, or has left

Item = TypeVar("Item")


def checked(name: str, number: object, low: float = 0, high: float = 1) -> float:
    if isinstance(number, bool) or not isinstance(number, Real) or not low <= number <= high:  # type: ignore[operator]
        raise BanditError(f"{name} must be a number from {low:g} to {high:g}, not {number!r}.")
    return float(number)


@dataclass(frozen=True)
class Table:
    """Rewards in [0, 1], each with its probability."""

    rewards: Sequence[float]
    probabilities: Sequence[float]

    def __post_init__(self) -> None:
        rewards = tuple(checked("A reward", reward) for reward in self.rewards)
        chances = tuple(checked("A probability", chance) for chance in self.probabilities)
        if len(rewards) != len(chances):
            raise BanditError(f"{len(rewards)} rewards need as many probabilities.")
        if not isclose(sum(chances), 1, abs_tol=1e-9):
            raise BanditError(f"The probabilities must add up to 1, not {sum(chances):.10g}.")
        vars(self).update(rewards=rewards, probabilities=chances)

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
class Change:
    """From pull `at` (counted from 1) the arms have these means."""

    at: int
    means: Sequence[float]

    def __post_init__(self) -> None:
        check_whole("The pull at which means change", self.at, 2, MAX_HORIZON)
        vars(self).update(means=tuple(checked("A mean", mean) for mean in self.means))


@dataclass(frozen=True)
class Span:
    """An arm is there from pull `arrives`, and gone from pull `leaves`."""

    arrives: int = 1
    leaves: int = MAX_HORIZON + 1

    def __post_init__(self) -> None:
        check_whole("The pull at which an arm arrives", self.arrives, 1, MAX_HORIZON)
        check_whole("The pull at which it leaves", self.leaves, self.arrives + 1, MAX_HORIZON + 1)


@dataclass(frozen=True)
class Words:
    """What a screen calls things."""

    title: str = ""
    story: str = ""
    arm: str = "coin"
    pull: str = "toss"
    pulls: str = "tosses"
    chose: str = "tossed"
    success: str = "heads"
    failure: str = "tails"
    score: str = "heads"

    def __post_init__(self) -> None:
        for key, text in vars(self).items():
            limit = {"story": 300, "title": 40}.get(key, 16)
            if text or key not in ("title", "story"):
                check_text(key, text, limit)


def check_text(name: str, text: object, limit: int) -> None:
    if not (isinstance(text, str) and is_showable(text) and len(text) <= limit):
        raise BanditError(f"{name} must be 1 to {limit} printable characters, not {text!r:.60}.")


@dataclass(frozen=True)
class Instance:
    """`Instance([0.2, 0.5, 0.7])` is three coins. Other sequences are empty or one per arm."""

    means: Sequence[float]
    names: Sequence[str] = ()
    values: Sequence[float] = ()  # known pay per unit of reward
    shapes: Sequence[Table | Beta | None] = ()  # None is a coin; a shape sets its arm's mean
    spans: Sequence[Span] = ()
    changes: Sequence[Change] = ()
    delay: int = 0  # a reward is reported this many pulls late
    batch: int = 1  # and only at every `batch`-th pull
    words: Words = field(default_factory=Words)
    horizon: int | None = None  # a suggested length of play
    tapes: Sequence[int] = ()  # the tape that each arm reads; see `shuffled`
    fresh: bool = False  # every run draws its own means; see `uniform`

    def __post_init__(self) -> None:
        arms = len(self.means)
        check_whole("The number of arms", arms, 2, MAX_ARMS)
        check_whole("The delay", self.delay, 0, MAX_WAIT)
        check_whole("The batch", self.batch, 1, MAX_WAIT)
        if self.horizon is not None:
            check_whole("The horizon", self.horizon, 1, MAX_HORIZON)
        shapes = self._per_arm("shapes", self.shapes, [None] * arms)
        values = self._per_arm("values", self.values, [1.0] * arms)
        vars(self).update(
            means=tuple(
                shape.mean if shape else checked("A mean", mean)
                for mean, shape in zip(self.means, shapes, strict=True)
            ),
            names=self._per_arm("names", self.names, []),
            values=tuple(checked("A value", value, 1e-6, 1e6) for value in values),
            shapes=shapes,
            spans=self._per_arm("spans", self.spans, [Span()] * arms),
            tapes=self._per_arm("tapes", self.tapes, range(arms)),
            changes=tuple(sorted(self.changes, key=lambda change: change.at)),
        )
        if (self.valued or any(shapes)) and self.words.score == Words.score:
            vars(self).update(words=replace(self.words, score="points"))  # they aren't heads
        for name in self.names:
            check_text("An arm's name", name, 24)
        for change in self.changes:
            if len(change.means) != arms:
                raise BanditError(f"The change at pull {change.at} needs {arms} means, one an arm.")
        if len({change.at for change in self.changes}) < len(self.changes):
            raise BanditError("Two changes are at the same pull. Keep one of them.")
        if self.changes and (self.fresh or any(shapes)):
            raise BanditError("Only coins with given means can change: not a table or a Beta.")
        if arms * len(self.phase_starts(MAX_HORIZON)) > MAX_PHASE_MEANS:
            raise BanditError(f"Arms × changes must be at most {MAX_PHASE_MEANS:,}.")

    def _per_arm(
        self, name: str, given: Sequence[Item], default: Sequence[Item]
    ) -> tuple[Item, ...]:
        if len(given) not in (0, self.arms):
            raise BanditError(f"{self.arms} arms need {self.arms} {name}, not {len(given)}.")
        return tuple(given if len(given) else default)

    @classmethod
    def uniform(cls, arms: int) -> "Instance":
        """Coins whose means are drawn uniformly from the seed, afresh for every run."""
        check_whole("The number of arms", arms, 2, MAX_ARMS)
        return cls([0.5] * arms, fresh=True)

    def drawn(self, seed: int, run: int = 0) -> "Instance":
        """The instance that this run meets."""
        if not self.fresh:
            return self
        means = [drawn_mean(int(seed), int(run), tape) for tape in self.tapes]
        return replace(self, means=means, fresh=False)

    def shuffled(self, order: Sequence[int]) -> "Instance":
        """The same arms with the same luck, with arm `order[i]` in position i."""

        def reorder(items: Sequence[Item]) -> list[Item]:
            return [items[arm] for arm in order] if items else []

        return replace(
            self,
            means=reorder(self.means),
            names=reorder(self.names),
            values=reorder(self.values),
            shapes=reorder(self.shapes),
            spans=reorder(self.spans),
            tapes=reorder(self.tapes),
            changes=[Change(change.at, reorder(change.means)) for change in self.changes],
        )

    @property
    def arms(self) -> int:
        return len(self.means)

    @property
    def valued(self) -> bool:
        return any(value != 1 for value in self.values)

    @property
    def transient(self) -> bool:
        """Whether arms arrive or leave."""
        return set(self.spans) != {Span()}

    @property
    def twist(self) -> str | None:
        """How this differs from fixed coins seen at once, as a phrase; None if it doesn't."""
        twists = {
            "arms that pay different values": self.valued,
            "rewards other than 0 and 1": any(self.shapes),
            "means that change": self.changes,
            "arms that arrive or leave": self.transient,
            "delayed rewards": self.delay,
            "batched rewards": self.batch > 1,
        }
        return next((phrase for phrase, holds in twists.items() if holds), None)

    def phase_starts(self, horizon: int) -> list[int]:
        """Pull 1, and each later pull at which a mean changes or an arm arrives or leaves."""
        edges = {edge for span in set(self.spans) for edge in (span.arrives, span.leaves)}
        return sorted(t for t in {1, *edges, *(c.at for c in self.changes)} if t <= horizon)

    def means_at(self, t: int) -> list[float]:
        """The means at pull `t`, with ABSENT for an arm that isn't there."""
        passed = bisect_right(self.changes, t, key=lambda change: change.at)
        means = self.changes[passed - 1].means if passed else self.means
        return [
            mean if span.arrives <= t < span.leaves else ABSENT
            for mean, span in zip(means, self.spans, strict=True)
        ]

    def best_at(self, t: int) -> list[int]:
        """The open arms of highest value × mean at pull `t`."""
        worths = [mean * value for mean, value in zip(self.means_at(t), self.values, strict=True)]
        best = max(worths)
        return [arm for arm, worth in enumerate(worths) if isclose(worth, best, rel_tol=1e-15)]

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
        for span in sorted(set(self.spans), key=lambda span: span.arrives):
            t = max(t, span.leaves) if span.arrives <= t else t
        if t <= horizon:
            raise BanditError(f"No arm is there at pull {t}. Let one arrive or stay longer.")


def i1() -> Instance:
    """The talk's instance I₁: means 0.01, 0.02, …, 0.20."""
    return Instance([arm / 100 for arm in range(1, 21)], horizon=100_000)


def hard(horizon: int, arms: int = 5) -> Instance:
    """The instance behind the √(nT) lower bound: one arm at ½ + √(n/T), the rest at ½."""
    if horizon < 4 * arms:
        raise BanditError(f"The hard instance needs a horizon of at least {4 * arms}.")
    return Instance([0.5] * (arms - 1) + [0.5 + sqrt(arms / horizon)], horizon=horizon)
