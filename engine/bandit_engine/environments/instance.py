"""A problem as people state it: its kind, the twists that any kind may have, and its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isclose
from typing import Any, Self, cast

from bandit_engine.core.errors import BanditError, check_whole, checked
from bandit_engine.core.goal import lacking
from bandit_engine.core.needs import PLAIN_COINS, Trait, missing
from bandit_engine.core.rule import Problem
from bandit_engine.core.text import check_text
from bandit_engine.environments.contexts import SeenContext
from bandit_engine.environments.fields import all_of, in_order, per_arm, settle
from bandit_engine.environments.kinds.kind import Kind
from bandit_engine.environments.kinds.registry import kind_from_keywords
from bandit_engine.environments.limits import (
    MAX_ARMS,
    MAX_HORIZON,
    MAX_NAME,
    MAX_PHASE_MEANS,
    MAX_WAIT,
)
from bandit_engine.environments.schedule import Span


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
    context: str = "context"

    def __post_init__(self) -> None:
        for key, text in vars(self).items():
            limit = {"story": 300, "title": 40}.get(key, 16)
            if text or key not in ("title", "story"):
                check_text(key, text, limit)


@dataclass(frozen=True, init=False)
class Instance:
    """A bandit problem, such as the three coins of `Instance([0.2, 0.5, 0.7])`.

    Any other keyword, such as `shapes` or `contexts`, is a field of one of the kinds in `kinds/`,
    and picks that kind.
    """

    kind: Kind
    values: Sequence[float]  # each arm's known pay per unit of reward
    spans: Sequence[Span]
    delay: int  # a reward is reported this many pulls late
    batch: int  # and only at every `batch`-th pull
    names: Sequence[str]
    words: Words
    horizon: int | None  # a suggested length of play

    def __init__(
        self,
        means: Sequence[float] = (),
        *,
        kind: Kind | None = None,
        values: Sequence[float] = (),
        spans: Sequence[Span] = (),
        delay: int = 0,
        batch: int = 1,
        names: Sequence[str] = (),
        words: Words = Words(),
        horizon: int | None = None,
        **keywords: Any,
    ) -> None:
        keywords |= {"means": means} if (means := in_order("means", means)) else {}
        keywords |= {k: tuple(v) for k, v in keywords.items() if isinstance(v, Iterator)}
        if keywords or not kind:
            kind = kind_from_keywords(keywords, kind)
        arms = len(kind.means)
        values = [checked("A value", each, 1e-6, 1e6) for each in per_arm("values", values, arms)]
        spans = per_arm("spans", all_of(Span, "spans", "Span(1, 50)", spans), arms)
        check_whole("The delay", delay, 0, MAX_WAIT)
        check_whole("The batch", batch, 1, MAX_WAIT)
        if horizon is not None:
            check_whole("The horizon", horizon, 1, MAX_HORIZON)
        for name in (names := per_arm("names", names, arms)):
            check_text("An arm's name", name, MAX_NAME)
        vars(self).update(
            kind=kind,
            values=tuple(values) or (1.0,) * arms,
            spans=spans or (Span(),) * arms,
            delay=delay,
            batch=batch,
            names=names,
            words=words,
            horizon=horizon,
        )
        if trait := missing(kind.needs, self.traits):
            raise BanditError(f"With {kind.phrase}, there can't be {trait.absence}.")
        if arms * len(self.phase_starts(MAX_HORIZON)) > MAX_PHASE_MEANS:
            raise BanditError(f"Arms × changes must be at most {MAX_PHASE_MEANS:,}.")
        if (self.valued or not self.binary) and words.score == Words.score:
            settle(self, "words", replace(words, score="points"))  # they aren't heads

    @classmethod
    def uniform(cls, arms: int, prior: Sequence[float] | None = None) -> Self:
        """Return coins whose means each run draws: uniformly, or from Beta(*prior)."""
        check_whole("The number of arms", arms, 2, MAX_ARMS)
        return cls([0.5] * arms, fresh=True, prior=prior)

    def drawn(self, seed: int, run: int = 0) -> Self:
        """Return the problem that this run meets. Its other runs differ only in their luck."""
        kind = self.kind.drawn(int(seed), int(run))
        return self if kind is self.kind else replace(self, kind=kind)

    def changed(self, **keywords: Any) -> Self:
        """Return a copy with other values for some of the keywords that made it."""
        return replace(self, **keywords)

    def told(self, horizon: int) -> Problem:
        """Return all that an algorithm may know of it."""
        in_flight = int(min(horizon, self.delay + self.batch))
        features = len(self.feature_names)
        return Problem(self.values, int(horizon), in_flight, self.binary, self.bounded, features)

    @property
    def arms(self) -> int:
        return len(self.values)

    @property
    def means(self) -> Sequence[float]:
        return self.kind.means

    @property
    def fresh(self) -> bool:
        """Whether every run draws its own means."""
        return self.kind.fresh

    @property
    def feature_names(self) -> Sequence[str]:
        return self.kind.feature_names

    @cached_property
    def binary(self) -> bool:
        """Whether every reward is 0 or 1."""
        return Trait.BINARY in self.traits

    @cached_property
    def bounded(self) -> bool:
        """Whether every reward is from 0 to 1."""
        return Trait.BOUNDED in self.traits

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

    @cached_property
    def traits(self) -> frozenset[Trait]:
        holds = {
            Trait.EQUAL_VALUES: not self.valued,
            Trait.FIXED_ARMS: not self.transient,
            Trait.NO_DELAY: self.delay == 0,
            Trait.NO_BATCH: self.batch == 1,
        }
        return frozenset([*self.kind.traits, *(trait for trait in holds if holds[trait])])

    @property
    def twist(self) -> str | None:
        """How this differs from fixed coins seen at once, as a phrase; None if it doesn't."""
        trait = missing(PLAIN_COINS, self.traits)
        return trait and trait.absence

    @cached_property
    def luck_varies(self) -> bool:
        """Whether the same choices can be tried on other luck."""
        return self.traits >= {Trait.SHARED_LUCK, Trait.MORE_LUCK}

    def has(self, measure: str) -> bool:
        """Return whether a measure, such as "pseudo_regret", means anything here."""
        return not lacking(measure, self.traits)

    def phase_starts(self, horizon: int) -> list[int]:
        """Return pull 1, and each later one at which a mean changes or an arm arrives or leaves."""
        edges = {edge for span in self._distinct_spans for edge in (span.arrives, span.leaves)}
        return sorted(t for t in {1, *edges, *self.kind.turns} if t <= horizon)

    def chances_at(self, t: int) -> Sequence[float]:
        """Return the mean at pull `t` of every arm, there or not. The arms must have means."""
        return cast(Sequence[float], self.kind.means_at(t))

    def context_at(self, t: int) -> SeenContext | None:
        """Return what the player sees before pull `t`, if anything. Call `drawn` first."""
        return self.kind.context_at(t)

    def contexts_until(self, t: int) -> list[SeenContext]:
        return [context for pull in range(1, t + 1) if (context := self.context_at(pull))]

    def open_at(self, t: int) -> list[bool]:
        return [span.arrives <= t < span.leaves for span in self.spans]

    def means_at(self, t: int) -> list[float | None]:
        """Return the means at pull `t`, with None for an arm that has none or isn't there."""
        pairs = zip(self.kind.means_at(t), self.open_at(t), strict=True)
        return [mean if there else None for mean, there in pairs]

    def best_at(self, t: int) -> list[int]:
        """Return the open arms of highest value × mean at pull `t`."""
        return self.best_of(self.means_at(t))

    def best_of(self, means: Sequence[float | None]) -> list[int]:
        """Return the arms of highest value × mean, given these means."""
        worths = {arm: m * self.values[arm] for arm, m in enumerate(means) if m is not None}
        best = max(worths.values(), default=0)
        return [arm for arm, worth in worths.items() if isclose(worth, best, rel_tol=1e-15)]

    def unreached(self, horizon: int) -> str | None:
        """Return a sentence if something changes, but only after the horizon."""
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
