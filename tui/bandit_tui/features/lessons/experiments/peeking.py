"""How often, and how soon, three ways of testing two coins name a winner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bandit_engine.algorithms import Value
from bandit_engine.analysis import ways_of_testing
from bandit_engine.core import BanditError, checked
from bandit_engine.environments import Instance
from bandit_tui.features.lessons.experiments import parts, problems
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment
from bandit_tui.features.lessons.experiments.parts import dotted, facts_of
from bandit_tui.features.lessons.figures.charts import CurveChart
from bandit_tui.features.lessons.section import LessonSection
from bandit_tui.ui.chart import Line
from bandit_tui.ui.palette import hue

MAX_LOOKS = 100
MAX_LOOKS_IN_ALL = 500_000  # looks × runs: about a second
LABELS = {"once": "One look", "peeking": "Peeking", "rule": "Stopping rule"}


@dataclass(frozen=True)
class Peeking(LessonExperiment):
    KEYS = ("means", "horizon", "looks", "delta", "runs", "seed")

    means: Sequence[float]
    horizon: int
    looks: int
    delta: float
    runs: int
    seed: int

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        means = section.each("means", lambda mean: checked("It", mean), 2, 2)
        horizon = section.whole("horizon", 2, problems.MAX_HORIZON)
        looks = section.whole("looks", 1, MAX_LOOKS)
        if horizon % (2 * looks):
            raise BanditError(
                f"horizon: Each look follows the same tosses of both coins, so it must be a "
                f"multiple of {2 * looks}."
            )
        runs = section.whole("runs", 2, min(parts.MAX_RUNS, MAX_LOOKS_IN_ALL // looks))
        delta = parts.read_delta(section)
        return cls(tuple(means), horizon, looks, delta, runs, parts.read_seed(section))

    @property
    def names(self) -> Sequence[str]:
        return ["horizon", "runs", *dotted(LABELS, ["named", "stopped_at", "line"])]

    def run(self) -> Findings:
        batch = self.horizon // (2 * self.looks)
        ways = ways_of_testing(self.means, batch, self.looks, self.delta, self.runs, self.seed)
        facts: dict[str, Value] = {"horizon": self.horizon, "runs": self.runs}
        series = []
        for row, (name, way) in enumerate(ways.items()):
            named = float(way.named[-1])
            facts |= facts_of(
                name, {"named": named, "stopped_at": way.stopped_at, "line": way.line}
            )
            # Nothing changes between looks, so the curve is a staircase.
            xs, ys = np.repeat([0, *way.times], 2)[1:], np.repeat([0, *way.named], 2)[:-1]
            series.append(Line(f"{LABELS[name]}: {named:.1%}", xs, 100 * ys, hue(row)))
        title = f"% of {self.runs:,} tests that name a winner"
        setting = problems.described(Instance(self.means))
        return Findings(title, setting, CurveChart(series, "tosses"), facts)
