"""Indexed minimum empirical divergence."""

from math import inf, log, nan
from typing import Any

from bandit_engine.algorithms.entry import Algorithm, Moment, count_text
from bandit_engine.algorithms.greedy import UNTRIED
from bandit_engine.ceilings import highest
from bandit_engine.divergence import kl
from bandit_engine.instance import Instance
from bandit_engine.state import Arm, Arms, Turn, compilable


@compilable
def index(arm: Arm, level: float) -> float:
    """The paper's index and the best mean are both negated, since `highest` seeks a maximum."""
    best = -level
    evidence = arm.pulls * kl(arm.mean, best) if arm.mean < best else 0.0
    return -(evidence + log(arm.pulls)) if arm.pulls else inf


@compilable
def choose(arms: Arms, turn: Turn, constants: Any) -> int:
    best = 0.0
    for arm in arms:
        best = max(best, arm.mean * arm.open)
    return highest(index, arms, turn, -best)


def leader(moment: Moment) -> int:
    return max((arm for arm, there in enumerate(moment.present) if there), key=moment.mean_of)


def best_mean(moment: Moment) -> str:
    best = leader(moment)
    return moment.record_of(best) if moment.pulls[best] else "0"


def terms(moment: Moment) -> dict[str, list[float]]:
    best = moment.mean_of(leader(moment))
    tried = enumerate(moment.pulls)
    return {"KL": [kl(moment.mean_of(arm), best) if pulls else nan for arm, pulls in tried]}


def explain(moment: Moment) -> str:
    if not moment.tries:
        return UNTRIED
    tries = count_text(moment.tries)
    formula = f"−({tries} × KL({moment.record}, {best_mean(moment)}) + ln {tries})"
    return f"{formula} = {moment.index:z.2f}{moment.won('score')}"


def objection(instance: Instance, horizon: int) -> str | None:
    return "its score is not a mean, so values can't scale it" if instance.valued else None


IMED = Algorithm(
    name="imed",
    title="IMED",
    formula="highest −(pulls × KL(mean, best mean) + ln pulls)",
    summary="Pulls the arm against which there is the least evidence.",
    source="Honda and Takemura (2015)",
    shows="score",
    choose=choose,
    explain=explain,
    working=lambda moment: "−(pulls×KL + ln pulls)",
    terms=terms,
    objection=objection,
)
