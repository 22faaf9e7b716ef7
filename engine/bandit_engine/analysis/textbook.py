"""Figures 2.2 to 2.6 of Sutton and Barto's book, run again on the ten-armed testbed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bandit_engine.analysis.charts import Chart, ChartLine, chart_of
from bandit_engine.environments.named import testbed
from bandit_engine.running.experiment import Experiment
from bandit_engine.running.results import Curve, Result

BOOK_RUNS, BOOK_PULLS = 2_000, 1_000


@dataclass(frozen=True)
class Setup:
    algorithm: str
    offset: float = 0  # of the testbed's means

    @classmethod
    def of(cls, result: Result) -> "Setup":
        return cls(result.algorithm, result.instance.means[0])


Outcomes = Mapping[Setup, Result]

GREEDY, RARELY, OFTEN = (Setup(f"eg3:epsilon={epsilon}") for epsilon in (0, 0.01, 0.1))
OPTIMIST, REALIST = Setup("eg3:epsilon=0,initial=5,step=0.1"), Setup("eg3:epsilon=0.1,step=0.1")
UCB = Setup("ucb:c=4")  # the book's c stands outside the root, so ours is its square
UNSHIFTED = Setup("gradient:alpha=0.1")
WITH_BASELINE = {alpha: Setup(f"gradient:alpha={alpha}", 4) for alpha in (0.1, 0.4)}
NO_BASELINE = {alpha: Setup(f"gradient:alpha={alpha},baseline=none", 4) for alpha in (0.1, 0.4)}


def _powers_of_two(lowest: int, highest: int) -> list[float]:
    return [2.0**power for power in range(lowest, highest + 1)]


# Each line of Figure 2.6, by the book's value of its constant.
STUDY = {
    "ε-greedy (ε)": {x: Setup(f"eg3:epsilon={x:g}") for x in _powers_of_two(-7, -2)},
    "Gradient (α)": {x: Setup(f"gradient:alpha={x:g}") for x in _powers_of_two(-5, 2)},
    "UCB (c)": {x: Setup(f"ucb:c={x * x:g}") for x in _powers_of_two(-4, 2)},
    "Optimistic (Q₁)": {
        x: Setup(f"eg3:epsilon=0,initial={x:g},step=0.1") for x in _powers_of_two(-2, 2)
    },
}


@dataclass(frozen=True)
class BookFigure:
    number: str
    title: str
    measures: Sequence[str]  # a chart for each
    curves: Mapping[str, Setup]  # those that are drawn pull by pull, by the book's names
    totals: Sequence[Setup] = ()  # those of which only the end is needed
    opening: bool = False  # whether its first pulls show something that a small chart would hide

    def charts(self, outcomes: Outcomes) -> list[Chart]:
        if not self.curves:
            return [_study_chart(outcomes)]
        results = [outcomes[setup] for setup in self.curves.values()]
        return [chart_of(results, each).reworded(list(self.curves)) for each in self.measures]


BOOK_FIGURES = {
    figure.number: figure
    for figure in (
        BookFigure(
            "2.2",
            "Greedy and ε-greedy",
            ["step_reward", "step_best"],
            {"greedy": GREEDY, "ε = 0.01": RARELY, "ε = 0.1": OFTEN},
        ),
        BookFigure(
            "2.3",
            "Optimistic initial values, with steps of 0.1",
            ["step_best"],
            {"Q₁ = 5, ε = 0": OPTIMIST, "Q₁ = 0, ε = 0.1": REALIST},
            opening=True,
        ),
        BookFigure(
            "2.4",
            "Upper confidence bounds",
            ["step_reward"],
            {"UCB, c = 2": UCB, "ε = 0.1": OFTEN},
            opening=True,
        ),
        BookFigure(
            "2.5",
            "The gradient bandit, with every mean 4 higher",
            ["step_best"],
            {f"α = {alpha}, baseline": setup for alpha, setup in WITH_BASELINE.items()}
            | {f"α = {alpha}, none": setup for alpha, setup in NO_BASELINE.items()},
            totals=[UNSHIFTED],
        ),
        BookFigure(
            "2.6",
            "Each method against its constant",
            ["mean_reward"],
            {},
            totals=[setup for line in STUDY.values() for setup in line.values()],
        ),
    )
}


def book_experiments(
    figures: Sequence[BookFigure], runs: int = BOOK_RUNS, seed: int = 0
) -> list[Experiment]:
    """Return experiments that run each setup once.

    Those without curves go first: Figure 2.6 has every rule, so they all compile together.
    """
    stepwise = {setup: False for figure in figures for setup in figure.totals}
    stepwise |= {setup: True for figure in figures for setup in figure.curves.values()}
    groups: dict[tuple[bool, float], list[str]] = {}
    for setup, steps in stepwise.items():
        groups.setdefault((steps, setup.offset), []).append(setup.algorithm)
    return [
        Experiment(testbed(offset), algorithms, BOOK_PULLS, runs, seed, steps=steps)
        for (steps, offset), algorithms in sorted(groups.items())
    ]


def outcomes_of(results: Sequence[Result]) -> Outcomes:
    return {Setup.of(result): result for result in results}


def _study_chart(outcomes: Outcomes) -> Chart:
    lines = []
    for name, setups in STUDY.items():
        totals = [outcomes[setup].reward for setup in setups.values()]
        means, errors = np.array([(total.mean, total.se) for total in totals]).T / BOOK_PULLS
        lines.append(ChartLine(name, name, list(setups), Curve(means, errors)))
    return Chart(lines, "ε, α, c or Q₁", "Mean reward of 1,000 pulls", "constant", log_x=True)
