"""The minimax optimal strategy in the stochastic case."""

from math import inf, log, sqrt

from bandit_engine.algorithms.entry import Algorithm, Moment, count_text
from bandit_engine.algorithms.ucb import explain_bonus
from bandit_engine.ceilings import highest
from bandit_engine.state import Arm, Arms, Turn, compilable


@compilable
def index(arm: Arm, fair_share: float) -> float:
    if arm.pulls >= fair_share:
        return arm.mean
    return arm.mean + sqrt(log(fair_share / arm.pulls) / arm.pulls) if arm.pulls else inf


@compilable
def choose(arms: Arms, turn: Turn, fair_share: float) -> int:
    return highest(index, arms, turn, fair_share)


def explain(moment: Moment) -> str:
    horizon, arms = moment.horizon, len(moment.pulls)
    if moment.tries * arms >= horizon:
        mean = f"mean {moment.record} = {moment.mean:.2f}"
        return f"from {horizon}/{arms} pulls on it gets no bonus: {mean}{moment.won('index')}"
    return explain_bonus(moment, f"ln({horizon} / ({arms} × {count_text(moment.tries)}))")


MOSS = Algorithm(
    name="moss",
    title="MOSS",
    formula="highest mean + √(max(0, ln(T / (n × pulls))) / pulls)",
    summary="UCB whose bonus ends once an arm has had its fair share: the best in the worst case.",
    source="Audibert and Bubeck (2009)",
    shows="index",
    choose=choose,
    prepare=lambda arms, horizon: horizon / arms,
    explain=explain,
    working=lambda moment: f"T = {moment.horizon}, n = {len(moment.pulls)}",
)
