"""The Bayes-optimal player."""

from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.search import top
from bandit_engine.solver import TIE, Solution, objection, solve, toss_value, toss_values
from bandit_engine.state import Arm, Arms, Turn, compilable


@compilable
def choose(arms: Arms, turn: Turn, solution: Solution) -> int:
    for which in range(len(arms)):
        arms[which].index = toss_value(solution, arms, which)
    return top(arms, turn, TIE)


def outlook(moment: Moment, tossed: int) -> tuple[float, float, float]:
    """A coin's chance of heads, and the heads to expect from here if it gives heads, and tails."""

    def after(heads: int) -> float:
        if moment.t == moment.horizon:
            return heads
        counts = zip(moment.pulls, moment.successes, strict=True)
        arms = [Arm(pulls=pulls, successes=successes) for pulls, successes in counts]
        arms[tossed].pulls += 1
        arms[tossed].successes += heads
        return heads + max(toss_values(moment.constants, arms))

    return (moment.successes[tossed] + 1) / (moment.pulls[tossed] + 2), after(1), after(0)


def terms(moment: Moment) -> dict[str, tuple[float, ...]]:
    columns = zip(*(outlook(moment, arm) for arm in range(len(moment.pulls))), strict=True)
    return dict(zip(["P(win)", "if won", "if lost"], columns, strict=True))


def explain(moment: Moment) -> str:
    _, won, lost = outlook(moment, moment.choice)
    heads, total = int(moment.successes[moment.choice]) + 1, int(moment.tries) + 2
    cases = f"{heads}/{total} × {won:.2f} if it wins + {total - heads}/{total} × {lost:.2f} if not"
    return f"it expects {moment.index:.2f} more heads ({cases}){moment.won('value')}"


OPTIMAL = Algorithm(
    name="optimal",
    title="Optimal",
    formula="highest expected heads to the end, by backward induction from uniform priors",
    summary="Looks ahead through every way that the game could go. Nobody expects more.",
    source="Bellman (1956)",
    shows="value",
    choose=choose,
    prepare=solve,
    explain=explain,
    working=lambda moment: f"expected, {moment.horizon - moment.t + 1} to go",
    terms=terms,
    objection=objection,
)
