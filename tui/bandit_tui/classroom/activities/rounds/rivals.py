"""The algorithms that a class is compared with, on the very games that its students were dealt."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from bandit_engine.algorithms import line_up
from bandit_engine.running import Deal, logs_of
from bandit_tui.classroom.activities.rounds.truth import RoundTruth

# Those that suit a round play it, and the first `LINES` are drawn on the chart of its learning.
RIVALS = (
    *("optimal", "linucb", "sw-ucb", "thompson", "normal-thompson", "ucb"),
    *("greedy", "eg3", "random"),
)
LINES = 3
GAMES_A_LINE = 200  # fewer would make a line noisy, so a small class's deals are added to


@dataclass(frozen=True)
class Rival:
    title: str
    score: float  # its mean over the deals
    best_share: Sequence[float]  # at each toss; empty if it gets no line


def rivals_on(deals: Sequence[Deal]) -> list[Rival]:
    """Have the rivals play one round's deals. With a large class this takes seconds."""
    if not deals:
        return []
    first, truth = deals[0], RoundTruth(deals[0])
    able = {who.name: who for who in reversed(line_up(first.instance, first.horizon)[0])}
    more = [Deal(first.coins, first.horizon, seed) for seed in range(len(deals), GAMES_A_LINE)]
    rivals = []
    for place, who in enumerate(able[name] for name in RIVALS if name in able):
        lined = place < LINES
        logs = list(logs_of(who, [*deals, *more] if lined else deals))
        score = fmean(log.reward[-1] for log in logs[: len(deals)])
        share = np.mean([truth.on_best(np.asarray(log.choices)) for log in logs], axis=0)
        rivals.append(Rival(who.algorithm.title, score, share.tolist() if lined else []))
    return rivals
