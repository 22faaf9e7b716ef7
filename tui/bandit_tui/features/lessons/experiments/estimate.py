"""How far the share of heads strays from a coin's true chance, beside Hoeffding's bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bandit_engine.bounds import hoeffding
from bandit_engine.environments import Instance
from bandit_engine.running import Result
from bandit_tui.features.lessons.experiments import parts
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment
from bandit_tui.features.lessons.experiments.games import Games, as_they_come
from bandit_tui.features.lessons.figures.charts import Spread
from bandit_tui.features.lessons.section import LessonSection


@dataclass(frozen=True)
class ShareEstimate(LessonExperiment):
    KEYS = ("mean", "tosses", "error", "runs", "seed")

    mean: float
    tosses: int
    error: float
    runs: int
    seed: int

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        tosses = section.whole("tosses", 1, 10_000)
        runs, seed = parts.read_runs(section, tosses), parts.read_seed(section)
        return cls(section.share("mean"), tosses, section.share("error"), runs, seed)

    @property
    def names(self) -> Sequence[str]:
        return ["runs", "missed", "bound"]

    @property
    def _games(self) -> Games:
        # An instance needs two arms. Choosing between two equal coins is tossing one coin.
        return Games(Instance([self.mean] * 2), "random", self.tosses, self.runs, self.seed)

    def previews(self) -> Iterator[Findings]:
        for so_far in as_they_come([self._games]):
            yield self._findings(so_far[self._games])

    def run(self) -> Findings:
        return self._findings(self._games.result())

    def _findings(self, result: Result) -> Findings:
        heads, counts = np.unique(result.finals("reward"), return_counts=True)
        near = self.mean - self.error, self.mean + self.error
        outside = f"out by more than {self.error:g}"
        spread = Spread(
            heads / self.tosses, counts, 1 / self.tosses, (0, 1), near, outside, "share of heads"
        )
        return Findings(
            f"What {result.runs:,} people saw",
            f"a coin of {self.mean:g} · {self.tosses:,} tosses each",
            spread,
            {
                "runs": self.runs,
                "missed": spread.unusual_share,
                "bound": hoeffding(self.tosses, self.error),
            },
        )
