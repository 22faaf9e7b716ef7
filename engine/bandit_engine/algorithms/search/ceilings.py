"""The highest of many indices, exactly, without computing most of them.

An index grows with a level, such as ln t. Each arm keeps a ceiling: its index at a bar a little
above today's level. An arm whose ceiling is under another's index can't win. The ceilings play a
knock-out tournament, so a pull disturbs one path through it, however many arms there are.
"""

from math import inf

from bandit_engine.algorithms.search.scan import Indexed, Scan, score_of
from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.chance import uniform
from bandit_engine.core.rule import Offer, Step

PLAIN_PULLS = 32  # so early, ceilings go out of date before they repay their cost
LONGEST_REACH = 1e6  # pulls for which a bar is meant to last
MOST_DOUBTS = 4  # close calls after which a nearer bar is worth its cost
MARGIN = 1e-10  # covers the rounding in an index that is found by iteration


class Ceilings(Scan):
    """Makes the choices of a `Scan`, ties included, for an index that keeps three promises.

    It reads only the arm's pulls and mean. It never falls as the level rises. Where it equals the
    mean, it does so at all lower levels too.
    """

    def __init__(self, arms: int) -> None:
        super().__init__(arms)
        # Node 1 is the final, node k is played between 2k and 2k + 1, and arm a is node leaves + a.
        self.leaves = leaves = 1 << (arms - 1).bit_length()
        self.peak = floats(2 * leaves, -inf)  # the highest ceiling under a node
        self.holder = integers(2 * leaves)  # an arm that has it
        self.twins = integers(2 * leaves, 1)  # that arm and those that are sure to tie with it
        self.under = floats(2 * leaves, -inf)  # the highest ceiling among the others
        self.stale = integers(arms)  # whether an arm's ceiling is out of date
        self.queue = integers(arms)  # those arms
        self.queued = 0
        self.leader = 0
        self.rival = inf  # no other arm's index is above this
        self.level = self.bar = self.reach = 0.0
        self.doubts = self.phase = 0

    def reset(self) -> None:
        self.level = self.reach = 0.0
        self.phase = -1

    def changed(self, arm: int) -> None:
        if not self.stale[arm]:
            self.stale[arm] = 1
            self.queue[self.queued] = arm
            self.queued += 1
        if arm != self.leader:
            self.rival = inf

    def changed_to(self, arm: int, score: float) -> None:
        rival = self.rival
        self.changed(arm)
        if arm != self.leader:
            self.rival = max(rival, padded(score))

    def highest(self, rule: Indexed, offer: Offer, step: Step, level: float) -> int:
        rise = abs(level - self.level)
        self.level = level
        if step.t <= PLAIN_PULLS:
            return self.scan(rule, offer, step, level)
        if level > self.bar or self.phase != offer.phase:
            self.reach = min(max(2.0 * self.reach, 2.0), LONGEST_REACH)
            self.raise_bar(rule, offer, level + rise * self.reach)
        if self.rival == inf or not self.still_leads(rule, offer):
            self.contest(rule, offer, step)
        return self.leader

    def still_leads(self, rule: Indexed, offer: Offer) -> bool:
        return score_of(rule, offer, self.leader, self.level) > self.rival

    def raise_bar(self, rule: Indexed, offer: Offer, bar: float) -> None:
        self.bar, self.rival, self.phase = bar, inf, offer.phase
        self.doubts = self.queued = 0
        for arm in range(len(self.stale)):
            self.stale[arm] = 0
            self.holder[self.leaves + arm] = arm
            self.peak[self.leaves + arm] = score_of(rule, offer, arm, bar)
        for done in range(1, self.leaves):
            node = self.leaves - done
            self.climb(rule, offer, 2 * node, node)

    def contest(self, rule: Indexed, offer: Offer, step: Step) -> None:
        """Find the new leader, and the highest ceiling among its rivals."""
        while self.queued:
            self.queued -= 1
            arm = self.queue[self.queued]
            self.stale[arm] = 0
            self.peak[self.leaves + arm] = score_of(rule, offer, arm, self.bar)
            self.climb(rule, offer, self.leaves + arm, 1)
        holder, alone = self.holder[1], self.twins[1] == 1
        lead, under = score_of(rule, offer, holder, self.level), padded(self.under[1])
        if lead > under:
            self.leader = holder if alone else self.any_twin(step)
        else:  # the ceilings are too loose to decide
            self.leader = self.close_call(rule, offer, step, holder, lead)
            self.doubts += 1
            if self.doubts == MOST_DOUBTS:
                self.reach, self.phase = self.reach / 4.0, -1
        self.rival = under if alone and self.leader == holder else padded(self.peak[1])

    def climb(self, rule: Indexed, offer: Offer, node: int, last: int) -> None:
        """Play again each match from this node's up to `last`."""
        peak, under = self.peak[node], self.under[node]
        holder, twins = self.holder[node], self.twins[node]
        while node > last:
            other = node ^ 1
            ceiling, rival, rivals = self.peak[other], self.holder[other], self.twins[other]
            under = max(under, self.under[other])
            if ceiling == peak and self.alike(rule, offer, holder, rival):
                twins += rivals
            else:
                beaten = ceiling > peak  # as a product, it costs no mispredicted branch
                holder += beaten * (rival - holder)
                twins += beaten * (rivals - twins)
                peak, under = max(peak, ceiling), max(under, min(peak, ceiling))
            node >>= 1
            self.peak[node], self.under[node] = peak, under
            self.holder[node], self.twins[node] = holder, twins

    def alike(self, rule: Indexed, offer: Offer, one: int, other: int) -> bool:
        """Return whether two arms are sure to have the same index at every level up to the bar."""
        ceiling, means, values = self.peak[self.leaves + one], rule.means, offer.values
        if ceiling != self.peak[self.leaves + other]:
            return False
        if ceiling == values[one] * means[one] == values[other] * means[other]:
            return True
        same_record = rule.pulls[one] == rule.pulls[other] and means[one] == means[other]
        return same_record and values[one] == values[other]

    def any_twin(self, step: Step) -> int:
        """Pick among the arms with the highest ceiling, just as `top` would."""
        skip, node = int(uniform(step) * self.twins[1]), 1
        while node < self.leaves:
            node *= 2
            on_left = self.twins[node] * (self.peak[node] == self.peak[1])
            if skip >= on_left:
                skip -= on_left
                node += 1
        return node - self.leaves

    def close_call(self, rule: Indexed, offer: Offer, step: Step, winner: int, best: float) -> int:
        """Compute the index of every arm that could still match `best`, the index of `winner`."""
        floor, tied = -padded(-best), 0
        for arm in range(len(self.queue)):
            if self.peak[self.leaves + arm] >= floor:
                twin = self.alike(rule, offer, arm, winner)
                score = best if twin else score_of(rule, offer, arm, self.level)
                if score > best:
                    winner, best, tied = arm, score, 0
                if score == best:
                    self.queue[tied] = arm  # the queue is free here, as `contest` has emptied it
                    tied += 1
        return self.queue[int(uniform(step) * tied)] if tied > 1 else winner


def padded(ceiling: float) -> float:
    """Return a ceiling, raised just enough to cover rounding."""
    return ceiling + MARGIN * min(1.0 + abs(ceiling), 1e9)
