"""Rules that trust the observed mean, and differ only in how they explore."""

from bisect import bisect_left
from fractions import Fraction
from math import inf
from typing import Any

from bandit_engine.algorithms.entry import Algorithm, Moment, Parameter
from bandit_engine.ceilings import highest
from bandit_engine.chance import uniform
from bandit_engine.search import any_arm, rank_all, top
from bandit_engine.state import Arm, Arms, Turn, compilable

TALK = "Kalyanakrishnan, An Introduction to Stochastic Multi-armed Bandits (talk, 2014)"
NOTES = "Lecture notes on bandits with rewards in [0, 1]"
EPSILON = Parameter("epsilon", 0.1, "the share of pulls spent exploring")
UNTRIED = "with no result yet, it counts as the most promising."


@compilable
def mean(arm: Arm, level: float) -> float:
    return arm.mean


@compilable
def mean_or_untried(arm: Arm, level: float) -> float:
    return arm.mean if arm.pulls else inf


@compilable
def explore(arms: Arms, turn: Turn) -> int:
    if turn.shown:
        rank_all(mean, arms, 0.0)
    return any_arm(arms, turn)


@compilable
def commit(arms: Arms, turn: Turn) -> int:
    """The arm whose mean was highest at the first call; chosen again only if that arm leaves."""
    if turn.last < 0 or not arms[turn.last].open:
        rank_all(mean, arms, 0.0)
        turn.last = top(arms, turn, 0.0)
    return turn.last


@compilable
def choose_greedy(arms: Arms, turn: Turn, constants: Any) -> int:
    return highest(mean_or_untried, arms, turn, 0.0)


@compilable
def choose_eg1(arms: Arms, turn: Turn, random_pulls: int) -> int:
    turn.exploring = turn.t <= random_pulls
    return explore(arms, turn) if turn.exploring else commit(arms, turn)


@compilable
def choose_eg2(arms: Arms, turn: Turn, random_pulls: int) -> int:
    turn.exploring = turn.t <= random_pulls
    return explore(arms, turn) if turn.exploring else highest(mean, arms, turn, 0.0)


@compilable
def choose_eg3(arms: Arms, turn: Turn, constants: tuple[float]) -> int:
    (epsilon,) = constants
    turn.exploring = uniform(turn) < epsilon
    return explore(arms, turn) if turn.exploring else highest(mean, arms, turn, 0.0)


def random_pulls(arms: int, horizon: int, epsilon: float) -> int:
    """⌊εT⌋ for the decimal that was typed: in floating point, 0.29 × 100 is under 29."""
    return int(Fraction(str(epsilon)) * horizon)


def explain_mean(moment: Moment) -> str:
    if not moment.tries:
        return f"with no result yet, its mean counts as 0{moment.won('mean')}"
    return f"its mean was {moment.record} = {moment.mean:.2f}{moment.won('mean')}"


def explain_commitment(moment: Moment, explored: int) -> str:
    """An arm that leaves never returns, so the pulls of the present commitment come last."""
    earlier = moment.earlier_choices
    before = bisect_left(earlier, True, explored, key=lambda arm: arm == moment.choice)
    cause = f"coin {int(earlier[before - 1]) + 1} left" if before > explored else "exploring ended"
    worth = "pay × mean" if moment.valued else "mean"
    return (
        f"it committed at toss {before + 1:,}, when {cause} and no {worth} was above this "
        f"coin's {moment.chosen_on:.2f}."
    )


def opening(moment: Moment) -> int:
    return random_pulls(0, moment.horizon, moment.settings["epsilon"])


def explain_opening(moment: Moment) -> str:
    return f"a random pick, number {moment.t:,} of the {opening(moment):,} with which it opens."


def explain_eg1(moment: Moment) -> str:
    if moment.exploring:
        return explain_opening(moment)
    return explain_commitment(moment, opening(moment))


def explain_eg3(moment: Moment) -> str:
    if moment.exploring:
        return f"a random pick, which it makes with chance ε = {moment.settings['epsilon']:g}."
    return explain_mean(moment)


def explores_or_exploits(moment: Moment) -> str:
    return "exploring" if moment.exploring else "exploiting"


GREEDY = Algorithm(
    name="greedy",
    title="Greedy",
    formula="each arm once, then the highest mean",
    summary="Never explores on purpose: hard to beat in a short game, and can stick for ever.",
    source=TALK,
    shows="mean",
    choose=choose_greedy,
    explain=lambda moment: explain_mean(moment) if moment.tries else UNTRIED,
    working=lambda moment: "untried first",
)
EG1 = Algorithm(
    name="eg1",
    title="ε-greedy 1",
    formula="at random for floor(εT) pulls, then always the arm that led at that moment",
    summary="Explores first, then commits and stops learning.",
    source=TALK,
    shows="mean",
    choose=choose_eg1,
    parameters=[EPSILON],
    prepare=random_pulls,
    explain=explain_eg1,
    working=lambda moment: f"εT = {opening(moment):,}",
    phase=lambda moment: "exploring" if moment.exploring else "committed",
)
EG2 = Algorithm(
    name="eg2",
    title="ε-greedy 2",
    formula="at random for floor(εT) pulls, then the highest mean so far",
    summary="Explores first, then follows whichever arm leads.",
    source=TALK,
    shows="mean",
    choose=choose_eg2,
    parameters=[EPSILON],
    prepare=random_pulls,
    explain=lambda moment: (explain_opening if moment.exploring else explain_mean)(moment),
    working=lambda moment: f"εT = {opening(moment):,}",
    phase=explores_or_exploits,
)
EG3 = Algorithm(
    name="eg3",
    title="ε-greedy 3",
    formula="with chance ε any arm at random, else the highest mean",
    summary="Follows the leader, but never stops exploring a little.",
    source=TALK,
    shows="mean",
    choose=choose_eg3,
    parameters=[EPSILON],
    explain=explain_eg3,
    working=lambda moment: f"ε = {moment.settings['epsilon']:g}",
    phase=explores_or_exploits,
)
