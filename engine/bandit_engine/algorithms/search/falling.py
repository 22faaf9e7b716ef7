"""The highest of indices that never rise while their arms wait."""

from math import ceil, inf

from bandit_engine.algorithms.search.scan import Indexed, Scan, score_of, top
from bandit_engine.core.rule import Offer, Step

SHALLOWER = 6.0
TIE = 1e-12  # indices this close differ only by rounding


class Falling(Scan):
    """A search for an index that rises with the level, while the level falls.

    The index must be cheaper at a lower level. An arm's last index is a ceiling, so it is worked
    out again only if that could win. The leader is first tried at a far lower level, where it often
    still beats every ceiling.
    """

    def __init__(self, arms: int) -> None:
        super().__init__(arms)
        self.leader = self.phase = 0

    def reset(self) -> None:
        self.leader, self.phase = 0, -1

    def changed(self, arm: int) -> None:
        self.scores[arm] = inf

    def highest(self, rule: Indexed, offer: Offer, step: Step, level: float) -> int:
        arms, best = len(self.scores), -inf
        if self.phase == offer.phase and self.still_leads(rule, offer, level):
            return self.leader
        for place in range(self.leader, self.leader + arms):
            arm = place % arms
            if self.scores[arm] >= best - 2.0 * TIE or self.phase != offer.phase:
                self.scores[arm] = score_of(rule, offer, arm, level)
                best = max(best, self.scores[arm])
        self.leader, self.phase = top(self.scores, step, TIE), offer.phase
        return self.leader

    def still_leads(self, rule: Indexed, offer: Offer, level: float) -> bool:
        floor = score_of(rule, offer, self.leader, float(ceil(level / SHALLOWER)))
        for arm in range(len(self.scores)):
            if arm != self.leader and self.scores[arm] >= floor - 2.0 * TIE:
                return False
        return True
