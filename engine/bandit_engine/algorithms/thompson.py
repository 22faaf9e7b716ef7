"""Thompson sampling."""

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.entry import Algorithm
from bandit_engine.algorithms.moment import Moment, count_text
from bandit_engine.algorithms.search.draws import Draws
from bandit_engine.core.chance import as_success
from bandit_engine.core.rule import Offer, Problem, Shown, Step
from bandit_engine.core.variates import beta


class BetaBeliefs(CountingRule):
    def belief(self, arm: int) -> tuple[float, float]:
        return self.successes[arm] + 1.0, self.pulls[arm] - self.successes[arm] + 1.0

    def draw(self, arm: int, step: Step) -> float:
        a, b = self.belief(arm)
        return beta(step, a, b)


class Thompson(BetaBeliefs):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.draws = Draws(problem.arms)

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.draws.reset()

    def choose(self, offer: Offer, step: Step) -> int:
        return self.draws.highest(self, offer, step)

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, as_success(step, reward))
        self.draws.changed(arm)

    def show(self, offer: Offer, step: Step) -> Shown:
        return self.shown(self.draws.every_draw(self, offer, step))


def explain(moment: Moment) -> str:
    successes = moment.successes[moment.choice]
    a, b = count_text(successes + 1), count_text(moment.tries - successes + 1)
    return f"its belief Beta({a}, {b}) gave {moment.index:.2f}{moment.won('draw')}"


def working(moment: Moment) -> str:
    return "Beta(won+1, lost+1)"


THOMPSON = Algorithm(
    name="thompson",
    title="Thompson",
    formula="highest draw from Beta(successes + 1, failures + 1)",
    summary="Imagines a plausible mean for every arm, and acts as if it were true.",
    source="Thompson (1933)",
    shows="draw",
    rule=Thompson,
    explain=explain,
    working=working,
)
