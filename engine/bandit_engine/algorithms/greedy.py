"""Rules that trust the observed mean, and differ only in how they explore."""

from fractions import Fraction
from math import inf

from bandit_engine.algorithms.entry import TALK, Algorithm, Parameter
from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.algorithms.moment import UNTRIED, Moment
from bandit_engine.algorithms.search.ceilings import Ceilings
from bandit_engine.algorithms.search.scan import any_arm
from bandit_engine.core.chance import uniform
from bandit_engine.core.rule import Offer, Problem, Step

EPSILON = Parameter("epsilon", 0.1, "the share of pulls spent exploring")


class Greedy(IndexRule):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, search=Ceilings)

    def index(self, arm: int, level: float) -> float:
        return self.means[arm] if self.pulls[arm] else inf


class EpsilonGreedy(IndexRule):
    def __init__(self, problem: Problem, epsilon: float) -> None:
        super().__init__(problem, search=Ceilings)
        self.epsilon = float(epsilon)

    def index(self, arm: int, level: float) -> float:
        return self.means[arm]

    def explores(self, step: Step) -> bool:
        return uniform(step) < self.epsilon

    def choose(self, offer: Offer, step: Step) -> int:
        self.exploring = self.explores(step)
        if self.exploring:
            return any_arm(offer, step)
        return self.search.highest(self, offer, step, 0.0)


class EpsilonFirst(EpsilonGreedy):
    def __init__(self, problem: Problem, epsilon: float) -> None:
        super().__init__(problem, epsilon)
        self.opening = random_pulls(problem.horizon, epsilon)

    def explores(self, step: Step) -> bool:
        return step.t <= self.opening


def random_pulls(horizon: int, epsilon: float) -> int:
    """⌊εT⌋ for the decimal that was typed: in floating point, 0.29 × 100 is under 29."""
    return int(Fraction(str(epsilon)) * horizon)


def explain_mean(moment: Moment) -> str:
    if not moment.tries:
        return f"with no result yet, its mean counts as 0{moment.won('mean')}"
    return f"its mean was {moment.record} = {moment.mean:.2f}{moment.won('mean')}"


def opening(moment: Moment) -> int:
    return random_pulls(moment.horizon, moment.settings["epsilon"])


def explain_opening(moment: Moment) -> str:
    return f"a random pick, number {moment.t:,} of the {opening(moment):,} with which it opens."


def explain_eg3(moment: Moment) -> str:
    if moment.exploring:
        return f"a random pick, which it makes with chance ε = {moment.settings['epsilon']:g}."
    return explain_mean(moment)


def explores_or_exploits(moment: Moment) -> str:
    return "exploring" if moment.exploring else "exploiting"


GREEDY = Algorithm(
    name="greedy",
    title="Greedy",
    formula="each arm once, then the highest mean",
    summary="Never explores on purpose: hard to beat in a short game, and can stick for ever.",
    source=TALK,
    shows="mean",
    rule=Greedy,
    explain=lambda moment: explain_mean(moment) if moment.tries else UNTRIED,
    working=lambda moment: "untried first",
)
EG2 = Algorithm(
    name="eg2",
    title="ε-greedy 2",
    formula="at random for floor(εT) pulls, then the highest mean so far",
    summary="Explores first, then follows whichever arm leads.",
    source=TALK,
    shows="mean",
    rule=EpsilonFirst,
    parameters=[EPSILON],
    explain=lambda moment: (explain_opening if moment.exploring else explain_mean)(moment),
    working=lambda moment: f"εT = {opening(moment):,}",
    phase=explores_or_exploits,
)
EG3 = Algorithm(
    name="eg3",
    title="ε-greedy 3",
    formula="with chance ε any arm at random, else the highest mean",
    summary="Follows the leader, but never stops exploring a little.",
    source=TALK,
    shows="mean",
    rule=EpsilonGreedy,
    parameters=[EPSILON],
    explain=explain_eg3,
    working=lambda moment: f"ε = {moment.settings['epsilon']:g}",
    phase=explores_or_exploits,
)
