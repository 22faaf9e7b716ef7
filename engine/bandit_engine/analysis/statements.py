"""What Sutton and Barto say of their figures, in our words, each judged by the runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import hypot, sqrt
from typing import Literal

import numpy as np

from bandit_engine.analysis import textbook as book
from bandit_engine.analysis.textbook import BOOK_PULLS, STUDY, Outcomes
from bandit_engine.running.results import Floats, Result

MARGIN = 2  # standard errors, as in a figure's bands
EARLY, LATE = (1, 100), (901, 1000)


@dataclass(frozen=True)
class Estimate:
    mean: float
    se: float = 0

    @classmethod
    def of(cls, samples: Floats) -> "Estimate":
        return cls(float(samples.mean()), float(samples.std(ddof=1)) / sqrt(len(samples)))

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.mean - other.mean, hypot(self.se, other.se))


@dataclass(frozen=True)
class Statement:
    text: str
    finding: str
    gaps: list[Estimate]  # the statement is that all of these are above 0

    @property
    def verdict(self) -> Literal["holds", "fails", "unclear"]:
        if any(gap.mean < -MARGIN * gap.se for gap in self.gaps):
            return "fails"
        return "holds" if all(gap.mean > MARGIN * gap.se for gap in self.gaps) else "unclear"


def statements_on(figure: str, outcomes: Outcomes) -> list[Statement]:
    return list(JUDGES[figure](outcomes))


def _over(result: Result, measure: str, first: int, last: int | None = None) -> Estimate:
    """Return the mean of a stretch of pulls. Its standard error is at most the mean of theirs."""
    curve, pulls = result.curve(measure), slice(first - 1, last or first)
    assert curve.errors is not None
    return Estimate(float(curve.means[pulls].mean()), float(curve.errors[pulls].mean()))


def _lead(one: Result, other: Result) -> Estimate:
    """Return one rule's lead over another in expected reward a pull, from their paired runs."""
    return Estimate.of((other.finals("pseudo_regret") - one.finals("pseudo_regret")) / BOOK_PULLS)


def _about(found: Estimate, stated: float, slack: float) -> list[Estimate]:
    """Return the gaps that are both above 0 if a figure is within `slack` of the stated one."""
    return [found - Estimate(stated - slack), Estimate(stated + slack) - found]


def _a_pull(result: Result) -> float:
    """Return the mean reward of a pull."""
    return result.reward.mean / BOOK_PULLS


def _on_exploring(outcomes: Outcomes) -> Iterator[Statement]:
    greedy, rarely, often = (outcomes[each] for each in (book.GREEDY, book.RARELY, book.OFTEN))
    level = _over(greedy, "step_reward", *LATE)
    most = Estimate.of((greedy.finals("reward") + greedy.finals("regret")) / BOOK_PULLS)
    yield Statement(
        "Greedy levels off near 1 (± 0.15), where about 1.54 (± 0.08) is possible.",
        f"{level.mean:.2f} in the last 100 pulls, of a possible {most.mean:.2f}",
        _about(level, 1, 0.15) + _about(most, 1.54, 0.08),
    )
    never, slow, quick = (_over(each, "step_best", *LATE) for each in (greedy, rarely, often))
    yield Statement(
        "Greedy finds the best arm in about a third (± 8%) of the runs.",
        f"{never.mean:.0%} in the last 100 pulls",
        _about(never, 1 / 3, 0.08),
    )
    yield Statement(
        "Both ε-greedy methods overtake greedy, and ε = 0.1 finds the best arm sooner.",
        f"{quick.mean:.0%} for ε = 0.1 and {slow.mean:.0%} for ε = 0.01 in the last 100 pulls",
        [quick - slow, slow - never],
    )
    yield Statement(
        "ε = 0.1 never picks the best arm more than 91% of the time.",
        f"{quick.mean:.0%} in the last 100 pulls",
        [Estimate(0.91) - quick],
    )


def _spike(result: Result, measure: str, text: str, style: str) -> Statement:
    before, peak, after = (_over(result, measure, pull) for pull in (10, 11, 13))
    found = f"{before.mean:{style}}, {peak.mean:{style}} and {after.mean:{style}}"
    return Statement(text, f"at pulls 10, 11 and 13: {found}", [peak - before, peak - after])


def _on_optimism(outcomes: Outcomes) -> Iterator[Statement]:
    both = outcomes[book.OPTIMIST], outcomes[book.REALIST]
    early, its_early = (_over(each, "step_best", *EARLY) for each in both)
    late, its_late = (_over(each, "step_best", *LATE) for each in both)
    yield Statement(
        "The optimist does worse at first, and better in the end.",
        f"{early.mean:.0%} against {its_early.mean:.0%} in the first 100 pulls, and "
        f"{late.mean:.0%} against {its_late.mean:.0%} in the last",
        [its_early - early, late - its_late],
    )
    yield _spike(both[0], "step_best", "The optimist's curve has an early spike.", ".0%")


def _on_ucb(outcomes: Outcomes) -> Iterator[Statement]:
    ucb, often = outcomes[book.UCB], outcomes[book.OFTEN]
    opening, its_opening = (_over(each, "step_reward", 1, 10) for each in (ucb, often))
    yield Statement(
        "UCB generally does better than ε-greedy, except in the first 10 pulls.",
        f"{_a_pull(ucb):.2f} against {_a_pull(often):.2f} in all, and {opening.mean:z.2f} against "
        f"{its_opening.mean:z.2f} in the first 10",
        [_lead(ucb, often), its_opening - opening],
    )
    yield _spike(ucb, "step_reward", "UCB's reward has a spike at pull 11.", "z.2f")


def _on_the_baseline(outcomes: Outcomes) -> Iterator[Statement]:
    shifted, unshifted = outcomes[book.WITH_BASELINE[0.1]], outcomes[book.UNSHIFTED]
    yield Statement(
        "With a baseline, raising every mean by 4 has no effect (± 0.001 a pull).",
        f"a pseudo-regret of {shifted.curve('pseudo_regret').mean:.1f} at +4 and "
        f"{unshifted.curve('pseudo_regret').mean:.1f} at 0, for α = 0.1",
        _about(_lead(shifted, unshifted), 0, 0.001),
    )
    ends = {
        alpha: [
            _over(outcomes[setups[alpha]], "step_best", *LATE)
            for setups in (book.WITH_BASELINE, book.NO_BASELINE)
        ]
        for alpha in book.WITH_BASELINE
    }
    yield Statement(
        "Without a baseline it does much worse (by 10% of the runs or more).",
        ", and ".join(
            f"{without.mean:.0%} against {with_one.mean:.0%} at α = {alpha}"
            for alpha, (with_one, without) in ends.items()
        ),
        [with_one - without - Estimate(0.1) for with_one, without in ends.values()],
    )


def _on_the_constants(outcomes: Outcomes) -> Iterator[Statement]:
    lines = {name: [outcomes[each] for each in setups.values()] for name, setups in STUDY.items()}
    # The best of the inner values, so that a line that is highest at an end fails.
    inner = {name: 1 + np.argmax([*map(_a_pull, line[1:-1])]) for name, line in lines.items()}
    yield Statement(
        "Each method is best at a middling value of its constant.",
        ", ".join(
            f"{name} at {list(STUDY[name])[np.argmax([*map(_a_pull, line)])]:g}"
            for name, line in lines.items()
        ),
        [_lead(line[inner[name]], line[end]) for name, line in lines.items() for end in (0, -1)],
    )
    peaks = {name.partition(" (")[0]: max(line, key=_a_pull) for name, line in lines.items()}
    yield Statement(
        "UCB does best of the four.",
        "peaks of " + ", ".join(f"{_a_pull(peak):.2f} for {name}" for name, peak in peaks.items()),
        [_lead(peaks["UCB"], peak) for name, peak in peaks.items() if name != "UCB"],
    )


JUDGES: dict[str, Callable[[Outcomes], Iterator[Statement]]] = {
    "2.2": _on_exploring,
    "2.3": _on_optimism,
    "2.4": _on_ucb,
    "2.5": _on_the_baseline,
    "2.6": _on_the_constants,
}
