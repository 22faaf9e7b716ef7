"""Upper confidence bounds from Hoeffding's inequality."""

from math import inf, log, sqrt

from bandit_engine.algorithms.entry import Algorithm, Moment, Parameter, count_text
from bandit_engine.algorithms.greedy import NOTES, UNTRIED
from bandit_engine.ceilings import highest
from bandit_engine.state import Arm, Arms, Turn, compilable


@compilable
def index(arm: Arm, level: float) -> float:
    return arm.mean + sqrt(level / arm.pulls) if arm.pulls else inf


@compilable
def choose(arms: Arms, turn: Turn, constants: tuple[float]) -> int:
    (c,) = constants
    return highest(index, arms, turn, c * log(turn.t))


@compilable
def choose_by_horizon(arms: Arms, turn: Turn, log_horizon: float) -> int:
    return highest(index, arms, turn, log_horizon)


def explain_bonus(moment: Moment, level: str) -> str:
    if not moment.tries:
        return UNTRIED
    bonus = f"bonus √({level} / {count_text(moment.tries)})"
    return f"mean {moment.record} + {bonus} = {moment.index:.2f}{moment.won('index')}"


def bonus_working(level: str) -> str:
    return f"mean+√({level}/pulls)"


def level_text(moment: Moment) -> str:
    return f"{moment.settings['c']:g} ln {moment.t}"


UCB = Algorithm(
    name="ucb",
    title="UCB",
    formula="highest mean + √(c ln t / pulls)",
    summary="Optimism: adds a bonus for uncertainty, which shrinks as an arm is pulled.",
    source="Auer, Cesa-Bianchi and Fischer (2002)",
    shows="index",
    choose=choose,
    parameters=[Parameter("c", 2.0, "the size of the bonus", high=1e6)],
    explain=lambda moment: explain_bonus(moment, level_text(moment)),
    working=lambda moment: bonus_working(level_text(moment)),
)
UCB_HORIZON = Algorithm(
    name="ucb-horizon",
    title="UCB horizon",
    formula="highest mean + √(ln T / pulls)",
    summary="The index policy: UCB with a bonus set by the length of the game.",
    source=NOTES,
    shows="index",
    choose=choose_by_horizon,
    prepare=lambda arms, horizon: log(horizon),
    explain=lambda moment: explain_bonus(moment, f"ln {moment.horizon}"),
    working=lambda moment: bonus_working(f"ln {moment.horizon}"),
)
