"""Rules that trust the observed mean, and differ only in how they explore."""

from fractions import Fraction
from math import inf

from bandit_engine.algorithms.entry import TALK, Algorithm, Family, Parameter
from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.algorithms.moment import UNTRIED, Moment
from bandit_engine.algorithms.search.ceilings import Ceilings
from bandit_engine.algorithms.search.scan import any_arm
from bandit_engine.core.buffers import fill, floats_of
from bandit_engine.core.chance import uniform
from bandit_engine.core.rule import Offer, Problem, Step

EPSILON = Parameter("epsilon", 0.1, "the share of pulls spent exploring")


class Greedy(IndexRule):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, search=Ceilings)

    def index(self, arm: int, level: float) -> float:
        return self.means[arm] if self.pulls[arm] else inf


class EpsilonGreedy(IndexRule):
    """ε-greedy, whose `means` start at `initial` and may move by a constant step."""

    def __init__(
        self, problem: Problem, epsilon: float, initial: float = 0, step: float = 0
    ) -> None:
        super().__init__(problem, search=Ceilings)
        self.epsilon, self.initial, self.step_size = float(epsilon), float(initial), float(step)
        self.values = floats_of(problem.values)

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.search.reset()
        fill(self.means, self.initial)

    def index(self, arm: int, level: float) -> float:
        return self.means[arm]

    def explores(self, step: Step) -> bool:
        return uniform(step) < self.epsilon

    def choose(self, offer: Offer, step: Step) -> int:
        self.exploring = self.explores(step)
        if self.exploring:
            return any_arm(offer, step)
        return self.search.highest(self, offer, step, 0.0)

    def learn(self, arm: int, reward: float, step: Step) -> None:
        estimate = self.means[arm]
        self.count(arm, 1.0, reward)
        if self.step_size:
            self.means[arm] = estimate + self.step_size * (reward - estimate)
        self.search.changed_to(arm, self.values[arm] * self.means[arm])


class EpsilonFirst(EpsilonGreedy):
    def __init__(self, problem: Problem, epsilon: float) -> None:
        super().__init__(problem, epsilon)
        self.opening = random_pulls(problem.horizon, epsilon)

    def explores(self, step: Step) -> bool:
        return step.t <= self.opening


def random_pulls(horizon: int, epsilon: float) -> int:
    """Return ⌊εT⌋ for the decimal that was typed: in floating point, 0.29 × 100 is under 29."""
    return int(Fraction(str(epsilon)) * horizon)


def explain_mean(moment: Moment) -> str:
    if not moment.tries:
        return f"with no result yet, its mean counts as {moment.index:zg}{moment.won('mean')}"
    return f"its mean was {moment.record} = {moment.mean:z.2f}{moment.won('mean')}"


def opening(moment: Moment) -> int:
    return random_pulls(moment.horizon, moment.settings["epsilon"])


def explain_opening(moment: Moment) -> str:
    return f"a random pick, number {moment.t:,} of the {opening(moment):,} with which it opens."


def explain_eg3(moment: Moment) -> str:
    if moment.exploring:
        return f"a random pick, which it makes with chance ε = {moment.settings['epsilon']:g}."
    if moment.tries and (step := moment.settings["step"]):
        moved = f"from {moment.settings['initial']:g}, by {step:g} of the way to each result"
        return f"its estimate has moved {moved}, to {moment.index:z.2f}{moment.won('estimate')}"
    return explain_mean(moment)


def working_eg3(moment: Moment) -> str:
    names = {"epsilon": "ε =", "initial": "from", "step": "step"}
    return ", ".join(f"{names[key]} {each:g}" for key, each in EG3.notable(moment.settings).items())


def explores_or_exploits(moment: Moment) -> str:
    return "exploring" if moment.exploring else "exploiting"


GREEDY = Algorithm(
    name="greedy",
    title="Greedy",
    gist="sticks with the best so far",
    family=Family.GREEDY,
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
    title="Explore, then adapt",
    title_with=lambda epsilon: f"Explore {100 * epsilon:g}%, adapt",
    known_as="εG2",
    gist="explores, then follows the best",
    family=Family.GREEDY,
    formula="at random for floor(εT) pulls, then the highest mean so far",
    summary="Explores first, then follows whichever arm leads.",
    source=TALK,
    shows="mean",
    rule=EpsilonFirst,
    uses_horizon=lambda settings: True,
    parameters=[EPSILON],
    explain=lambda moment: (explain_opening if moment.exploring else explain_mean)(moment),
    working=lambda moment: f"{opening(moment):,} at random",
    phase=explores_or_exploits,
)
EG3 = Algorithm(
    name="eg3",
    title="ε-greedy",
    known_as="εG3",
    gist="greedy, but sometimes random",
    family=Family.GREEDY,
    formula="with chance ε any arm at random, else the highest mean",
    general="with chance ε any arm, else the highest estimate: it starts at initial, moves by step",
    summary="Follows the leader, but never stops exploring a little.",
    source=TALK,
    shows="mean",
    rule=EpsilonGreedy,
    parameters=[
        EPSILON,
        Parameter("initial", 0.0, "where each estimate starts", low=-1e6, high=1e6, rare=True),
        Parameter("step", 0.0, "how far a result moves an estimate; 0 for the mean", rare=True),
    ],
    explain=explain_eg3,
    working=working_eg3,
    phase=explores_or_exploits,
)
