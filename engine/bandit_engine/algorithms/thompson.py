"""Thompson sampling."""

from typing import Any

from bandit_engine.algorithms.entry import Algorithm, Moment, count_text
from bandit_engine.chance import as_success
from bandit_engine.sampling import highest_draw
from bandit_engine.state import Arms, Turn, compilable, tally


@compilable
def choose(arms: Arms, turn: Turn, constants: Any) -> int:
    return highest_draw(arms, turn)


@compilable
def learn(arms: Arms, turn: Turn, which: int, reward: float, index: float, constants: Any) -> None:
    tally(arms, turn, which, 1.0, as_success(turn, reward))


def explain(moment: Moment) -> str:
    successes = moment.successes[moment.choice]
    a, b = count_text(successes + 1), count_text(moment.tries - successes + 1)
    return f"its belief Beta({a}, {b}) gave {moment.index:.2f}{moment.won('draw')}"


def working(moment: Moment) -> str:
    return "Beta(won+1, lost+1)"


THOMPSON = Algorithm(
    name="thompson",
    title="Thompson",
    formula="highest draw from Beta(successes + 1, failures + 1)",
    summary="Imagines a plausible mean for every arm, and acts as if it were true.",
    source="Thompson (1933)",
    shows="draw",
    choose=choose,
    learn=learn,
    explain=explain,
    working=working,
)
