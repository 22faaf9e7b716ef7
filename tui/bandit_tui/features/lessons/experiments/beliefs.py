"""Beta beliefs after given tosses, and how often each gives the highest draw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bandit_engine.algorithms import Thompson, Value
from bandit_engine.core import Offer, Problem, Step, child
from bandit_tui.features.lessons.experiments import parts
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment
from bandit_tui.features.lessons.experiments.parts import coin_names, dotted, facts_of
from bandit_tui.features.lessons.figures.coins import BeliefCurves, CoinBelief
from bandit_tui.features.lessons.section import LessonSection, flag

DRAWS = 10_000
MAX_COUNT = 1_000


def read_belief(table: object) -> CoinBelief:
    coin = LessonSection(table, ["name", "heads", "tails", "alpha", "beta"])
    return CoinBelief(
        coin.text("name", 10) if "name" in coin else "",
        *(coin.whole(key, 0, MAX_COUNT) for key in ("heads", "tails")),
        *(coin.whole(key, 1, MAX_COUNT, 1) for key in ("alpha", "beta")),
    )


@dataclass(frozen=True)
class Beliefs(LessonExperiment):
    KEYS = ("coins", "draw", "seed")

    beliefs: Sequence[CoinBelief]
    draw: bool
    seed: int

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        beliefs = tuple(
            replace(belief, name=belief.name or f"Coin {number}")
            for number, belief in enumerate(section.each("coins", read_belief, 1, 3), 1)
        )
        return cls(beliefs, section.read("draw", flag, True), parts.read_seed(section))

    @property
    def names(self) -> Sequence[str]:
        of_each = ["mean", "variance", "wins"] if self.draw else ["mean", "variance"]
        return ["draws", *dotted(coin_names(len(self.beliefs)), of_each)]

    def _wins(self) -> Counter[int]:
        """Count Thompson's choices, made again and again with nothing learned in between."""
        problem = Problem((1.0,) * len(self.beliefs), DRAWS)
        rule, offer, step = Thompson(problem), Offer(problem), Step(DRAWS)
        for arm, (a, b) in enumerate(belief.shape for belief in self.beliefs):
            rule.count(arm, a + b - 2, a - 1)
        wins: Counter[int] = Counter()
        for draw in range(DRAWS):
            step.position = child(self.seed, draw)
            rule.draws.reset()
            wins[rule.choose(offer, step)] += 1
        return wins

    def run(self) -> Findings:
        count = len(self.beliefs)
        rivals = self.draw and count > 1
        wins = self._wins() if rivals else Counter({0: DRAWS})
        shares = [wins[arm] / DRAWS for arm in range(count)]
        facts: dict[str, Value] = {"draws": DRAWS}
        for name, belief, share in zip(coin_names(count), self.beliefs, shares, strict=True):
            facts |= facts_of(name, {"mean": belief.mean, "variance": belief.variance})
            if self.draw:
                facts[f"{name}.wins"] = share
        return Findings(
            "Belief in each chance of heads",
            f"{DRAWS:,} draws from each" if rivals else "",
            BeliefCurves(self.beliefs, shares if rivals else ()),
            facts,
        )
