"""Track-and-Stop, which keeps to the shares that would tell the best of the means soonest."""

from math import inf, sqrt

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.entry import Algorithm, Family
from bandit_engine.algorithms.moment import UNTRIED, Moment, count_text
from bandit_engine.algorithms.search.scan import top
from bandit_engine.core.buffers import floats
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Shown, Step
from bandit_engine.core.shares import Shares


class TrackAndStop(CountingRule):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.best = Shares(problem.arms)
        self.owed = floats(problem.arms)  # the pulls by which each arm is behind
        self.floor = 1.0  # the fewest pulls that an arm may have
        self.forced = False

    def choose(self, offer: Offer, step: Step) -> int:
        arms, fewest = len(self.pulls), inf
        for arm in range(arms):
            fewest = min(fewest, self.pulls[arm])
        self.floor = max(sqrt(step.t) - arms / 2, 1.0)
        self.forced = fewest < self.floor
        if not self.forced:
            self.best.solve(self.means)
        for arm in range(arms):
            due = self.floor if self.forced else step.t * self.best.shares[arm]
            self.owed[arm] = due - self.pulls[arm]
        return top(self.owed, step, 1e-9)

    def show(self, offer: Offer, step: Step) -> Shown:
        terms = {} if self.forced else {"share": list(self.best.shares)}
        return self.shown(self.owed, self.forced, terms=terms, facts={"floor": self.floor})


def explain(moment: Moment) -> str:
    tries = count_text(moment.tries)
    if not moment.tries:
        return UNTRIED
    if moment.exploring:
        floor = moment.facts["floor"]
        return f"it has the fewest results, {tries}, and by now each needs {floor:.2f}."
    share = moment.terms["share"][moment.choice]
    behind = f"{moment.t} × {share:.3f} − {tries} = {moment.index:z.2f}"
    return f"it is furthest behind the share that would settle the question soonest: {behind}."


TRACK_AND_STOP = Algorithm(
    name="track-and-stop",
    title="Track and stop",
    gist="follows the quickest shares",
    family=Family.FINDING,
    formula="any arm with under √(t) − n/2 pulls; otherwise the highest t × share − pulls",
    summary="Works out which shares of the pulls would make it sure soonest, and keeps to them.",
    source="Garivier and Kaufmann (2016)",
    shows="score",
    rule=TrackAndStop,
    needs=[Trait.BOUNDED, Trait.EQUAL_VALUES, Trait.FIXED_ARMS],
    explain=explain,
    working=lambda moment: "least tried" if moment.exploring else f"{moment.t}×share − pulls",
    phase=lambda moment: "catching up" if moment.exploring else "",
)
