"""What a toss of each coin is worth, part of the way through a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bandit_engine.algorithms import GittinsIndices, Optimal, Value, too_large
from bandit_engine.core import BanditError, Problem
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment
from bandit_tui.features.lessons.experiments.parts import coin_names, dotted, facts_of
from bandit_tui.features.lessons.figures.worths import Worth, Worths
from bandit_tui.features.lessons.section import LessonSection
from bandit_tui.ui.wording import counted

MAX_COUNT = MAX_LEFT = 100
TITLES = {"value": "Heads to come with perfect play", "index": "Each coin's Gittins index"}


def _read_counts(table: object) -> tuple[int, int]:
    coin = LessonSection(table, ["heads", "tails"])
    return coin.whole("heads", 0, MAX_COUNT), coin.whole("tails", 0, MAX_COUNT)


@dataclass(frozen=True)
class TossWorth(LessonExperiment):
    KEYS = ("coins", "left", "shows")

    counts: Sequence[tuple[int, int]]
    left: int
    shows: str

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        counts = tuple(section.each("coins", _read_counts, 2, 4))
        worth = cls(counts, section.whole("left", 1, MAX_LEFT), section.option("shows", TITLES))
        if worth.shows == "value" and (reason := too_large(len(counts), worth.horizon)):
            raise BanditError(f"left: With the tosses already made, {reason}.")
        return worth

    @property
    def horizon(self) -> int:
        return sum(map(sum, self.counts)) + self.left

    @property
    def names(self) -> Sequence[str]:
        return ["choice", *dotted(coin_names(len(self.counts)), ["mean", self.shows])]

    def _worths(self) -> list[float]:
        if self.shows == "index":
            indices = GittinsIndices(self.left)
            return [indices.solved(heads + 1, tails + 1, self.left) for heads, tails in self.counts]
        rule = Optimal(Problem((1.0,) * len(self.counts), self.horizon))
        for arm, (heads, tails) in enumerate(self.counts):
            rule.count(arm, heads + tails, heads)
        return [rule.value(arm) for arm in range(len(self.counts))]

    def run(self) -> Findings:
        worths = self._worths()
        facts: dict[str, Value] = {"choice": worths.index(max(worths)) + 1}
        rows = []
        for name, (heads, tails), worth in zip(
            coin_names(len(worths)), self.counts, worths, strict=True
        ):
            rows.append(Worth(heads, tails, (heads + 1) / (heads + tails + 2), worth))
            facts |= facts_of(name, {"mean": rows[-1].mean, self.shows: worth})
        left = f"{counted(self.left, 'toss', 'tosses')} left"
        return Findings(TITLES[self.shows], left, Worths(rows, self.shows), facts)
