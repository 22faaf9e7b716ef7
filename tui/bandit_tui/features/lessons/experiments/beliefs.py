"""Beta beliefs after given tosses, and how often each gives the highest draw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bandit_engine.algorithms import Thompson, Value
from bandit_engine.core import Offer, Problem, Step, child
from bandit_tui.features.lessons.experiments import parts
from bandit_tui.features.lessons.experiments.base import (
    Findings,
    LessonExperiment,
    coin_names,
    dotted,
    facts_of,
)
from bandit_tui.features.lessons.figures import Belief, BeliefCurves
from bandit_tui.features.lessons.section import Section

DRAWS = 10_000
MAX_COUNT = 1_000


def read_counts(table: object) -> tuple[int, int]:
    coin = Section(table, ["heads", "tails"])
    return coin.whole("heads", 0, MAX_COUNT), coin.whole("tails", 0, MAX_COUNT)


@dataclass(frozen=True)
class Beliefs(LessonExperiment):
    KEYS = ("coins", "seed")

    counts: Sequence[tuple[int, int]]
    seed: int

    @classmethod
    def read(cls, section: Section) -> Self:
        return cls(tuple(section.each("coins", read_counts, 1, 3)), parts.read_seed(section))

    @property
    def names(self) -> Sequence[str]:
        return ["draws", *dotted(coin_names(len(self.counts)), ["mean", "variance", "wins"])]

    def _wins(self) -> Counter[int]:
        """Thompson's own choice, made again and again with nothing learned in between."""
        problem = Problem((1.0,) * len(self.counts), DRAWS)
        rule, offer, step = Thompson(problem), Offer(problem), Step(DRAWS)
        for arm, (heads, tails) in enumerate(self.counts):
            rule.count(arm, heads + tails, heads)
        wins: Counter[int] = Counter()
        for draw in range(DRAWS):
            step.position = child(self.seed, draw)
            rule.draws.reset()
            wins[rule.choose(offer, step)] += 1
        return wins

    def run(self) -> Findings:
        rivals = len(self.counts) > 1
        wins = self._wins() if rivals else Counter({0: DRAWS})
        facts: dict[str, Value] = {"draws": DRAWS}
        beliefs = []
        for arm, name in enumerate(coin_names(len(self.counts))):
            heads, tails = self.counts[arm]
            mean = (heads + 1) / (heads + tails + 2)
            variance = mean * (1 - mean) / (heads + tails + 3)
            share = wins[arm] / DRAWS
            facts |= facts_of(name, {"mean": mean, "variance": variance, "wins": share})
            beliefs.append(Belief(heads, tails, mean, variance, share if rivals else None))
        return Findings(
            "Belief in each chance of heads",
            f"{DRAWS:,} draws from each" * rivals,
            BeliefCurves(beliefs),
            facts,
        )
