"""A rule chooses arms and learns from rewards. It never meets a mean or the seed.

Whatever `reset`, `choose` and `learn` reach is also compiled; docs/adding.md has the subset of
Python that they keep to.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from bandit_engine.core.buffers import floats, floats_of, integers
from bandit_engine.core.chance import Stream

if TYPE_CHECKING:
    from bandit_engine.core.lanes import Chooser


@dataclass(frozen=True)
class Problem:
    """What a player is told before the first pull."""

    values: Sequence[float]  # what a reward of 1 pays on each arm
    horizon: int
    in_flight: int = 1  # the most pulls whose rewards can be awaited at once
    binary: bool = True  # every reward is 0 or 1
    bounded: bool = True  # every reward is from 0 to 1
    features: int = 0  # the length of a context, if there is one
    delta: float = 0.0  # how often a sure answer may be wrong, if the run stops when it is sure
    proved: bool = True  # whether being sure takes the proved threshold, or the heuristic one

    @property
    def arms(self) -> int:
        return len(self.values)


class Offer:
    """What may be chosen at this pull."""

    def __init__(self, problem: Problem) -> None:
        self.open = integers(problem.arms, 1)
        self.values = floats_of(problem.values)
        self.context = floats(problem.features)
        self.phase = 0  # while this stays the same, so does `open`


class Step(Stream):
    """The pull that is being made, and the rule's own random numbers for it."""

    def __init__(self, horizon: int) -> None:
        super().__init__()
        self.t = 0  # from 1
        self.horizon = horizon
        self.key = 0  # of this rule's random numbers in this run
        self.order_key = 0  # of random numbers that are the same for every rule in this run


@dataclass(frozen=True)
class Shown:
    """What a rule had in mind as it chose. Each sequence has an item for each arm."""

    indices: Sequence[float]
    pulls: Sequence[float]
    successes: Sequence[float]
    exploring: bool = False
    terms: Mapping[str, Sequence[float]] = field(default_factory=dict)  # what indices are made of
    facts: Mapping[str, float] = field(default_factory=dict)  # whatever else explains the choice


class Rule(ABC):
    """A way to choose arms, made from a `Problem` and constants. Its attributes are its state."""

    # With up to so many arms, its runs are quicker side by side, on the widest vectors.
    MOST_ABREAST: ClassVar[int] = 0
    MAY_FAIL: ClassVar[bool] = False  # it may raise BanditError in mid-run, and then stays failed

    @abstractmethod
    def reset(self, step: Step) -> None:
        """Forget everything: a run is about to begin."""

    @abstractmethod
    def choose(self, offer: Offer, step: Step) -> int:
        """Return an open arm."""

    @abstractmethod
    def learn(self, arm: int, reward: float, step: Step) -> None:
        """Take in a reward. They come in the order of their pulls, perhaps late."""

    @abstractmethod
    def show(self, offer: Offer, step: Step) -> Shown:
        """Return the numbers behind the choice just made, without changing any later choice.

        It is called only when someone watches.
        """

    def survivor(self) -> int:
        """Return the arm that it has settled on as the best, or −1 to go by the highest mean."""
        return -1

    def chooser(self) -> "Chooser":
        """Return what chooses for several copies of this rule at once, given `MOST_ABREAST`.

        It is called before any run, so it may also drop a shortcut that the chooser won't use.
        """
        raise NotImplementedError

    def note(self) -> float:
        """Return a number about the latest choice, for `recall` to be given with its reward."""
        return 0.0

    def recall(self, arm: int, note: float | None, offer: Offer, step: Step) -> None:  # noqa: B027
        """Get ready to learn a reward out of turn. A pull that it didn't choose has no `note`.

        Only an `Agent` calls this and `note`, and its problem's `in_flight` is 1.
        """
