"""What a game with contexts, or against an adversary, has to tell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, fsum, lgamma, log

from bandit_engine.environments.contexts import SeenContext
from bandit_engine.environments.instance import Instance


@dataclass(frozen=True)
class Tally:
    pulls: int = 0
    successes: int = 0


def tallies_by_kind(
    instance: Instance,
    contexts: Sequence[SeenContext],
    choices: Sequence[int],
    outcomes: Sequence[float],
) -> list[list[Tally]]:
    """For each kind of context and each arm, of the outcomes given. A table has no kinds."""
    pulls = zip(contexts, choices, outcomes, strict=False)
    seen = Counter((context.kind, arm, outcome) for context, arm, outcome in pulls)
    return [
        [
            Tally(seen[kind, arm, 0] + seen[kind, arm, 1], seen[kind, arm, 1])
            for arm in range(instance.arms)
        ]
        for kind in range(len(instance.contexts))
    ]


def contexts_until(coins: Instance, t: int) -> list[SeenContext]:
    """Those of the first `t` pulls of a drawn instance."""
    pulls = range(1, t + 1) if coins.contextual else ()
    return [context for pull in pulls if (context := coins.context_at(pull))]


@dataclass(frozen=True)
class ContextWorth:
    """What it was worth to see the contexts that came, to a player who knew all the means."""

    best_arms: Sequence[Sequence[int]]  # for each kind of context; a table has none
    blind_arm: int  # the best single arm for all who came
    informed: float  # the reward to expect from the best arm for each
    blind: float  # and from `blind_arm` throughout

    @property
    def cost(self) -> float:
        """Of ignoring the context."""
        return self.informed - self.blind

    @classmethod
    def of(cls, coins: Instance, t: int) -> "ContextWorth | None":
        """Over the first `t` pulls of a drawn instance."""
        if not coins.contextual:
            return None
        came = Counter(tuple(coins.chances_at(pull)) for pull in range(1, t + 1))
        totals = [
            value * fsum(times * means[arm] for means, times in came.items())
            for arm, value in enumerate(coins.values)
        ]
        informed = fsum(
            times * means[best] * coins.values[best]
            for means, times in came.items()
            for best in coins.best_of(means)[:1]
        )
        best_arms = [coins.best_of(kind.means) for kind in coins.contexts]
        return cls(best_arms, totals.index(max(totals)), informed, max(totals))


@dataclass(frozen=True)
class Habit:
    """After these two choices, the player went on to `then` `times` times `out_of` so many."""

    after: tuple[int, int]
    then: int
    times: int
    out_of: int
    caught: int  # of those times, once the adversary had seen it done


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
        """In hindsight. Regret is against these."""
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
    def of(
        cls, instance: Instance, choices: Sequence[int], guesses: Sequence[int]
    ) -> "Guesswork | None":
        if not instance.adversary:
            return None
        right = sum(choice == guess for choice, guess in zip(choices, guesses, strict=True))
        paid = [len(guesses) - guesses.count(arm) for arm in range(instance.arms)]
        return cls(tuple(guesses), right, 1 / instance.arms, _habit(choices, guesses), paid)


def _habit(choices: Sequence[int], guesses: Sequence[int]) -> Habit | None:
    seen: Counter[tuple[tuple[int, int], int]] = Counter()
    caught = seen.copy()
    for t in range(2, len(choices)):
        move = (choices[t - 2], choices[t - 1]), choices[t]
        if seen[move] and guesses[t] == choices[t]:
            caught[move] += 1
        seen[move] += 1
    if not caught:
        return None
    (((after, then), most),) = caught.most_common(1)
    out_of = sum(times for (pair, _), times in seen.items() if pair == after)
    return Habit(after, then, seen[after, then], out_of, most)
