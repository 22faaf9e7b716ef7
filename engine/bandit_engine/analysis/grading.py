"""Grade each toss against optimal play, given only what the player had seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from bandit_engine.algorithms.optimal import Optimal
from bandit_engine.algorithms.solver import TIE
from bandit_engine.core.errors import BanditError, check_whole, listed
from bandit_engine.core.needs import PLAIN_COINS, refusal
from bandit_engine.core.rule import Problem, Step
from bandit_engine.environments.instance import Instance
from bandit_engine.environments.limits import MAX_ARMS, MAX_HORIZON
from bandit_engine.running.deal import Deal
from bandit_engine.running.game import checked_arm
from bandit_engine.running.traces import trace

# The most expected heads that a toss may lose and still earn each mark.
MARKS = {"best": 0.0, "good": 0.03, "inaccuracy": 0.1, "mistake": 0.25, "blunder": float("inf")}


@dataclass(frozen=True)
class GameState:
    """What a player has seen, and what each coin is then worth."""

    heads: Sequence[int]
    pulls: Sequence[int]
    left: int  # tosses, this one included
    values: Sequence[float]  # heads expected to the end, if that coin is tossed now

    def loss(self, coin: int) -> float:
        loss = max(self.values) - self.values[coin]
        return loss if loss > TIE else 0.0

    @property
    def best(self) -> list[int]:
        return [coin for coin in range(len(self.values)) if not self.loss(coin)]

    def chance(self, coin: int) -> float:
        """Return the coin's chance of heads on its next toss, by Laplace's rule."""
        return (self.heads[coin] + 1) / (self.pulls[coin] + 2)

    def mark(self, coin: int) -> str:
        return next(mark for mark, most in MARKS.items() if self.loss(coin) <= most)

    def record(self, coin: int) -> str:
        seen = f"{self.heads[coin]} of {self.pulls[coin]}" if self.pulls[coin] else "untried"
        return f"coin {coin + 1} ({seen})"

    def why(self, coin: int, just_lost: int | None = None) -> str:
        """Return a sentence on tossing `coin` here. `just_lost` came up tails on the last toss."""
        best = self.best
        left = f"{self.left} toss{'es' if self.left > 1 else ''} left"
        likeliest = max(map(self.chance, range(len(self.values))))
        if coin in best:
            if len(best) == len(self.values):
                return "Nothing sets the coins apart, so any of them is best."
            if self.chance(coin) < likeliest:
                return f"A good time to explore: with {left}, {self.record(coin)} is worth a look."
            rivals = " Another coin was as good." if len(best) > 1 else ""
            return f"No coin was likelier to give heads than {self.record(coin)}.{rivals}"
        better = just_lost if just_lost in best else max(best, key=self.chance)
        assert better is not None
        theirs, ours = self.record(better), self.record(coin)
        if better == just_lost:
            return f"Left a good coin after one tail: {theirs} was still the best bet."
        outdone = self.pulls[better] > 0 and self.chance(better) > self.chance(coin)
        if self.pulls[better] < self.pulls[coin] and not outdone:
            return f"Settled too early: with {left}, {theirs} promised more than {ours}."
        if self.pulls[better] <= self.pulls[coin]:
            return f"Passed over a better record: {theirs} had beaten {ours}."
        if 2 * self.left <= self.left + sum(self.pulls):
            return f"Explored too late: with {left}, {ours} was unlikely to overtake {theirs}."
        return f"Explored without need: {theirs} was doing too well to leave for {ours}."


@dataclass(frozen=True)
class GradedToss:
    position: GameState
    choice: int
    reward: int
    luck: float  # how much better the toss turned out than was to be expected
    just_lost: int | None

    @property
    def values(self) -> Sequence[float]:
        return self.position.values

    @property
    def loss(self) -> float:
        return self.position.loss(self.choice)

    @property
    def mark(self) -> str:
        return self.position.mark(self.choice)

    @property
    def why(self) -> str:
        return self.position.why(self.choice, self.just_lost)


@dataclass(frozen=True)
class Review:
    """A game's grades. They add up exactly: heads + to_come = expected − total_loss + luck."""

    moves: Sequence[GradedToss]
    expected: float  # by perfect play, from the start
    next: GameState  # after the last move

    @property
    def heads(self) -> int:
        return sum(move.reward for move in self.moves)

    @property
    def total_loss(self) -> float:
        return float(sum(move.loss for move in self.moves))

    @property
    def luck(self) -> float:
        return float(sum(move.luck for move in self.moves))

    @property
    def to_come(self) -> float:
        """The heads that perfect play expects from the tosses not yet made."""
        return max(self.next.values)


def review(
    choices: Iterable[int], outcomes: Iterable[float], coins: int = 3, tosses: int = 20
) -> Review:
    """Grade a game or its opening. It assumes that the coins were drawn uniformly."""
    check_whole("The number of tosses", tosses, 1, MAX_HORIZON)
    check_whole("The number of coins", coins, 2, MAX_ARMS)
    arms, tosses = int(coins), int(tosses)
    rule, step = Optimal(Problem((1.0,) * arms, tosses)), Step(tosses)
    choices = listed("The choices", choices, tosses)
    outcomes = listed("The outcomes", outcomes, tosses)
    if len(choices) > tosses:
        raise BanditError(f"There are too many choices: the game has only {tosses} tosses.")
    if len(choices) != len(outcomes):
        given = len(outcomes) if len(outcomes) <= tosses else f"over {tosses}"
        raise BanditError(
            f"The choices number {len(choices)} and the outcomes {given}. "
            "Give one outcome for each choice."
        )

    def position(left: int) -> GameState:
        values = tuple(map(rule.value, range(arms))) if left else (0.0,) * arms
        return GameState([*map(int, rule.successes)], [*map(int, rule.pulls)], left, values)

    moves, just_lost = [], None
    before = first = position(tosses)
    for t, (choice, outcome) in enumerate(zip(choices, outcomes, strict=True), 1):
        choice = checked_arm(f"Choice {t}", choice, arms)
        if not isinstance(outcome, Real | np.bool_) or outcome not in (0, 1):
            raise BanditError(f"Outcome {t} must be 1 (heads) or 0 (tails), not {outcome!r:.40}.")
        outcome = 1 if outcome else 0
        rule.learn(choice, outcome, step)
        after = position(tosses - t)
        luck = outcome + max(after.values) - before.values[choice]
        moves.append(GradedToss(before, choice, outcome, float(luck), just_lost))
        before, just_lost = after, None if outcome else choice
    return Review(moves, max(first.values), before)


def loss_of(deal: Deal, algorithm: str) -> float:
    """Return the expected heads that an algorithm's choices lose in one deal."""
    if reason := refusal(PLAIN_COINS, deal.instance.traits):
        raise BanditError(f"This game can't be graded: {reason}.")
    played = trace(deal, algorithm)
    choices, outcomes = played.choices.tolist(), played.outcomes.tolist()
    return review(choices, outcomes, deal.instance.arms, deal.horizon).total_loss


def typical_losses(algorithms: Sequence[str], arms: int, tosses: int) -> list[float]:
    """Return each algorithm's mean loss a game on uniform coins, over about 8,000 tosses."""
    deals = [Deal(Instance.uniform(arms), tosses, 0, run) for run in range(8_000 // tosses)]
    return [sum(loss_of(deal, name) for deal in deals) / len(deals) for name in algorithms]
