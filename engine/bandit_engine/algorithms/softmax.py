"""Boltzmann exploration."""

from math import exp

from bandit_engine.algorithms.entry import Algorithm, Moment, Parameter, chance_text
from bandit_engine.algorithms.greedy import TALK
from bandit_engine.search import in_proportion
from bandit_engine.state import Arms, Turn, compilable

POWERS = {"cooling": 1, "warming": -1, "constant": 0}


@compilable
def sharpness(alpha: float, power: int, t: int, horizon: int) -> float:
    """α·w, where w = (t/T) to the power of the schedule."""
    return alpha * (t / horizon if power > 0 else horizon / t if power < 0 else 1.0)


@compilable
def choose(arms: Arms, turn: Turn, constants: tuple[float, int]) -> int:
    alpha, power = constants
    scale = sharpness(alpha, power, turn.t, turn.horizon)
    best = total = 0.0
    for arm in arms:
        best = max(best, arm.value * arm.mean * arm.open)
    for arm in arms:
        # Taking the best mean from every exponent changes no ratio, and nothing overflows.
        arm.index = exp(scale * (arm.value * arm.mean - best)) if arm.open else 0.0
        total += arm.index
    for arm in arms:
        arm.index *= 1.0 / total
    return in_proportion(arms, turn)


def sharpness_at(moment: Moment) -> float:
    alpha, power = moment.settings["alpha"], POWERS[moment.settings["schedule"]]
    return sharpness(alpha, power, moment.t, moment.horizon)


def terms(moment: Moment) -> dict[str, list[float]]:
    scale, values = sharpness_at(moment), enumerate(moment.values)
    return {"exponent": [scale * value * moment.mean_of(arm) for arm, value in values]}


def working(moment: Moment) -> str:
    worth = "pay×mean" if moment.valued else "mean"
    return f"exp({sharpness_at(moment):g}×{worth})/Σ"


def explain(moment: Moment) -> str:
    pay = f"{moment.values[moment.choice]:g} × " if moment.valued else ""
    exponent = f"{sharpness_at(moment):g} × {pay}{moment.record if moment.tries else 0}"
    chance = chance_text(moment.indices[moment.choice])
    return f"drawn with chance {chance}, in proportion to exp({exponent})."


SOFTMAX = Algorithm(
    name="softmax",
    title="Softmax",
    formula="chance in proportion to exp(α × mean × w), with w = t/T, T/t or 1",
    summary="Picks at random, leaning towards arms that have done well.",
    source=TALK,
    shows="chance",
    choose=choose,
    parameters=[
        Parameter("alpha", 100.0, "how strongly it leans", high=1e12),
        Parameter("schedule", "cooling", "w is t/T, T/t or 1", options=list(POWERS)),
    ],
    prepare=lambda arms, horizon, alpha, schedule: (float(alpha), POWERS[schedule]),
    explain=explain,
    working=working,
    terms=terms,
)
