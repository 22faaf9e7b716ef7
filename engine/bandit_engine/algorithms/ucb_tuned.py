"""UCB with a bonus that follows the rewards' variance."""

from math import inf, log, nan, sqrt

from bandit_engine.algorithms.counting import variance_of
from bandit_engine.algorithms.entry import Algorithm, Family
from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.search.ceilings import Ceilings
from bandit_engine.algorithms.search.scan import Scan
from bandit_engine.algorithms.ucb import bonus_working, explain_bonus
from bandit_engine.core.buffers import floats
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Shown, Step


class TunedUCB(IndexRule):
    MOST_ABREAST = 6

    def __init__(self, problem: Problem) -> None:
        # Only a coin's variance follows from its mean, as the ceilings need.
        super().__init__(problem, search=Ceilings if problem.binary else Scan)
        self.squares = floats(problem.arms)  # summed; an arm's first result starts it afresh

    def level(self, offer: Offer, step: Step) -> float:
        return log(step.t)

    def variance(self, arm: int) -> float:
        return variance_of(self.squares[arm], self.pulls[arm], self.means[arm])

    def highest_variance(self, arm: int, level: float) -> float:
        return min(0.25, self.variance(arm) + sqrt(2.0 * level / self.pulls[arm]))

    def index(self, arm: int, level: float) -> float:
        if not self.pulls[arm]:
            return inf
        return self.means[arm] + sqrt(level / self.pulls[arm] * self.highest_variance(arm, level))

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.squares[arm] = reward * reward + (self.squares[arm] if self.pulls[arm] else 0.0)
        self.count(arm, 1.0, reward)
        self.search.changed(arm)

    def show(self, offer: Offer, step: Step) -> Shown:
        level, arms = self.level(offer, step), list(enumerate(self.pulls))
        terms = {
            "variance": [self.variance(arm) if pulls else nan for arm, pulls in arms],
            "v": [self.highest_variance(arm, level) if pulls else nan for arm, pulls in arms],
        }
        return self.shown(self.indices(offer, step), terms=terms)


def explain(moment: Moment) -> str:
    return explain_bonus(moment, f"{moment.terms['v'][moment.choice]:.3g} ln({moment.t})")


UCB_TUNED = Algorithm(
    name="ucb-tuned",
    title="UCB tuned",
    gist="UCB that trusts steady results",
    family=Family.OPTIMISTIC,
    formula="highest mean + √(v ln(t) / pulls), v = min(1/4, variance + √(2 ln(t) / pulls))",
    summary="UCB with a smaller bonus for an arm whose rewards vary little.",
    source="Auer, Cesa-Bianchi and Fischer (2002)",
    shows="index",
    rule=TunedUCB,
    needs=[Trait.BOUNDED],
    explain=explain,
    working=lambda moment: bonus_working(f"v ln({moment.t})"),
)
