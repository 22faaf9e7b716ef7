"""An algorithm in one line: `index:mean + 0.5 / sqrt(pulls)`."""

import re
from collections.abc import Sequence
from math import inf, isfinite, isnan, nan

from bandit_engine.algorithms.counting import CountingRule, variance_of
from bandit_engine.algorithms.entry import Algorithm, Family, Parameter
from bandit_engine.algorithms.formulas.abreast import FormulaChooser
from bandit_engine.algorithms.formulas.parsing import Expression, parse
from bandit_engine.algorithms.formulas.program import DRAWS, Program
from bandit_engine.algorithms.moment import UNTRIED, Moment, count_text
from bandit_engine.algorithms.search.scan import any_arm, top
from bandit_engine.core.buffers import floats, integers_of
from bandit_engine.core.errors import BanditError
from bandit_engine.core.lanes import Chooser
from bandit_engine.core.rule import Offer, Problem, Shown, Step

EXAMPLE = "mean + 0.5 / sqrt(pulls)"
HUGE = 1e308  # stands for an infinite value, which must not tie with an untried or an absent arm


class FirstNan:
    """The first place at which a formula gave no number. Python raises as soon as `t` is set.

    Compiled code can't raise. It plays on, and Python sets `t` when it takes the numbers back.
    """

    def __init__(self, formula: str) -> None:
        self.formula = integers_of(map(ord, formula))
        self.arm, self.pulls, self.successes = 0, 0.0, 0.0
        self.t = 0

    def report(self, t: int, step: Step) -> None:
        """Report a fault, and take its pull back so that playing on meets it again."""
        step.t -= 1
        self.t = t
        step.t += 1

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name == "t" and value:
            raise BanditError(
                f"index:{self.text} is not a number (NaN) at pull {self.t:,}, for arm "
                f"{self.arm + 1}, with pulls = {count_text(self.pulls)} and successes = "
                f"{count_text(self.successes)}. Look for 0 / 0, the root or the log of a negative "
                "number, or a beta of 0."
            )

    @property
    def text(self) -> str:
        return "".join(map(chr, self.formula))


class FormulaRule(CountingRule):
    MOST_ABREAST = 300
    MAY_FAIL = True

    def __init__(self, problem: Problem, formula: str) -> None:
        super().__init__(problem)
        self.program, self.fault = Program(formula, problem), FirstNan(formula)
        self.squares, self.scores = floats(problem.arms), floats(problem.arms)
        self.first_changed, self.last_changed = problem.arms, -1

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.program.clear()
        self.caught_up()

    def caught_up(self) -> None:
        """Note that the program has been run on every arm's latest record."""
        self.first_changed, self.last_changed = len(self.scores), -1

    def score(self, offer: Offer, arm: int, value: float) -> float:
        """Return what an arm is ranked by, given the formula's value for it."""
        if not offer.open[arm]:
            return -inf
        if not self.pulls[arm]:
            return inf
        score = offer.values[arm] * value
        score = HUGE if score > HUGE else score
        return -HUGE if score < -HUGE else score

    def chooser(self) -> Chooser:
        return FormulaChooser(len(self.scores))

    def choose(self, offer: Offer, step: Step) -> int:
        program, fault, untried, faulty = self.program, self.fault, False, -1
        if fault.t:
            fault.report(fault.t, step)
            return any_arm(offer, step)
        program.run(step, self.first_changed, self.last_changed)
        self.caught_up()
        for arm in range(len(self.scores)):
            self.scores[arm] = score = self.score(offer, arm, program.cell(program.result, arm))
            if not score < inf:
                untried |= score == inf
                faulty = arm if faulty < 0 and isnan(score) else faulty
        if faulty >= 0 and not untried:
            fault.arm, fault.pulls = faulty, self.pulls[faulty]
            fault.successes = self.successes[faulty]
            fault.report(step.t, step)
            return faulty
        return top(self.scores, step, 0.0)

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.squares[arm] = reward * reward + (self.squares[arm] if self.pulls[arm] else 0.0)
        self.count(arm, 1.0, reward)
        mean, pulls = self.means[arm], self.pulls[arm]
        variance = variance_of(self.squares[arm], pulls, mean)
        self.program.record(arm, mean, pulls, self.successes[arm], variance)
        self.first_changed = min(self.first_changed, arm)
        self.last_changed = max(self.last_changed, arm)

    def show(self, offer: Offer, step: Step) -> Shown:
        tree = parse(self.fault.text)
        registers = dict(zip(tree.walk(), self.program.places, strict=True))
        terms = {
            label: [
                self.program.cell(registers[node], arm) if pulls else nan
                for arm, pulls in enumerate(self.pulls)
            ]
            for node, label in inputs(tree).items()
        }
        indices = (score * inf if abs(score) == HUGE else score for score in self.scores)
        return self.shown(indices, terms=terms)


def inputs(tree: Expression) -> dict[Expression, str]:
    """Return the names and outermost draws, in order, with labels that tell the draws apart."""
    labels: dict[Expression, str] = {}
    end = 0
    for node in sorted(tree.walk(), key=lambda node: node.start):
        if node.start >= end and (node.role == "name" or node.word in DRAWS):
            labels[node], end = node.word, node.end
            alike = sum(other.word == node.word for other in labels)
            if alike > 1 and node.word in DRAWS:
                labels[node] += f" {alike}"
    return labels


def number_text(number: float) -> str:
    if not isfinite(number):
        return "?" if isnan(number) else "∞" if number > 0 else "(-∞)"
    text = f"{number:z.0f}" if abs(number) >= 100 else f"{number:z.3g}"
    return f"({text})" if number < 0 else text


def explain(moment: Moment) -> str:
    if not moment.tries:
        return UNTRIED
    filled = formula = moment.settings["formula"]
    for node, label in reversed(inputs(parse(formula)).items()):
        number = number_text(moment.terms[label][moment.choice])
        filled = filled[: node.start] + number + filled[node.end :]
    result = f"{moment.index:z.2f}".replace("inf", "∞")
    return f"{filled} = {result}{moment.won('score')}"


def terms(moment: Moment) -> dict[str, Sequence[float]]:
    """Return the formula's inputs that the counts and the clock don't already show."""
    hidden = (*DRAWS, "variance")
    return {label: row for label, row in moment.terms.items() if label.startswith(hidden)}


FORMULA = Algorithm(
    name="index",
    title="Formula",
    gist="follows a formula of your own",
    family=Family.OWN,
    formula="each arm once, then the highest value of your formula",
    summary="An algorithm in one line, written like index:mean + sqrt(2 * ln(t) / pulls).",
    source="You",
    shows="score",
    rule=FormulaRule,
    uses_horizon=lambda settings: "horizon" in str(settings["formula"]),
    parameters=[
        Parameter("formula", EXAMPLE, "of mean, pulls, successes, failures, variance, t and more")
    ],
    explain=explain,
    working=lambda moment: re.sub(r" *([^\w ]) *", r"\1", moment.settings["formula"]),
    terms=terms,
)
