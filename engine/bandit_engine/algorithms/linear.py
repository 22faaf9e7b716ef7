"""Rules that take each arm's mean to be linear in the context."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.algorithms.entry import Algorithm, Family, Parameter
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.ridge import Ridge, matrix_numbers
from bandit_engine.algorithms.search.scan import top
from bandit_engine.core.buffers import floats
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Shown, Step
from bandit_engine.core.variates import normal

MAX_NUMBERS = 10_000_000  # in all the arms' matrices, and the contexts that await a reward


class LinUCB(CountingRule):
    def __init__(self, problem: Problem, alpha: float) -> None:
        super().__init__(problem)
        self.alpha = float(alpha)
        self.model = Ridge(problem.arms, problem.features)
        self.scores = floats(problem.arms)
        self.awaited = floats(problem.in_flight * problem.features)  # a ring of contexts
        self.context = floats(problem.features)  # that of the latest result
        self.written = self.read = 0  # places in the ring

    def boldness(self, arm: int, step: Step) -> float:
        """Return how many widths the rule adds to an arm's estimate."""
        return self.alpha

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.model.reset()
        self.written = self.read = 0

    def choose(self, offer: Offer, step: Step) -> int:
        model, x = self.model, offer.context
        model.measure(x)
        for arm in range(len(self.scores)):
            index = model.estimate(arm, x) + self.boldness(arm, step) * model.widths[arm]
            self.scores[arm] = offer.values[arm] * index if offer.open[arm] else -inf
        for i in range(len(x)):
            self.awaited[self.written + i] = x[i]
        self.written = self.after(self.written)
        return top(self.scores, step, 0.0)

    def learn(self, arm: int, reward: float, step: Step) -> None:
        for i in range(len(self.context)):
            self.context[i] = self.awaited[self.read + i]
        self.read = self.after(self.read)
        self.count(arm, 1.0, reward)
        self.model.add(arm, self.context, reward)

    def recall(self, arm: int, note: float | None, offer: Offer, step: Step) -> None:
        self.awaited[:] = offer.context

    def after(self, place: int) -> int:
        """Return where the next context begins in the ring."""
        place += len(self.context)
        return place if place < len(self.awaited) else 0

    def show(self, offer: Offer, step: Step) -> Shown:
        arms, features = range(len(self.scores)), len(self.context)
        terms = {
            "estimate": [self.model.estimate(arm, offer.context) for arm in arms],
            "width": [self.model.widths[arm] for arm in arms],
            **{f"θ{i + 1}": list(self.model.weights[i::features]) for i in range(features)},
        }
        facts = {f"x{i + 1}": feature for i, feature in enumerate(offer.context)}
        return self.shown(self.scores, terms=terms, facts=facts)


class LinearThompson(LinUCB):
    def __init__(self, problem: Problem, alpha: float) -> None:
        super().__init__(problem, alpha)
        self.draws = floats(problem.arms)

    def boldness(self, arm: int, step: Step) -> float:
        self.draws[arm] = normal(step)
        return self.alpha * self.draws[arm]

    def show(self, offer: Offer, step: Step) -> Shown:
        shown = super().show(offer, step)
        return replace(shown, terms={**shown.terms, "Z": list(self.draws)})


def features_of(moment: Moment) -> list[float]:
    """Return the context x on which a linear rule chose."""
    return list(moment.facts.values())


def weights_of(moment: Moment, arm: int) -> list[float]:
    """Return a linear rule's θ for the arm: a weight for each feature."""
    return [row[arm] for name, row in moment.terms.items() if name.startswith("θ")]


def terms(moment: Moment) -> dict[str, Sequence[float]]:
    return {name: row for name, row in moment.terms.items() if not name.startswith("θ")}


def explain(moment: Moment) -> str:
    own = {name: row[moment.choice] for name, row in terms(moment).items()}
    bonus = f"{moment.settings['alpha']:g} × width {own['width']:.2f}"
    luck, noun = (f" × Z {own['Z']:z.2f}", "draw") if "Z" in own else ("", "index")
    total = f"estimate {own['estimate']:z.2f} + {bonus}{luck} = {moment.index:z.2f}"
    return f"here its {total}{moment.won(noun)}"


def too_wide(problem: Problem) -> str | None:
    arms, features = problem.arms, problem.features
    numbers = matrix_numbers(arms, features) + problem.in_flight * features
    if numbers > MAX_NUMBERS:
        return (
            f"{arms:,} arms and {features:,} features would take {numbers:,} numbers, and it "
            f"keeps at most {MAX_NUMBERS:,}"
        )
    return None


LINUCB = Algorithm(
    name="linucb",
    title="LinUCB",
    gist="UCB that reads the context",
    family=Family.CONTEXTUAL,
    formula="highest estimate + α × width, from a linear fit of each arm's rewards to the context",
    summary="UCB that looks at the context, and is boldest where it has seen the least.",
    source="Li, Chu, Langford and Schapire (2010)",
    shows="index",
    rule=LinUCB,
    parameters=[Parameter("alpha", 1.0, "the size of the bonus", high=1e6)],
    needs=[Trait.CONTEXT],
    limit=too_wide,
    explain=explain,
    working=lambda moment: f"estimate+{moment.settings['alpha']:g}×width",
    terms=terms,
)
LINEAR_THOMPSON = Algorithm(
    name="linear-thompson",
    title="Linear Thompson",
    gist="Thompson that reads the context",
    family=Family.CONTEXTUAL,
    formula="highest estimate + α × width × Z, with Z a normal draw and the fit as in LinUCB",
    summary="Thompson sampling that looks at the context.",
    source="Agrawal and Goyal (2013)",
    shows="draw",
    rule=LinearThompson,
    parameters=[Parameter("alpha", 0.5, "how widely it draws", high=1e6)],
    needs=[Trait.CONTEXT],
    limit=too_wide,
    explain=explain,
    working=lambda moment: f"estimate+{moment.settings['alpha']:g}×width×Z",
    terms=terms,
)
