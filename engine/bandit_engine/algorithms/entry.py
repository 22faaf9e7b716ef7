"""What the registry knows about an algorithm. Help, panes, the lab and the docs all read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bandit_engine.algorithms.moment import Moment
from bandit_engine.core.errors import BanditError, checked, unknown
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Rule

TALK = "Kalyanakrishnan, An Introduction to Stochastic Multi-armed Bandits (talk, 2014)"
NOTES = "Lecture notes on bandits with rewards in [0, 1]"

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


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    formula: str
    summary: str
    source: str
    shows: Literal["mean", "index", "score", "draw", "chance", "value"]
    rule: Callable[..., Rule]  # given the problem, and the constants by name
    explain: Callable[[Moment], str]
    parameters: Sequence[Parameter] = ()
    needs: Sequence[Trait] = ()
    phase: Callable[[Moment], str] = lambda moment: ""
    # The formula in about 22 characters, with this moment's constants. It tells no choice.
    working: Callable[[Moment], str] = lambda moment: ""
    # The steps from the counts to the indices, by name: a number for each arm.
    terms: Callable[[Moment], Mapping[str, Sequence[float]]] = lambda moment: moment.terms
    # How its counts differ from a plain tally, if they do.
    memory: Callable[[Moment], str] = lambda moment: ""
    # Why (arms, horizon) are more than it can take, or None if they aren't.
    limit: Callable[[int, int], str | None] = lambda arms, horizon: None
    # Whether its rule's state can be saved and gone back to. If not, a trace keeps all it shows.
    rewinds: bool = True
