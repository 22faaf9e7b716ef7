"""A student's class as a rule."""

from collections.abc import Sequence

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.own.agent import ClassAgent
from bandit_engine.algorithms.own.interfaces import Briefing
from bandit_engine.core.chance import uniform_at
from bandit_engine.core.rule import Offer, Problem, Shown, Step


def hidden_order(arms: int, key: int) -> list[int]:
    return sorted(range(arms), key=lambda arm: uniform_at(key + arm))


class ClassRule(CountingRule):
    """Plays a class, with the arms shuffled in each run so that guessing a place earns nothing."""

    def __init__(self, problem: Problem, agent: ClassAgent) -> None:
        super().__init__(problem)
        self.problem, self.agent = problem, agent
        highest = max(problem.values)
        self.scales = [value / highest for value in problem.values]
        self.whole = problem.binary and set(problem.values) == {1}
        self.order: Sequence[int] = []  # the arm behind each of the class's numbers
        self.numbers: Sequence[int] = []  # and the class's number for each arm

    def reset(self, step: Step) -> None:
        self.clear_counts()
        arms, batch, features = self.problem.arms, self.problem.in_flight, self.problem.features
        self.order = hidden_order(arms, step.order_key)
        self.numbers = sorted(range(arms), key=self.order.__getitem__)
        self.agent.begin(Briefing(arms, step.horizon, batch, features, self.whole, step.key))

    def choose(self, offer: Offer, step: Step) -> int:
        return self.order[self.agent.choose(offer.context)]

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, reward)
        paid = int(reward) if self.whole else reward * self.scales[arm]
        self.agent.learn(self.numbers[arm], paid)

    def show(self, offer: Offer, step: Step) -> Shown:
        indices = self.agent.indices()
        return self.shown(indices[number] for number in self.numbers)
