"""Drawing an arm in proportion to exponential weights, for several runs at once."""

from math import inf
from typing import Any

from bandit_engine.algorithms.search.weights import decay
from bandit_engine.core.chance import uniform_at
from bandit_engine.core.copies import Copies, each_lane
from bandit_engine.core.lanes import Chooser

MARGIN = 1e-10  # of the weights' sum; far more than their rounding


class Wheel:
    """One run's draw, as it goes past the arms."""

    def __init__(self) -> None:
        self.best = 0.0  # of the worths
        self.luck = 0.0  # the draw, less the weights of the arms gone past
        self.nearest = 0.0  # how near that has come to an edge between two arms
        self.arm = 0


class WheelChooser(Chooser):
    """Chooses in all the lanes by chances that go as exp(`sharpness(step)` × `worth(offer, arm)`).

    It fills in the rule's `weights` and their `total`, as `weigh` would. A draw that falls near an
    edge is left to the rule's own `choose`.
    """

    def __init__(self) -> None:
        self.wheels = Copies(Wheel())

    def score(self, runs: Copies[Any]) -> None:
        arms, sharpness = len(runs[0].offer.open), runs[0].rule.sharpness(runs[0].step)
        each_lane(clear, self.wheels, runs)
        for arm in range(arms):
            each_lane(note_worth, self.wheels, runs, arm)
        for arm in range(arms):
            each_lane(weigh_arm, self.wheels, runs, arm, sharpness)
        each_lane(spin, self.wheels, runs)
        for arm in range(arms):
            each_lane(go_past, self.wheels, runs, arm)

    def choice(self, lane: int, run: Any) -> int:
        wheel = self.wheels[lane]
        sure = wheel.nearest > MARGIN * run.rule.total
        return wheel.arm if sure else int(run.rule.choose(run.offer, run.step))


def clear(lane: int, wheels: Copies[Wheel], runs: Copies[Any]) -> None:
    wheels[lane].best, runs[lane].rule.total = -inf, 0.0


def note_worth(lane: int, wheels: Copies[Wheel], runs: Copies[Any], arm: int) -> None:
    rule, offer, best = runs[lane].rule, runs[lane].offer, wheels[lane].best
    rule.weights[arm] = worth = rule.worth(offer, arm) if offer.open[arm] else -inf
    wheels[lane].best = worth if worth > best else best


def weigh_arm(
    lane: int, wheels: Copies[Wheel], runs: Copies[Any], arm: int, sharpness: float
) -> None:
    rule = runs[lane].rule
    rule.weights[arm] = weight = decay(sharpness * (wheels[lane].best - rule.weights[arm]))
    rule.total += weight


def spin(lane: int, wheels: Copies[Wheel], runs: Copies[Any]) -> None:
    """Look at the pull's first random number, but leave it there for `choose`."""
    wheel = wheels[lane]
    wheel.luck = wheel.nearest = uniform_at(runs[lane].step.position + 1) * runs[lane].rule.total
    wheel.arm = 0


def go_past(lane: int, wheels: Copies[Wheel], runs: Copies[Any], arm: int) -> None:
    wheel, nearest = wheels[lane], wheels[lane].nearest
    wheel.luck = luck = wheel.luck - runs[lane].rule.weights[arm]
    wheel.arm += luck >= 0.0
    wheel.nearest = abs(luck) if abs(luck) < nearest else nearest
