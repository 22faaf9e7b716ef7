"""A round: one set of coins for the whole class, and each student's game on them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from bandit_engine.environments import Beta, Change, Instance
from bandit_engine.running import Deal, Game

State = Literal["open", "closed", "revealed"]

BETA_WEIGHT = 8  # a + b, for a scenario's rewards that aren't 0 or 1

_chance = secrets.SystemRandom()


@dataclass(eq=False)
class Student:
    id: int
    name: str
    code: str = ""
    removed: bool = False
    reset: bool = False  # the code works once, and is then replaced


class Entry:
    """One student's game, in the class's coin numbers.

    Until the reveal they see the class's coin `order[i]` at position i.
    """

    def __init__(self, deal: Deal, order: Sequence[int], positions: Sequence[int] = ()) -> None:
        self.deal, self.order = deal, order
        self.game = Game(deal)
        self.positions: list[int] = []  # one a toss
        for position in positions:
            self.toss(position)

    def toss(self, position: int) -> None:
        self.game.toss(self.order[position])
        self.positions.append(position)


@dataclass(eq=False)
class Round:
    number: int
    deal: Deal
    scenario: str = ""
    same_luck: bool = False
    state: State = "open"
    entries: dict[Student, Entry] = field(default_factory=dict)

    def deal_for(self, order: Sequence[int], seed: int) -> Deal:
        """The game of a student with this order and, unless luck is shared, this seed."""
        if self.same_luck:
            return self.deal
        return Deal(dealt_to_names(self.deal.coins, order), self.deal.horizon, seed)

    def tosses_of(self, student: Student) -> int:
        return len(self.entries[student].positions) if student in self.entries else 0

    def finished(self, student: Student) -> bool:
        return self.tosses_of(student) == self.deal.horizon

    @property
    def players(self) -> list[Student]:
        """Those who have tossed, in the order in which they joined the class."""
        tossed = [each for each in list(self.entries) if self.tosses_of(each) and not each.removed]
        return sorted(tossed, key=lambda student: student.id)


def secret_seed() -> int:
    """Far too long to be found by trying seeds against the tosses seen."""
    return secrets.randbits(62)


def secret_order(arms: int) -> list[int]:
    return _chance.sample(range(arms), arms)


def dealt_to_names(coins: Instance, order: Sequence[int]) -> Instance:
    """The same coins, with coin `order[i]` under the i-th name and paying the i-th value.

    So nothing that a student can see marks out a good one. A coin's mean makes up for its value,
    and it is worth as much a toss to one student as to another.
    """
    positions = [order.index(coin) for coin in range(coins.arms)]
    values = [coins.values[position] for position in positions]

    def of_equal_worth(means: Sequence[float]) -> list[float]:
        return [m * old / new for m, old, new in zip(means, coins.values, values, strict=True)]

    return replace(
        coins,
        names=[coins.names[position] for position in positions] if coins.names else (),
        values=values,
        means=of_equal_worth(coins.means),
        changes=[Change(change.at, of_equal_worth(change.means)) for change in coins.changes],
    )


def with_new_figures(scenario: Instance) -> Instance:
    """A scenario's story with new means, since anyone can look up its own by playing it.

    It is each arm's worth, value × mean, that is drawn: any arm is as likely as another to be the
    best, and could have any other's worth.
    """
    least = min(scenario.values)

    def draw() -> list[float]:
        percents = _chance.sample(range(10, 81, 5), scenario.arms)
        return [p / 100 * least / value for p, value in zip(percents, scenario.values, strict=True)]

    means = draw()
    shapes = [
        shape and Beta(BETA_WEIGHT * mean, BETA_WEIGHT * (1 - mean))
        for shape, mean in zip(scenario.shapes, means, strict=True)
    ]
    changes = [Change(change.at, draw()) for change in scenario.changes]
    return replace(scenario, means=means, shapes=shapes, changes=changes)
