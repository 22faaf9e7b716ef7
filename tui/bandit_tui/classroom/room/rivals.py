"""The algorithms that a class is compared with, on the very games that its students were dealt."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from bandit_engine.algorithms import line_up
from bandit_engine.running import Deal, total_rewards

RIVALS = ("optimal", "thompson", "ucb", "greedy", "eg3", "random")


@dataclass(frozen=True)
class Rival:
    title: str
    score: float  # its mean over the deals


def rivals_on(deals: Sequence[Deal]) -> list[Rival]:
    """The deals are of one round. With a large class this takes seconds."""
    if not deals:
        return []
    instance, horizon = deals[0].instance, deals[0].horizon
    return [
        Rival(who.algorithm.title, fmean(total_rewards(who, deals)))
        for who in line_up(instance, horizon)[0]
        if who.name in RIVALS
    ]
