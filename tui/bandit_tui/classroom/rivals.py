"""The algorithms that a class is compared with, on the very games that its students were dealt."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from bandit_engine.game import Deal
from bandit_engine.players import Player, line_up
from bandit_engine.traces import Trace

RIVALS = ("optimal", "thompson", "ucb", "greedy", "eg3", "random")
WORTH_COMPILING = 60_000  # pulls for each algorithm: plain Python takes a second or so over these


@dataclass(frozen=True)
class Rival:
    title: str
    score: float  # its mean over the deals


def rivals_on(deals: Sequence[Deal]) -> list[Rival]:
    """The deals are of one round. With a large class this takes seconds."""
    if not deals:
        return []
    instance, horizon = deals[0].instance, deals[0].horizon
    compiled = len(deals) * horizon > WORTH_COMPILING

    def score(who: Player, deal: Deal) -> float:
        trace = Trace.of(deal, who)
        return float((trace.finish_compiled() if compiled else trace.extend()).total_reward[-1])

    return [
        Rival(who.algorithm.title, fmean(score(who, deal) for deal in deals))
        for who in line_up(instance, horizon)[0]
        if who.name in RIVALS
    ]
