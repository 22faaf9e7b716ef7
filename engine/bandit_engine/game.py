"""A game played by a person, one toss at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from bandit_engine.chance import MAX_SEED
from bandit_engine.errors import BanditError, check_whole, listed
from bandit_engine.instance import Instance
from bandit_engine.loop import advance, new_run, regret, start
from bandit_engine.state import Arms, Turn, count

MAX_RUNS = 100_000_000


@dataclass(frozen=True)
class Deal:
    """All that fixes a game's coins and luck."""

    instance: Instance
    horizon: int
    seed: int
    run: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.instance, Instance):
            raise BanditError(
                f"Give an instance, like Instance([0.2, 0.5]), not {self.instance!r:.40}."
            )
        self.instance.check_horizon(self.horizon)
        check_whole("The seed", self.seed, 0, MAX_SEED)
        check_whole("The run", self.run, 0, MAX_RUNS)
        for name in ("horizon", "seed", "run"):  # NumPy's integers would overflow in the hashes
            object.__setattr__(self, name, int(getattr(self, name)))

    @property
    def coins(self) -> Instance:
        """The instance, with its means drawn if they come from the seed."""
        return self.instance.drawn(self.seed, self.run)


@dataclass(frozen=True)
class Reveal:
    """A finished game, secrets and all."""

    deal: Deal
    choices: Sequence[int]
    outcomes: Sequence[float]
    reward: float
    regret: float
    pseudo_regret: float


def check_deal(deal: object) -> None:
    if not isinstance(deal, Deal):
        raise BanditError(
            f"Give a deal, like Deal(instance, horizon=20, seed=7), not {deal!r:.40}."
        )


def checked_arm(name: str, arm: Any, arms: int) -> int:
    """An arm counted from 0. A whole float will do, as an array of choices often holds them."""
    number: bool = isinstance(arm, Real) and not isinstance(arm, bool)
    if not (number and 0 <= arm < arms and arm == int(arm)):
        shown = str(arm) if number else repr(arm)
        raise BanditError(f"{name} is {shown:.40}, but the arms are 0 to {arms - 1}.")
    return int(arm)


def seen_of(arm: int, choices: Sequence[int], outcomes: Sequence[float]) -> list[float]:
    """One arm's outcomes, of those that have been reported."""
    return [outcome for choice, outcome in zip(choices, outcomes, strict=False) if choice == arm]


def as_chosen(arms: Arms, turn: Turn, choices: Any) -> int:
    """The rule that a person follows."""
    return int(choices[turn.t - 1])


class Game:
    """Shows counts and outcomes. The means and the seed come out only through `reveal`."""

    def __init__(self, deal: Deal, choices: Iterable[int] = ()) -> None:
        check_deal(deal)
        self._deal = deal
        self._run = new_run(deal.instance, deal.horizon, deal.seed)
        self._outcomes: list[float] = []
        start(self._run, deal.run)
        instance = deal.instance
        self.horizon = deal.horizon
        self.arms, self.names, self.values = instance.arms, instance.names, instance.values
        self.words, self.delay, self.batch = instance.words, instance.delay, instance.batch
        self.binary = not any(instance.shapes)
        self.choices: list[int] = []
        for choice in listed("The choices", choices, self.horizon):
            self.toss(choice)

    @property
    def over(self) -> bool:
        return len(self.choices) == self.horizon

    @property
    def outcomes(self) -> list[float]:
        """The outcomes reported so far: with a delay or a batch, fewer than the choices."""
        return self._outcomes[: self._run.ledger.reported]

    @property
    def score(self) -> float:
        """The reward reported so far."""
        return sum(arm.value * arm.successes for arm in self._run.arms)

    def is_open(self, arm: int) -> bool:
        span = self._deal.instance.spans[checked_arm("The arm", arm, self.arms)]
        return span.arrives <= min(len(self.choices) + 1, self.horizon) < span.leaves

    def toss(self, arm: int) -> None:
        t = len(self.choices) + 1
        if self.over:
            raise BanditError(f"There are more choices than the game's {self.horizon} tosses.")
        arm = checked_arm(f"Choice {t}", arm, self.arms)
        if not self.is_open(arm):
            raise BanditError(f"The arm of choice {t} isn't there at that pull.")
        self.choices.append(arm)
        advance(as_chosen, count, self.choices, self._run, t)
        self._outcomes.append(self._run.ledger.outcome)

    def reveal(self) -> Reveal:
        if not self.over:
            raise BanditError("The coins stay secret until the last toss.")
        ledger = self._run.ledger
        return Reveal(
            self._deal,
            tuple(self.choices),
            tuple(self._outcomes),
            ledger.reward,
            regret(ledger, self.horizon),
            ledger.pseudo_regret,
        )
