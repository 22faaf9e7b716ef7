"""One choice, with all that is needed to explain it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bandit_engine.core.rule import Shown

UNTRIED = "with no result yet, it counts as the most promising."


def count_text(number: float) -> str:
    """Write a count or a sum, which is a fraction where rewards are, or where old results fade."""
    if number % 1 == 0:
        return str(int(number))
    number = round(number, 9)
    size = abs(number)
    decimals = 0 if size == round(size) or size >= 100 else 1 if size >= 10 else 2
    return f"{number:z.{decimals}f}"


def chance_text(chance: float) -> str:
    return "<1%" if 0 < chance <= 0.005 else f"{chance:.0%}"


@dataclass(frozen=True, kw_only=True)
class Moment(Shown):
    """One choice, and what the algorithm knew as it made it: the counts are its own, before it."""

    t: int
    horizon: int
    choice: int
    values: Sequence[float]
    present: Sequence[bool]
    settings: Mapping[str, Any]

    @property
    def contents(self) -> tuple[object, ...]:
        """All its fields, in a form that can be hashed."""
        arms = *self.indices, *self.pulls, *self.successes, *self.values, *self.present
        terms = [(name, *numbers) for name, numbers in self.terms.items()]
        named = *terms, *self.facts.items(), *self.settings.items()
        return self.t, self.horizon, self.choice, self.exploring, arms, named

    def mean_of(self, arm: int) -> float:
        return self.successes[arm] / self.pulls[arm] if self.pulls[arm] else 0.0

    def record_of(self, arm: int) -> str:
        """Write an arm's successes over its pulls, like 3/5."""
        return f"{count_text(self.successes[arm])}/{count_text(self.pulls[arm])}"

    @property
    def record(self) -> str:
        return self.record_of(self.choice)

    @property
    def valued(self) -> bool:
        return any(value != 1 for value in self.values)

    @property
    def mean(self) -> float:
        return self.mean_of(self.choice)

    @property
    def tries(self) -> float:
        return self.pulls[self.choice]

    @property
    def index(self) -> float:
        """The chosen arm's index, before its value multiplies it."""
        return self.indices[self.choice] / self.values[self.choice]

    def won(self, noun: str) -> str:
        """Return the end of a sentence on why the chosen arm came first."""
        best, value = self.indices[self.choice], self.values[self.choice]
        paid = f", × pay {value:g} = {best:z.2f}".replace("inf", "∞") if value != 1 else ""
        noun = f"pay × {noun}" if self.valued else noun
        tied = sum(index >= best - 1e-12 for index in self.indices) > 1
        return f"{paid}, {'tied for ' if tied else ''}the highest {noun}."
