"""What the registry knows about an algorithm. Help, panes, the lab and the docs all read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from bandit_engine.errors import BanditError, unknown
from bandit_engine.instance import Instance, checked
from bandit_engine.loop import Choose, Learn
from bandit_engine.state import count

Setting = float | str


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Setting
    meaning: str
    low: float = 0
    high: float = 1
    options: Sequence[str] = ()

    def read(self, text: str) -> Setting:
        if self.options:
            if text not in self.options:
                raise unknown(self.name, text, self.options)
            return text
        try:
            number = float(text)
        except ValueError:
            raise BanditError(f"{self.name} must be a number, not {text!r}.") from None
        if isinstance(self.default, int) and not number.is_integer():
            raise BanditError(f"{self.name} must be a whole number, not {text}.")
        return checked(self.name, number, self.low, self.high)


def count_text(number: float) -> str:
    """A count, which is a fraction where rewards are, or where old results fade."""
    number = round(number, 9)
    decimals = 0 if number == round(number) or number >= 100 else 1 if number >= 10 else 2
    return f"{number:z.{decimals}f}"


def chance_text(chance: float) -> str:
    return "<1%" if 0 < chance <= 0.005 else f"{chance:.0%}"


@dataclass(frozen=True)
class Moment:
    """One choice, and what the algorithm knew as it made it: the counts are its own, before it."""

    t: int
    horizon: int
    choice: int
    exploring: bool
    indices: Sequence[float]
    pulls: Sequence[float]
    successes: Sequence[float]
    values: Sequence[float]
    settings: Mapping[str, Any]
    present: Sequence[bool]
    chosen_on: float  # the choice's index when it was last weighed: long ago, once committed
    latest: tuple[int, float] | None  # the arm and the outcome that were reported last
    earlier_choices: Any = field(compare=False, repr=False)  # an array
    constants: Any = field(compare=False, repr=False)  # from `Algorithm.prepare`

    def mean_of(self, arm: int) -> float:
        return self.successes[arm] / self.pulls[arm] if self.pulls[arm] else 0.0

    def record_of(self, arm: int) -> str:
        """Successes over pulls, like 3/5."""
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
        """The end of a sentence on why the chosen arm came first."""
        best, value = self.indices[self.choice], self.values[self.choice]
        paid = f", × pay {value:g} = {best:.2f}" if value != 1 else ""
        noun = f"pay × {noun}" if self.valued else noun
        tied = sum(index >= best - 1e-12 for index in self.indices) > 1
        return f"{paid}, {'tied for ' if tied else ''}the highest {noun}."


def settings_in_order(arms: int, horizon: int, **settings: Any) -> Any:
    return tuple(map(float, settings.values()))


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    formula: str
    summary: str
    source: str
    shows: Literal["mean", "index", "score", "draw", "chance", "value"]
    choose: Choose
    explain: Callable[[Moment], str]
    learn: Learn = count
    parameters: Sequence[Parameter] = ()
    # Turns (arms, horizon, **settings) into the constants that `choose` and `learn` are given.
    prepare: Callable[..., Any] = settings_in_order
    phase: Callable[[Moment], str] = lambda moment: ""
    # The formula in about 22 characters, with this moment's constants. It tells no choice.
    working: Callable[[Moment], str] = lambda moment: ""
    # The steps from the counts to the indices, by name: a number for each arm.
    terms: Callable[[Moment], Mapping[str, Sequence[float]]] = lambda moment: {}
    # How its counts differ from a plain tally, if they do.
    memory: Callable[[Moment], str] = lambda moment: ""
    # Why it doesn't apply to (instance, horizon), or None if it does.
    objection: Callable[[Instance, int], str | None] = lambda instance, horizon: None
