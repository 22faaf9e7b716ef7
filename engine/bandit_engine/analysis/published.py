"""The talk's table for instance I₁, run again. Every verdict is computed from the runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from typing import Literal

from bandit_engine.environments.named import i1
from bandit_engine.running.experiment import Experiment
from bandit_engine.running.results import Result

HORIZON = 100_000
RUNS = 100
FEWEST_RUNS = 10  # with fewer, a standard error is too rough to judge by
TOLERANCE = 3  # standard errors of the difference


@dataclass(frozen=True)
class PublishedRow:
    """A published mean regret, and the algorithm that is run against it."""

    name: str
    algorithm: str
    regret: float
    se: float
    as_printed: bool = True  # if not, it is another reading of the talk's formula


ROWS = (
    PublishedRow("ε-greedy", "eg2:epsilon=0.03", 822, 24),
    PublishedRow("Softmax", "softmax:schedule=warming", 720, 13),
    PublishedRow("Softmax", "softmax:schedule=cooling", 720, 13, as_printed=False),
    PublishedRow("UCB", "ucb", 1168, 16),
    PublishedRow("UCB", "ucb:c=0.5", 1168, 16, as_printed=False),
    PublishedRow("KL-UCB", "kl-ucb", 738, 16),
    PublishedRow("Thompson", "thompson", 463, 18),
)
# What the talk prints, and what the other reading changes.
READINGS = {
    "Softmax": (
        "The printed weight, exp(100 × mean × T/t), explores more as time passes",
        "Turned over to t/T, so that it explores less,",
    ),
    "UCB": ("The printed bonus is √(2 ln(t) / pulls)", "With ½ in place of the 2,"),
}
ENDINGS = {
    "agrees": "which agrees. The published figure fits that reading.",
    "differs": "which differs too. Neither reading gives the published figure.",
    "unclear": "which needs more runs to judge.",
}


@dataclass(frozen=True)
class Comparison:
    row: PublishedRow
    result: Result

    @property
    def se(self) -> float:
        """The standard error of the difference between our regret and the published one."""
        return hypot(self.result.regret.se or 0, self.row.se)

    @property
    def distance(self) -> float:
        """Our regret less the published one, in standard errors of that difference."""
        return (self.result.regret.mean - self.row.regret) / self.se

    @property
    def verdict(self) -> Literal["agrees", "differs", "unclear"]:
        """Whether the two agree. It is unclear if twice the published figure would agree too."""
        if abs(self.distance) > TOLERANCE:
            return "differs"
        return "agrees" if TOLERANCE * self.se < self.row.regret else "unclear"


def experiment(runs: int = RUNS, seed: int = 0) -> Experiment:
    return Experiment(i1(), [row.algorithm for row in ROWS], HORIZON, runs, seed)


def compare(results: Sequence[Result]) -> list[Comparison]:
    """Set the results of `experiment` beside ROWS."""
    return [Comparison(row, result) for row, result in zip(ROWS, results, strict=True)]


def explanations(comparisons: Sequence[Comparison]) -> list[str]:
    """Return a paragraph for each printed row that differs and has another reading."""
    printed = {each.row.name: each for each in comparisons if each.row.as_printed}
    paragraphs = []
    for other in comparisons:
        first = printed[other.row.name]
        if other is first or first.verdict != "differs":
            continue
        formula, change = READINGS[other.row.name]
        ending = ENDINGS[other.verdict]
        paragraphs.append(
            f"{other.row.name}. {formula}, and gives {first.result.regret.mean:,.0f}, not "
            f"{first.row.regret:,.0f}. {change} it gives {other.result.regret.mean:,.0f}, {ending}"
        )
    return paragraphs
