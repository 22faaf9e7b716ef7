"""Rules that give each arm a number, and pull the highest."""

from abc import abstractmethod

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.search.abreast import IndexChooser
from bandit_engine.algorithms.search.scan import Scan, score_of
from bandit_engine.core.lanes import Chooser
from bandit_engine.core.rule import Offer, Problem, Shown, Step


class IndexRule(CountingRule):
    """A rule that pulls the arm of highest `index`, which a subclass gives.

    Every arm's index is worked out at every pull, unless the subclass asks for another `search`.
    It may set `MOST_ABREAST` if it keeps this `choose`, its level is the same in every run, and its
    index has no loop.
    """

    def __init__(self, problem: Problem, search: type[Scan] = Scan) -> None:
        super().__init__(problem)
        self.search = search(problem.arms)
        self.exploring = False  # for a rule that sometimes sets its indices aside

    @abstractmethod
    def index(self, arm: int, level: float) -> float: ...

    def level(self, offer: Offer, step: Step) -> float:
        """Return what all the indices share at this pull, such as ln t."""
        return 0.0

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.search.reset()

    def choose(self, offer: Offer, step: Step) -> int:
        return self.search.highest(self, offer, step, self.level(offer, step))

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, reward)
        self.search.changed(arm)

    def chooser(self) -> Chooser:
        self.search = Scan(len(self.pulls))
        return IndexChooser(len(self.pulls))

    def show(self, offer: Offer, step: Step) -> Shown:
        return self.shown(self.indices(offer, step), self.exploring)

    def indices(self, offer: Offer, step: Step) -> list[float]:
        level = self.level(offer, step)
        return [score_of(self, offer, arm, level) for arm in range(len(self.pulls))]
