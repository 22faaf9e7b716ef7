"""Exponential weights for exploration and exploitation."""

from math import exp

from bandit_engine.algorithms.entry import Algorithm, Moment, Parameter
from bandit_engine.search import in_proportion
from bandit_engine.state import Arms, Turn, compilable, tally


@compilable
def choose(arms: Arms, turn: Turn, constants: tuple[float]) -> int:
    (gamma,) = constants
    total = n = 0.0
    for arm in arms:
        total += arm.weight * arm.open
        n += arm.open
    by_weight, by_luck = (1.0 - gamma) / total, gamma / n
    for arm in arms:
        arm.index = by_weight * arm.weight + by_luck if arm.open else 0.0
    return in_proportion(arms, turn)


@compilable
def learn(
    arms: Arms, turn: Turn, which: int, reward: float, chance: float, constants: tuple[float]
) -> None:
    (gamma,) = constants
    tally(arms, turn, which, 1.0, reward)
    if not reward:
        return
    richest = 0.0
    for arm in arms:
        richest = max(richest, arm.value)
    gain = reward * arms[which].value / richest
    arms[which].weight *= exp(gamma * gain / (chance * len(arms)))
    if arms[which].weight > 1e8:  # only ratios matter; the floor keeps every weight above zero
        for arm in arms:
            arm.weight = max(arm.weight * 1e-8, 1e-290)


def explain(moment: Moment) -> str:
    chance, gamma = moment.indices[moment.choice], moment.settings["gamma"]
    return f"drawn with chance {chance:.0%}: by its weight, with γ = {gamma:g} spread evenly."


EXP3 = Algorithm(
    name="exp3",
    title="Exp3",
    formula="chance (1 − γ) w / Σw + γ/n; a reward r multiplies w by exp(γ r / (n × chance))",
    summary="Assumes nothing about the rewards, even that they are random, and pays for it.",
    source="Auer, Cesa-Bianchi, Freund and Schapire (2002)",
    shows="chance",
    choose=choose,
    learn=learn,
    parameters=[Parameter("gamma", 0.1, "the share of pulls spread evenly", low=1e-9)],
    explain=explain,
)
