"""The gradient bandit, which learns preferences and not means."""

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.entry import Algorithm, Family, Parameter
from bandit_engine.algorithms.moment import Moment, chance_text
from bandit_engine.algorithms.search.scan import in_proportion
from bandit_engine.algorithms.search.weights import weigh
from bandit_engine.algorithms.search.wheel import WheelChooser
from bandit_engine.core.buffers import fill, floats, floats_of
from bandit_engine.core.chance import uniform
from bandit_engine.core.lanes import Chooser
from bandit_engine.core.rule import Offer, Problem, Shown, Step


class Gradient(CountingRule):
    MOST_ABREAST = 100

    def __init__(self, problem: Problem, alpha: float, baseline: str) -> None:
        super().__init__(problem)
        self.alpha, self.centred = float(alpha), baseline == "mean"
        self.values = floats_of(problem.values)
        self.preferences, self.weights = floats(problem.arms), floats(problem.arms)
        self.total = 1.0  # an arm's chance is its weight over this
        self.results = self.baseline = 0.0

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.results = self.baseline = 0.0
        fill(self.preferences, 0.0)

    def worth(self, offer: Offer, arm: int) -> float:
        return self.preferences[arm]

    def sharpness(self, step: Step) -> float:
        return 1.0

    def chooser(self) -> Chooser:
        return WheelChooser()

    def choose(self, offer: Offer, step: Step) -> int:
        self.total = weigh(self.preferences, offer, self.weights)
        return in_proportion(self.weights, uniform(step) * self.total)

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, reward)
        self.results += 1.0
        gain = self.values[arm] * reward
        if self.centred:
            self.baseline += (gain - self.baseline) / self.results
        push = self.alpha * (gain - self.baseline)
        share = push / self.total
        for other in range(len(self.preferences)):
            self.preferences[other] -= share * self.weights[other]
        self.preferences[arm] += push

    def recall(self, arm: int, note: float | None, offer: Offer, step: Step) -> None:
        if note is None:
            self.total = weigh(self.preferences, offer, self.weights)

    def show(self, offer: Offer, step: Step) -> Shown:
        terms, facts = {"H": list(self.preferences)}, {"baseline": self.baseline}
        chances = (weight / self.total for weight in self.weights)
        return self.shown(chances, terms=terms, facts=facts)


def explain(moment: Moment) -> str:
    chance, preference = moment.indices[moment.choice], moment.terms["H"][moment.choice]
    return (
        f"drawn with chance {chance_text(chance)}, in proportion to exp({preference:z.2f}). "
        f"A reward above the baseline, now {moment.facts['baseline']:z.2f}, raises that preference."
    )


GRADIENT = Algorithm(
    name="gradient",
    title="Gradient",
    gist="leans to what beats the usual",
    family=Family.WEIGHTED,
    formula="chance exp(H) / Σ exp(H); a reward r adds α (r − baseline)(pulled − chance) to H",
    summary="Estimates no mean: it comes to prefer the arms that beat the usual reward.",
    source="Sutton and Barto (2018), section 2.8",
    shows="chance",
    rule=Gradient,
    parameters=[
        Parameter("alpha", 0.1, "the size of a step", high=1e6),
        Parameter("baseline", "mean", "the mean of all rewards, or 0", options=["mean", "none"]),
    ],
    explain=explain,
    working=lambda moment: "exp(H)/Σ",
)
