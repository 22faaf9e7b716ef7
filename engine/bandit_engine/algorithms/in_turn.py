"""Rules that take the arms in turn, to find the best: all of them, or an ever smaller half."""

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.entry import Algorithm, Family
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.search.scan import next_open, top
from bandit_engine.core.buffers import fill, floats, floats_of, integers
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Shown, Step

BEATEN = -1e300  # under any score


class RoundRobin(CountingRule):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.arm = -1  # the latest

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.arm = -1

    def choose(self, offer: Offer, step: Step) -> int:
        self.arm = next_open(offer, self.arm)
        return self.arm

    def show(self, offer: Offer, step: Step) -> Shown:
        return self.shown(map(float.__mul__, offer.values, self.means), exploring=True)


def rounds_for(arms: int) -> int:
    """Return ⌈log₂ arms⌉, the halvings that leave one arm."""
    return (arms - 1).bit_length()


class Halving(CountingRule):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.values = floats_of(problem.values)
        self.budget = problem.horizon // rounds_for(problem.arms)  # for each round
        self.live = integers(problem.arms)  # only the first `alive` of them count
        self.scores = floats(problem.arms)  # what each arm has paid in this round
        self.alive = self.turn = self.results = 0

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.alive, self.turn, self.results = len(self.live), 0, 0
        for arm in range(len(self.live)):
            self.live[arm], self.scores[arm] = arm, 0.0

    def choose(self, offer: Offer, step: Step) -> int:
        self.turn += 1
        return self.live[(self.turn - 1) % self.alive]

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, reward)
        self.scores[arm] += self.values[arm] * reward
        self.results += self.scores[arm] > BEATEN  # an `Agent` may hear of a dropped arm
        if self.alive > 1 and self.results == self.budget // self.alive * self.alive:
            self.halve(step)

    def halve(self, step: Step) -> None:
        self.alive, self.turn, self.results = (self.alive + 1) // 2, 0, 0
        for place in range(self.alive):
            self.live[place] = arm = top(self.scores, step, 0.0)
            self.scores[arm] = BEATEN
        fill(self.scores, BEATEN)
        for place in range(self.alive):
            self.scores[self.live[place]] = 0.0

    def survivor(self) -> int:
        return self.live[0] if self.alive == 1 else -1

    def show(self, offer: Offer, step: Step) -> Shown:
        live = set(self.live[: self.alive])
        return self.shown(
            map(float.__mul__, offer.values, self.means),
            exploring=self.alive > 1,
            terms={"live": [float(arm in live) for arm in range(len(self.live))]},
            facts={"live": self.alive, "each": self.budget // self.alive},
        )


def explain_halving(moment: Moment) -> str:
    live, each = moment.facts["live"], moment.facts["each"]
    if live == 1:
        return "it is the coin that survived every round."
    return f"its turn had come. Each of {live:,} coins gets {each:,}, and the better half goes on."


def halving_limit(problem: Problem) -> str | None:
    if problem.delta:
        return "it shares out a fixed horizon, and can't go on until it is sure"
    least = problem.arms * rounds_for(problem.arms)
    return f"it needs at least {least:,} pulls" if problem.horizon < least else None


ROUND_ROBIN = Algorithm(
    name="round-robin",
    title="Round robin",
    gist="gives every one an equal turn",
    family=Family.FINDING,
    formula="the arms in turn",
    summary="A plain A/B test: every arm gets as many pulls, whatever it gives.",
    source="The usual A/B test",
    shows="mean",
    rule=RoundRobin,
    explain=lambda moment: "its turn had come, whatever happened before.",
    working=lambda moment: "each in turn",
)
HALVING = Algorithm(
    name="halving",
    title="Halving",
    gist="drops the worse half each round",
    family=Family.FINDING,
    formula="rounds share the pulls; the better half of each goes on, until one is left",
    summary="A knock-out: the fewer arms are left, the more pulls each of them gets.",
    source="Karnin, Koren and Somekh (2013)",
    shows="mean",
    rule=Halving,
    needs=[Trait.FIXED_ARMS, Trait.NO_DELAY, Trait.NO_BATCH],
    limit=halving_limit,
    uses_horizon=lambda settings: True,
    explain=explain_halving,
    working=lambda moment: "in turn, then halve",
    phase=lambda moment: f"{moment.facts['live']:,} live",
)
