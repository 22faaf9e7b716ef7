"""Choosing a round's coins at random, and disguising them for each student."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from bandit_engine.environments import Instance

CLOSE_BEST, CLOSE_BEHIND = (45, 70), (5, 15)  # a close race, in hundredths

_chance = secrets.SystemRandom()


def secret_order(arms: int) -> list[int]:
    return _chance.sample(range(arms), arms)


def dealt_to_names(instance: Instance, order: Sequence[int]) -> Instance:
    """Return the same coins, with coin `order[i]` under the i-th name and the i-th value.

    So nothing that a student can see marks out a good one. A coin's mean makes up for its value,
    and it is worth as much a toss to one student as to another. Where no mean could make up for
    it, only the names are dealt.
    """
    positions = [order.index(coin) for coin in range(instance.arms)]
    names = [instance.names[position] for position in positions] if instance.names else ()
    if not _could_pay_any_value(instance):
        return replace(instance, names=names)
    values = [instance.values[position] for position in positions]

    def of_equal_worth(means: Sequence[float]) -> list[float]:
        return [m * old / new for m, old, new in zip(means, instance.values, values, strict=True)]

    kind = instance.kind.with_means(of_equal_worth)
    return replace(instance, kind=kind, names=names, values=values)


def _could_pay_any_value(instance: Instance) -> bool:
    """Return whether each coin could keep its worth, with a chance of at most 1, at any value."""
    rows = instance.kind.rows_of_means
    worths = (
        mean * value for row in rows for mean, value in zip(row, instance.values, strict=True)
    )
    return instance.binary and max(worths) <= min(instance.values)


def close_race(arms: int) -> Instance:
    """Return random coins of which one is best, with all the others a little behind it."""
    best = _chance.randint(*CLOSE_BEST)
    percents = [best, *(best - _chance.randint(*CLOSE_BEHIND) for _ in range(arms - 1))]
    return Instance([percent / 100 for percent in _chance.sample(percents, arms)])


def with_new_figures(scenario: Instance) -> Instance:
    """Give a scenario new means, since anyone can look up its own by playing it.

    It is each arm's worth, value × mean, that is drawn: any arm is as likely as another to be the
    best, and could have any other's worth.
    """
    least = min(scenario.values)

    def draw() -> list[float]:
        percents = _chance.sample(range(10, 81, 5), scenario.arms)
        return [p / 100 * least / value for p, value in zip(percents, scenario.values, strict=True)]

    return replace(scenario, kind=scenario.kind.refigured(draw, secret_order(scenario.arms)))
