"""Rules that explore for a fixed time, and then keep to the arm that led."""

from bandit_engine.algorithms.entry import NOTES, TALK, Algorithm, Family, Parameter
from bandit_engine.algorithms.greedy import EPSILON, explain_opening, opening, random_pulls
from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.search.scan import any_arm, next_open
from bandit_engine.core.rule import Offer, Problem, Shown, Step


class RandomThenCommit(IndexRule):
    def __init__(self, problem: Problem, epsilon: float) -> None:
        super().__init__(problem)
        self.opening = random_pulls(problem.horizon, epsilon)
        self.committed = self.left = -1  # the arm that it keeps to, and the one before that
        self.since = 0  # the pull at which it committed

    def index(self, arm: int, level: float) -> float:
        return self.means[arm]

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.committed = -1

    def explore(self, offer: Offer, step: Step) -> int:
        return any_arm(offer, step)

    def choose(self, offer: Offer, step: Step) -> int:
        self.exploring = step.t <= self.opening
        if self.exploring:
            return self.explore(offer, step)
        if self.committed < 0 or not offer.open[self.committed]:
            self.left, self.since = self.committed, step.t
            self.committed = self.search.highest(self, offer, step, 0.0)
        return self.committed

    def show(self, offer: Offer, step: Step) -> Shown:
        facts = {"since": self.since, "left": self.left, "lead": self.search.scores[self.committed]}
        return self.shown(self.indices(offer, step), self.exploring, facts=facts)


class InTurnThenCommit(RandomThenCommit):
    def __init__(self, problem: Problem, pulls: float = 0) -> None:
        super().__init__(problem, epsilon=0)
        self.opening = problem.arms * pulls_of_each(pulls, problem.horizon)
        self.latest = -1

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.committed = self.latest = -1

    def explore(self, offer: Offer, step: Step) -> int:
        self.latest = next_open(offer, self.latest)
        return self.latest


def explain_commitment(moment: Moment) -> str:
    since, left, lead = (moment.facts[name] for name in ("since", "left", "lead"))
    cause = f"coin {left + 1} left" if left >= 0 else "exploring ended"
    worth = "pay × mean" if moment.valued else "mean"
    return (
        f"it committed at toss {since:,}, when {cause} and no {worth} was above this "
        f"coin's {lead:z.2f}."
    )


def pulls_of_each(pulls: float, horizon: int) -> int:
    """Return how often each arm is explored: `pulls`, or ⌊T^(2/3)⌋ if that is 0."""
    each = round(float(horizon ** (2 / 3)))
    # The floor is checked in integers: in floating point, 1000^(2/3) is under 100.
    return int(pulls) or each - (each**3 > horizon**2)


def exploring_pulls(moment: Moment) -> int:
    return len(moment.pulls) * pulls_of_each(moment.settings["pulls"], moment.horizon)


def explain(moment: Moment) -> str:
    needed = exploring_pulls(moment)
    if not moment.exploring:
        return explain_commitment(moment)
    ending = "so it never commits" if needed >= moment.horizon else "and then commits"
    return f"its turn had come. It needs {needed:,} pulls to explore, {ending}."


def working(moment: Moment) -> str:
    return f"{pulls_of_each(moment.settings['pulls'], moment.horizon):,} each"


def phase(moment: Moment) -> str:
    if exploring_pulls(moment) >= moment.horizon:
        return "never commits"
    return "exploring" if moment.exploring else "committed"


ETC = Algorithm(
    name="etc",
    title="Explore-commit",
    gist="takes turns, then keeps to one",
    family=Family.GREEDY,
    formula="arms in turn until each has floor(T^(2/3)) pulls, then always the best mean",
    general="arms in turn until each has had its pulls, then always the best mean",
    summary="Explores just long enough to be fairly sure, so its regret grows like T^(2/3).",
    source=NOTES,
    shows="mean",
    rule=InTurnThenCommit,
    uses_horizon=lambda settings: not settings["pulls"],
    parameters=[
        Parameter("pulls", 0, "of each arm, to explore; 0 for T^(2/3)", high=1e9, rare=True)
    ],
    explain=explain,
    phase=phase,
    working=working,
)
EG1 = Algorithm(
    name="eg1",
    title="Explore, then stay",
    title_with=lambda epsilon: f"Explore {100 * epsilon:g}%, stay",
    known_as="εG1",
    gist="explores, then never switches",
    family=Family.GREEDY,
    formula="at random for floor(εT) pulls, then always the arm that led at that moment",
    summary="Explores first, then commits and stops learning.",
    source=TALK,
    shows="mean",
    rule=RandomThenCommit,
    uses_horizon=lambda settings: True,
    parameters=[EPSILON],
    explain=lambda moment: (explain_opening if moment.exploring else explain_commitment)(moment),
    working=lambda moment: f"{opening(moment):,} at random",
    phase=lambda moment: "exploring" if moment.exploring else "committed",
)
