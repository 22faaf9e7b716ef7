"""LUCB, which pulls by turns the leader and the rival that could most easily be better."""

from math import inf

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.entry import Algorithm, Family
from bandit_engine.algorithms.moment import UNTRIED, Moment, count_text
from bandit_engine.algorithms.search.scan import top
from bandit_engine.core.buffers import floats
from bandit_engine.core.divergence import kl_upper
from bandit_engine.core.evidence import Threshold
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Shown, Step


class LeaderAndRival(CountingRule):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.threshold = Threshold(problem)
        # As they were when the pair was picked.
        self.bounds = floats(problem.arms)
        self.level = 0.0
        self.leader = self.rival = -1
        self.rivals_turn = False

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.rivals_turn = False

    def choose(self, offer: Offer, step: Step) -> int:
        if self.rivals_turn:
            self.rivals_turn = False
            return self.rival
        self.level = self.threshold.at(step.t)
        for arm in range(len(self.pulls)):
            pulls = self.pulls[arm]
            self.bounds[arm] = kl_upper(self.means[arm], self.level / pulls) if pulls else inf
        self.leader = top(self.means, step, 0.0)
        bound, self.bounds[self.leader] = self.bounds[self.leader], -inf
        self.rival = top(self.bounds, step, 0.0)
        self.bounds[self.leader] = bound
        if max(bound, self.bounds[self.rival]) == inf:  # every arm has a pull first
            return top(self.bounds, step, 0.0)
        self.rivals_turn = True
        return self.leader

    def show(self, offer: Offer, step: Step) -> Shown:
        facts = {"level": self.level, "leader": self.leader}
        return self.shown(self.bounds, exploring=not self.rivals_turn, facts=facts)


def explain(moment: Moment) -> str:
    if moment.index == inf:
        return UNTRIED
    if not moment.exploring:
        return f"its mean, {moment.record} = {moment.mean:.2f}, leads. Its best rival is next."
    test = f"{count_text(moment.tries)} × KL({moment.record}, q) ≤ {moment.facts['level']:.2f}"
    leader = moment.facts["leader"] + 1
    return f"{test} holds up to q = {moment.index:.2f}. No rival of coin {leader} reaches higher."


LUCB = Algorithm(
    name="lucb",
    title="LUCB",
    gist="tests the leader and its rival",
    family=Family.FINDING,
    formula="by turns, the highest mean, and the rival of highest q with pulls × KL(mean, q) ≤ β",
    summary="Spends its pulls where the doubt is: on the leader, and on its closest rival.",
    source="Kalyanakrishnan, Tewari, Auer and Stone (2012)",
    shows="index",
    rule=LeaderAndRival,
    needs=[Trait.BOUNDED, Trait.EQUAL_VALUES, Trait.FIXED_ARMS],
    explain=explain,
    working=lambda moment: f"pulls×KL ≤ {moment.facts['level']:.1f}",
    phase=lambda moment: "rival" if moment.exploring else "leader",
)
