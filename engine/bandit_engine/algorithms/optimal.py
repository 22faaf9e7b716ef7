"""The Bayes-optimal player."""

from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.search import top
from bandit_engine.solver import TIE, Solution, objection, solve, toss_value
from bandit_engine.state import Arms, Turn, compilable


@compilable
def choose(arms: Arms, turn: Turn, solution: Solution) -> int:
    for which in range(len(arms)):
        arms[which].index = toss_value(solution, arms, which)
    return top(arms, turn, TIE)


def explain(moment: Moment) -> str:
    return f"from here it expects {moment.index:.2f} more heads{moment.won('value')}"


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
    objection=objection,
)
