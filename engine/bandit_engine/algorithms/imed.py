"""Indexed minimum empirical divergence."""

from math import inf, log, nan

from bandit_engine.algorithms.entry import Algorithm, Family
from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.algorithms.moment import UNTRIED, Moment, count_text
from bandit_engine.algorithms.search.ceilings import Ceilings
from bandit_engine.algorithms.search.maximum import Maximum
from bandit_engine.core.buffers import integers
from bandit_engine.core.divergence import kl
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Step


class Imed(IndexRule):
    """IMED, with the paper's index and the best mean negated, as the search seeks a maximum."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, search=Ceilings)
        self.best = Maximum(problem.arms)  # of the open arms' means
        self.open = integers(problem.arms)
        self.phase = 0

    def index(self, arm: int, level: float) -> float:
        mean, pulls, best = self.means[arm], self.pulls[arm], -level
        evidence = pulls * kl(mean, best) if mean < best else 0.0
        return -(evidence + log(pulls)) if pulls else inf

    def level(self, offer: Offer, step: Step) -> float:
        if step.t == 1 or self.phase != offer.phase:
            self.phase = offer.phase
            for arm in range(len(self.open)):
                self.open[arm] = offer.open[arm]
                self.best.set(arm, self.means[arm] * self.open[arm])
        return -self.best.highest()

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, reward)
        self.search.changed(arm)
        self.best.set(arm, self.means[arm] * self.open[arm])


def leader(moment: Moment) -> int:
    return max((arm for arm, there in enumerate(moment.present) if there), key=moment.mean_of)


def best_mean(moment: Moment) -> str:
    best = leader(moment)
    return moment.record_of(best) if moment.pulls[best] else "0"


def terms(moment: Moment) -> dict[str, list[float]]:
    best = moment.mean_of(leader(moment))
    tried = enumerate(moment.pulls)
    return {"KL": [kl(moment.mean_of(arm), best) if pulls else nan for arm, pulls in tried]}


def explain(moment: Moment) -> str:
    if not moment.tries:
        return UNTRIED
    tries = count_text(moment.tries)
    formula = f"−({tries} × KL({moment.record}, {best_mean(moment)}) + ln({tries}))"
    return f"{formula} = {moment.index:z.2f}{moment.won('score')}"


IMED = Algorithm(
    name="imed",
    title="IMED",
    gist="picks the least ruled out",
    family=Family.OPTIMISTIC,
    formula="highest −(pulls × KL(mean, best mean) + ln(pulls))",
    summary="Picks the arm against which there is the least evidence.",
    source="Honda and Takemura (2015)",
    shows="score",
    rule=Imed,
    explain=explain,
    working=lambda moment: "−(pulls×KL + ln(pulls))",
    terms=terms,
    needs=[Trait.BOUNDED, Trait.EQUAL_VALUES],  # its score is not a mean, so values can't scale it
)
