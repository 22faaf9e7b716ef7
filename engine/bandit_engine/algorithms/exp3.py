"""Exponential weights for exploration and exploitation."""

from math import exp, nan

from bandit_engine.algorithms.entry import Algorithm, Moment, Parameter, chance_text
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


def weights(moment: Moment) -> list[float]:
    """Scaled so that those of the arms that are there add up to 1. With γ = 1 they play no part."""
    gamma, arms = moment.settings["gamma"], sum(moment.present)
    return [
        max(chance - gamma / arms, 0) / (1 - gamma) if there and gamma < 1 else nan
        for chance, there in zip(moment.indices, moment.present, strict=True)
    ]


def working(moment: Moment) -> str:
    gamma = moment.settings["gamma"]
    return f"{1 - gamma:g} w + {gamma:g}/{sum(moment.present)}"


def explain(moment: Moment) -> str:
    drawn = f"drawn with chance {working(moment)} = {chance_text(moment.indices[moment.choice])}"
    if moment.settings["gamma"] == 1:
        return f"{drawn}."
    return f"{drawn}, where w = {weights(moment)[moment.choice]:.2f} is its share of the weight."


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
    working=working,
    terms=lambda moment: {"w": weights(moment)},
)
