"""A round: one deal for the whole class, with the coins in another order for each student."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from bandit_engine.game import Deal, Game
from bandit_engine.instance import Beta, Change, Instance

State = Literal["open", "closed", "revealed"]

BETA_WEIGHT = 8  # a + b, for a scenario's rewards that aren't 0 or 1

_chance = secrets.SystemRandom()


@dataclass(eq=False)
class Student:
    id: int
    name: str
    code: str  # empty after a reset, until the name is taken again
    removed: bool = False


class Entry:
    """One student's game in one round. Their coin i is the class's coin `order[i]`."""

    def __init__(self, shared: Deal, order: Sequence[int], choices: Sequence[int] = ()) -> None:
        self.order = order
        self.deal = replace(shared, instance=shared.instance.shuffled(order))
        self.game = Game(self.deal, choices)


@dataclass(eq=False)
class Round:
    number: int
    deal: Deal
    scenario: str = ""
    state: State = "open"
    entries: dict[Student, Entry] = field(default_factory=dict)

    def tosses_of(self, student: Student) -> int:
        return len(self.entries[student].game.choices) if student in self.entries else 0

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


def with_new_figures(scenario: Instance) -> Instance:
    """A scenario's story with new means, since anyone can look up its own by playing it."""

    def draw() -> list[float]:
        return [percent / 100 for percent in _chance.sample(range(10, 81, 5), scenario.arms)]

    means = draw()
    shapes = [
        shape and Beta(BETA_WEIGHT * mean, BETA_WEIGHT * (1 - mean))
        for shape, mean in zip(scenario.shapes, means, strict=True)
    ]
    changes = [Change(change.at, draw()) for change in scenario.changes]
    return replace(scenario, means=means, shapes=shapes, changes=changes)
