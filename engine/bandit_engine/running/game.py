"""A game played by a person, one toss at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from operator import mul
from typing import Any

from bandit_engine.algorithms.scripted import Scripted
from bandit_engine.core.errors import BanditError, listed
from bandit_engine.environments.contexts import SeenContext
from bandit_engine.running.deal import Deal, check_deal


@dataclass(frozen=True)
class Reveal:
    """A finished game, secrets and all."""

    deal: Deal
    choices: Sequence[int]
    outcomes: Sequence[float]
    reward: float
    regret: float
    pseudo_regret: float | None
    remarks: Sequence[int] = ()  # the environment's `remark` on each pull
    answer: int | None = None  # the arm that was named as the best, if one was


def checked_arm(name: str, arm: Any, arms: int) -> int:
    """Return an arm's number from 0, or refuse it. A whole float will do, as arrays hold them."""
    number: bool = isinstance(arm, Real) and not isinstance(arm, bool)
    if not (number and 0 <= arm < arms and arm == int(arm)):
        shown = str(arm) if number else repr(arm)
        raise BanditError(f"{name} is {shown:.40}, but the arms are 0 to {arms - 1}.")
    return int(arm)


def seen_of(arm: int, choices: Sequence[int], outcomes: Sequence[float]) -> list[float]:
    """Return one arm's outcomes, of those that have been reported."""
    return [outcome for choice, outcome in zip(choices, outcomes, strict=False) if choice == arm]


class Game:
    """A game in play. It shows counts and outcomes; only a `Reveal` has the means and the seed."""

    def __init__(self, deal: Deal, choices: Iterable[int] = ()) -> None:
        check_deal(deal)
        self._deal = deal = deal.recorded
        self._rule = Scripted(deal.problem)
        self._run = deal.seat(self._rule)
        self._outcomes: list[float] = []
        self._remarks: list[int] = []
        self._run.start(deal.run)
        instance = deal.instance
        self.horizon = deal.horizon
        self.arms, self.names, self.values = instance.arms, instance.names, instance.values
        self.valued = instance.valued
        self.words, self.delay, self.batch = instance.words, instance.delay, instance.batch
        self.binary, self.bounded, self.traits = instance.binary, instance.bounded, instance.traits
        self.kind_name, self.told = instance.kind.name, instance.kind.told
        self.context_names, self.feature_names = instance.kind.context_names, instance.feature_names
        self.contexts: list[SeenContext] = []  # one for each choice, if there are any
        self.choices: list[int] = []
        self.answer: int | None = None
        for choice in listed("The choices", choices, self.horizon):
            self.toss(choice)

    @property
    def over(self) -> bool:
        return len(self.choices) == self.horizon

    @property
    def outcomes(self) -> list[float]:
        """The outcomes reported so far: with a delay or a batch, fewer than the choices."""
        return self._outcomes[: self._run.reported]

    @property
    def score(self) -> float:
        """The reward reported so far."""
        return float(sum(map(mul, self.values, self._rule.successes)))

    @property
    def context(self) -> SeenContext | None:
        """The context of the coming toss."""
        if self.over:
            return None
        return self._deal.coins.context_at(len(self.choices) + 1)

    def is_open(self, arm: int) -> bool:
        span = self._deal.instance.spans[checked_arm("The arm", arm, self.arms)]
        return span.arrives <= min(len(self.choices) + 1, self.horizon) < span.leaves

    def toss(self, arm: int) -> float | None:
        """Toss an arm, and return its reward, or None if that is yet to be reported."""
        t = len(self.choices) + 1
        if self.over:
            raise BanditError(f"There are more choices than the game's {self.horizon} tosses.")
        arm = checked_arm(f"Choice {t}", arm, self.arms)
        if not self.is_open(arm):
            raise BanditError(f"The arm of choice {t} isn't there at that pull.")
        if context := self.context:
            self.contexts.append(context)
        self.choices.append(arm)
        self._rule.choices.append(arm)
        self._outcomes.append(self._run.pull(self._run.choose()))
        self._remarks.append(self._run.environment.remark)
        return self.values[arm] * self._outcomes[-1] if self._run.reported == t else None

    def name_best(self, arm: int) -> None:
        """Give the answer of a game whose goal is to name the best arm."""
        self.answer = checked_arm("The answer", arm, self.arms)

    def reveal(self) -> Reveal:
        if not self.over:
            raise BanditError("The coins stay secret until the last toss.")
        return self.so_far()

    def so_far(self) -> Reveal:
        """Reveal a game that has been stopped short, secrets and all."""
        environment, instance = self._run.environment, self._deal.instance
        return Reveal(
            self._deal,
            tuple(self.choices),
            tuple(self._outcomes),
            environment.reward,
            environment.regret(len(self.choices)),
            environment.pseudo_regret if instance.has("pseudo_regret") else None,
            tuple(self._remarks),
            self.answer,
        )
