"""Which arm some pulls point to, and how surely, for the goal of naming the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bandit_engine.core.best_arm import Scoreboard
from bandit_engine.core.chance import ORDER, stream_key
from bandit_engine.core.evidence import Threshold
from bandit_engine.running.deal import Deal


@dataclass(frozen=True)
class Verdict:
    arm: int  # the one that is named, or would be if the pulls ended here
    evidence: float | None = None  # against its closest rival; None with a fixed horizon
    threshold: float | None = None  # which the evidence must pass

    @property
    def sure(self) -> bool:
        return self.threshold is not None and (self.evidence or 0) > self.threshold


def verdict_on(deal: Deal, choices: Sequence[int], outcomes: Sequence[float]) -> Verdict:
    """Return the verdict after some pulls of a deal, of which there is at least one."""
    return next(verdicts_on(deal, choices, outcomes, [len(choices)]))


def verdicts_on(
    deal: Deal, choices: Sequence[int], outcomes: Sequence[float], times: Sequence[int]
) -> Iterator[Verdict]:
    """Yield the verdict at each of some rising times, in one pass over the pulls."""
    problem, key = deal.problem, stream_key(deal.seed, deal.run, ORDER)
    board, threshold = Scoreboard(problem), Threshold(problem)
    for start, t in pairwise([0, *times]):
        totals = np.bincount(choices[start:t], outcomes[start:t]).tolist()
        for arm, pulls in enumerate(np.bincount(choices[start:t]).tolist()):
            if pulls:
                board.count(arm, pulls, totals[arm])
        leader = board.leader(key)
        if problem.delta:
            yield Verdict(leader, board.least_evidence(leader), threshold.at(t))
        else:
            yield Verdict(leader)
