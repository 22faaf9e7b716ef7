"""An opponent that learns the player's habits. The arm that it expects pays 0, and the rest 1."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from math import exp, fsum, lgamma, log, nan
from typing import TYPE_CHECKING, Any, Self

from bandit_engine.core.buffers import fill, integers
from bandit_engine.core.chance import GUESSES, stream_key, uniform_at
from bandit_engine.core.environment import Environment
from bandit_engine.core.errors import check_whole, checked
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer
from bandit_engine.environments.fields import in_order, settle
from bandit_engine.environments.kinds.kind import USUAL_TRAITS, Json, Kind

if TYPE_CHECKING:
    from bandit_engine.environments.instance import Instance

MAX_ADVERSARY_ARMS = 50  # it keeps arms³ counts


@dataclass(frozen=True)
class AdversaryKind(Kind):
    name, phrase = "adversary", "an adversary"
    needs = Trait.FIXED_ARMS, Trait.EQUAL_VALUES
    loss, yardstick = "regret", "the best arm in hindsight"
    lab_pulls = 1_000  # a person's game is too short for a rule to learn

    means: Sequence[float] = ()  # they only count the arms
    adversary: bool = True

    def __post_init__(self) -> None:
        settle(self, "means", tuple(checked("A mean", m) for m in in_order("means", self.means)))
        check_whole("The number of an adversary's arms", len(self.means), 2, MAX_ADVERSARY_ARMS)

    @classmethod
    def claims(cls, keywords: Mapping[str, Any]) -> bool:
        return bool(keywords.get("adversary"))

    def environment(self, instance: "Instance", horizon: int) -> Environment:
        return Adversary(instance.arms)

    @property
    def traits(self) -> Set[Trait]:
        return USUAL_TRAITS - {Trait.SHARED_LUCK, Trait.FIXED_MEANS}

    def line_ups(self) -> tuple[str, str]:
        few = "exp3:gamma=auto greedy ucb random"
        return f"{few} thompson eg3 wsls", few

    @property
    def true_means(self) -> None:
        return None

    def means_at(self, t: int) -> Sequence[None]:
        return [None] * len(self.means)

    def details(self) -> Json:
        return {"adversary": True}

    @classmethod
    def restored(cls, stored: Json) -> Self:
        return cls([arm["mean"] for arm in stored["arms"]])


class Adversary(Environment):
    """An opponent who expects the arm that has most often followed the last two choices.

    Ties are broken at random. Its `remark` on a pull is the arm that it expected.
    """

    def __init__(self, arms: int) -> None:
        super().__init__(arms)
        self.pseudo_regret = nan  # its arms have no means
        self.followed = integers(arms**3)  # for each two choices, how often each arm came next
        self.guessed = integers(arms)  # how often each arm was the one that paid 0
        self.earlier = self.latest = self.key = 0

    def reset(self, seed: int, run: int) -> None:
        self.key = stream_key(seed, run, GUESSES)
        self.earlier = self.latest = 0
        self.reward = 0.0
        fill(self.pulls, 0)
        fill(self.guessed, 0)
        fill(self.followed, 0)

    def row(self) -> int:
        """Return where the counts for the last two choices begin in `followed`."""
        return (self.earlier * len(self.pulls) + self.latest) * len(self.pulls)

    def offer(self, offer: Offer, t: int) -> None:
        """Make the guess, before the choice."""
        row, most, tied = self.row(), 0, 0
        for arm in range(len(self.pulls)):
            most = max(most, self.followed[row + arm])
        for arm in range(len(self.pulls)):
            tied += self.followed[row + arm] == most
        skip = int(uniform_at(self.key + t) * tied)
        for arm in range(len(self.pulls)):
            skip -= self.followed[row + arm] == most
            if skip < 0:
                self.remark = arm
                break

    def pull(self, arm: int, t: int) -> float:
        if t > 2:
            self.followed[self.row() + arm] += 1
        self.earlier, self.latest = self.latest, arm
        self.pulls[arm] += 1
        self.guessed[self.remark] += 1
        outcome = 0.0 if arm == self.remark else 1.0
        self.reward += outcome
        return outcome

    def regret(self, t: int) -> float:
        """Return the regret against the arm that would have paid most on the rewards set."""
        fewest = t
        for arm in range(len(self.guessed)):
            fewest = min(fewest, self.guessed[arm])
        return t - fewest - self.reward


@dataclass(frozen=True)
class Habit:
    """A choice that a player often made after the same two others."""

    after: tuple[int, int]
    then: int
    times: int  # how often `then` followed them
    out_of: int  # how often anything did


@dataclass(frozen=True)
class Guesswork:
    """How well an adversary read a player."""

    guesses: Sequence[int]  # the arm that it expected at each pull
    right: int
    chance: float  # the share of its guesses that a player who chose at random would meet
    habit: Habit | None  # the one that it caught most often, if it caught any
    paid: Sequence[int]  # what each arm would have paid, on the rewards that it set

    @property
    def rate(self) -> float:
        return self.right / max(len(self.guesses), 1)

    @property
    def best_arms(self) -> list[int]:
        """The arms that paid most in hindsight, against which regret is measured."""
        return [arm for arm, paid in enumerate(self.paid) if paid == max(self.paid)]

    @property
    def by_luck(self) -> float:
        """The probability that a player who chose at random is guessed at least this often."""
        pulls, hit, miss = len(self.guesses), log(self.chance), log(1 - self.chance)
        ways = lgamma(pulls + 1)
        return min(
            1.0,
            fsum(
                exp(ways - lgamma(k + 1) - lgamma(pulls - k + 1) + k * hit + (pulls - k) * miss)
                for k in range(self.right, pulls + 1)
            ),
        )

    @classmethod
    def of(cls, arms: int, choices: Sequence[int], guesses: Sequence[int]) -> Self:
        right = sum(choice == guess for choice, guess in zip(choices, guesses, strict=True))
        paid = [len(guesses) - guesses.count(arm) for arm in range(arms)]
        return cls(tuple(guesses), right, 1 / arms, _habit(choices, guesses), paid)


def _habit(choices: Sequence[int], guesses: Sequence[int]) -> Habit | None:
    """Return the habit that was guessed most often after it had been seen once."""
    seen: Counter[tuple[tuple[int, int], int]] = Counter()
    caught = seen.copy()
    for t in range(2, len(choices)):
        move = (choices[t - 2], choices[t - 1]), choices[t]
        if seen[move] and guesses[t] == choices[t]:
            caught[move] += 1
        seen[move] += 1
    if not caught:
        return None
    after, then = max(caught, key=caught.__getitem__)
    out_of = sum(times for (pair, _), times in seen.items() if pair == after)
    return Habit(after, then, seen[after, then], out_of)
