"""Upper confidence bounds from the Kullback-Leibler divergence."""

from math import inf, log

from bandit_engine.algorithms.entry import Algorithm, Moment, Parameter, count_text
from bandit_engine.algorithms.greedy import UNTRIED
from bandit_engine.ceilings import highest
from bandit_engine.divergence import kl_upper
from bandit_engine.state import Arm, Arms, Turn, compilable


@compilable
def index(arm: Arm, level: float) -> float:
    return kl_upper(arm.mean, level / arm.pulls) if arm.pulls else inf


@compilable
def level_at(t: int, c: float) -> float:
    """ln t + c·max(0, ln ln t). The second term is zero before t = 3."""
    return log(t) + (c * log(log(t)) if c and t >= 3 else 0.0)


@compilable
def choose(arms: Arms, turn: Turn, constants: tuple[float]) -> int:
    (c,) = constants
    return highest(index, arms, turn, level_at(turn.t, c))


def level_text(moment: Moment) -> str:
    c, t = moment.settings["c"], moment.t
    return f"ln {t} + {c:g} ln ln {t}" if c and t >= 3 else f"ln {t}"


def explain(moment: Moment) -> str:
    if not moment.tries:
        return UNTRIED
    test = f"{count_text(moment.tries)} × KL({moment.record}, q) ≤ {level_text(moment)}"
    return f"{test} holds up to q = {moment.index:.2f}{moment.won('index')}"


KL_UCB = Algorithm(
    name="kl-ucb",
    title="KL-UCB",
    formula="highest q ≤ 1 with pulls × KL(mean, q) ≤ ln t + c max(0, ln ln t)",
    summary="Optimism made to measure: the highest mean that the tosses still leave plausible.",
    source="Garivier and Cappé (2011)",
    shows="index",
    choose=choose,
    parameters=[Parameter("c", 0.0, "extra caution", high=1e6)],
    explain=explain,
    working=lambda moment: f"pulls×KL ≤ {level_text(moment)}",
)
