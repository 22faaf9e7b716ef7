"""Exponential weights for exploration and exploitation."""

from math import e, exp, log, nan, sqrt

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.entry import Algorithm, Family, Parameter, Setting
from bandit_engine.algorithms.moment import Moment, chance_text
from bandit_engine.algorithms.search.scan import in_proportion
from bandit_engine.core.buffers import fill, floats, floats_of
from bandit_engine.core.chance import uniform
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Shown, Step


def tuned_gamma(arms: int, horizon: int) -> float:
    """Return the γ for which the paper bounds the regret by 2.63 √(nT ln(n))."""
    return min(1.0, sqrt(arms * log(arms) / ((e - 1) * horizon)))


class Exp3(CountingRule):
    def __init__(self, problem: Problem, gamma: Setting) -> None:
        super().__init__(problem)
        self.gamma = tuned_gamma(problem.arms, problem.horizon) if gamma == "auto" else float(gamma)
        self.values, self.richest = floats_of(problem.values), float(max(problem.values))
        self.weights, self.chances = floats(problem.arms), floats(problem.arms)
        self.awaited = floats(problem.in_flight)  # a ring of the awaited pulls' chances
        self.results = 0

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.results = 0
        fill(self.weights, 1.0)

    def choose(self, offer: Offer, step: Step) -> int:
        total = n = 0.0
        for arm in range(len(self.weights)):
            total += self.weights[arm] * offer.open[arm]
            n += offer.open[arm]
        by_weight, by_luck = (1.0 - self.gamma) / total, self.gamma / n
        for arm in range(len(self.weights)):
            self.chances[arm] = (by_weight * self.weights[arm] + by_luck) * offer.open[arm]
        chosen = in_proportion(self.chances, uniform(step))
        self.awaited[(step.t - 1) % len(self.awaited)] = self.chances[chosen]
        return chosen

    def learn(self, arm: int, reward: float, step: Step) -> None:
        chance, weights = self.awaited[self.results % len(self.awaited)], self.weights
        self.results += 1
        self.count(arm, 1.0, reward)
        if reward:
            gain = reward * self.values[arm] / self.richest
            weights[arm] *= exp(self.gamma * gain / (chance * len(weights)))
        if weights[arm] > 1e8:  # only ratios matter; the floor keeps every weight above zero
            for each in range(len(weights)):
                weights[each] = max(weights[each] * 1e-8, 1e-290)

    def note(self) -> float:
        return self.awaited[0]

    def recall(self, arm: int, note: float | None, offer: Offer, step: Step) -> None:
        if note is None:
            self.choose(offer, step)  # for the chance with which it would have pulled the arm
        self.awaited[0] = note or self.chances[arm]

    def show(self, offer: Offer, step: Step) -> Shown:
        present = [weight * there for weight, there in zip(self.weights, offer.open, strict=True)]
        total = sum(present)
        shares = [weight / total if weight else nan for weight in present]
        return self.shown(self.chances, terms={"w": shares}, facts={"gamma": self.gamma})


def working(moment: Moment) -> str:
    gamma = moment.facts["gamma"]
    if moment.settings["gamma"] == "auto":
        gamma = float(f"{gamma:.3g}")
    return f"{1 - gamma:g} w + {gamma:g}/{sum(moment.present)}"


def explain(moment: Moment) -> str:
    drawn = f"drawn with chance {working(moment)} = {chance_text(moment.indices[moment.choice])}"
    if moment.facts["gamma"] == 1:
        return f"{drawn}."
    return f"{drawn}, where w = {moment.terms['w'][moment.choice]:.2f} is its share of the weight."


EXP3 = Algorithm(
    name="exp3",
    title="Exp3",
    gist="keeps an opponent guessing",
    family=Family.WEIGHTED,
    formula="chance (1 − γ) w / Σw + γ/n; a reward r multiplies w by exp(γ r / (n × chance))",
    summary="Assumes nothing about the rewards, even that they are random, and pays for it.",
    source="Auer, Cesa-Bianchi, Freund and Schapire (2002)",
    shows="chance",
    rule=Exp3,
    uses_horizon=lambda settings: settings["gamma"] == "auto",
    needs=[Trait.BOUNDED],
    parameters=[
        Parameter("gamma", 0.1, "the share of pulls spread evenly, or auto", 1e-9, words=["auto"])
    ],
    explain=explain,
    working=working,
)
