"""What the registry knows about an algorithm. Help, panes, the lab and the docs all read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from bandit_engine.algorithms.moment import Moment
from bandit_engine.core.errors import BanditError, checked, unknown
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Problem, Rule

TALK = "Kalyanakrishnan, An Introduction to Stochastic Multi-armed Bandits (talk, 2014)"
NOTES = "Lecture notes on bandits with rewards in [0, 1]"

Setting = float | str
SYMBOLS = {"alpha": "α", "beta": "β", "gamma": "γ", "epsilon": "ε"}


class Family(StrEnum):
    """The headings under which the algorithms are listed, in order."""

    GREEDY = "Follow the mean"
    OPTIMISTIC = "Optimism"
    SAMPLING = "Draw from a belief"
    WEIGHTED = "Weighted chances"
    PLANNING = "Look ahead"
    CONTEXTUAL = "Use the context"
    FINDING = "Find the best"
    YARDSTICK = "Yardsticks"
    OWN = "Your own"


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Setting
    meaning: str
    low: float = 0
    high: float = 1
    options: Sequence[str] = ()  # the words that it takes, if it is not a number
    words: Sequence[str] = ()  # the words that it takes as well as a number
    rare: bool = False  # it is worth a mention only when it has been changed

    @property
    def symbol(self) -> str:
        """The name as a formula writes it."""
        return SYMBOLS.get(self.name, self.name)

    def read(self, text: str) -> Setting:
        if self.options:
            if text not in self.options:
                raise unknown(self.name, text, self.options)
            return text
        if text in self.words:
            return text
        try:
            number = float(text)
        except ValueError:
            wanted = " or ".join(["a number", *self.words])
            raise BanditError(f"{self.name} must be {wanted}, not {text!r}.") from None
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
    family: Family = Family.OWN
    gist: str = ""  # what it does, in a few words for a newcomer
    known_as: str = ""  # what its source calls it, if that is not its title
    # Its title, given a changed first constant, if that reads better than "title (name=value)".
    title_with: Callable[[float], str] | None = None
    general: str = ""  # the formula, once a rare constant has been changed
    parameters: Sequence[Parameter] = ()
    needs: Sequence[Trait] = ()
    phase: Callable[[Moment], str] = lambda moment: ""
    # The formula in about 22 characters, with its constants. It must not give the choice away.
    working: Callable[[Moment], str] = lambda moment: ""
    # The steps from the counts to the indices, by name: a number for each arm.
    terms: Callable[[Moment], Mapping[str, Sequence[float]]] = lambda moment: moment.terms
    # How its counts differ from a plain tally, if they do.
    memory: Callable[[Moment], str] = lambda moment: ""
    # Why a problem is more than it can take, or None if it isn't.
    limit: Callable[[Problem], str | None] = lambda problem: None
    # Whether, with these constants, its choices depend on the length of the game.
    uses_horizon: Callable[[Mapping[str, Setting]], bool] = lambda settings: False
    # Whether its rule's state can be saved and gone back to. If not, a trace keeps all it shows.
    rewinds: bool = True

    def notable(self, settings: Mapping[str, Setting]) -> dict[str, Setting]:
        """Return the settings, without the rare ones that are at their defaults."""
        unchanged = {(each.name, each.default) for each in self.parameters if each.rare}
        return dict(pair for pair in settings.items() if pair not in unchanged)

    def formula_for(self, settings: Mapping[str, Setting]) -> str:
        changed = any(each.rare and settings[each.name] != each.default for each in self.parameters)
        return self.general if changed else self.formula
