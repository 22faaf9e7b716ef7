"""Rules that keep no statistics: yardsticks, and models of how people play."""

from typing import Any

from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.chance import as_success
from bandit_engine.search import any_arm, in_proportion
from bandit_engine.state import Arms, Turn, compilable, tally


@compilable
def spread_evenly(arms: Arms) -> None:
    """Give each open arm with weight 1 the same chance; each open arm, if there is none."""
    wanted = there = 0.0
    for arm in arms:
        wanted += arm.weight * arm.open
        there += arm.open
    for arm in arms:
        arm.index = arm.open * (arm.weight / wanted if wanted else 1.0 / there)


@compilable
def choose_randomly(arms: Arms, turn: Turn, constants: Any) -> int:
    if turn.shown:
        spread_evenly(arms)
    return any_arm(arms, turn)


@compilable
def stay_or_shift(arms: Arms, turn: Turn, constants: Any) -> int:
    spread_evenly(arms)
    return in_proportion(arms, turn)


@compilable
def note_result(
    arms: Arms, turn: Turn, which: int, reward: float, index: float, constants: Any
) -> None:
    tally(arms, turn, which, 1.0, reward)
    won = as_success(turn, reward)
    for arm in arms:
        arm.weight = 1.0 - won
    arms[which].weight = won
    turn.exploring = not won


def explain_wsls(moment: Moment) -> str:
    if not any(moment.pulls):
        return "a random pick, as it has no result yet."
    return "the last try lost, so it shifts." if moment.exploring else "it won last, so it stays."


RANDOM = Algorithm(
    name="random",
    title="Random",
    formula="any arm, uniformly at random",
    summary="Learns nothing: the yardstick that every other rule should beat.",
    source="The usual baseline",
    shows="chance",
    choose=choose_randomly,
    explain=lambda moment: "a random pick, whatever happened before.",
)
WSLS = Algorithm(
    name="wsls",
    title="Win-stay",
    formula="the same arm after a win; after a loss, any other at random",
    summary="Win-stay, lose-shift: remembers one result, as people often do.",
    source="Robbins (1952)",
    shows="chance",
    choose=stay_or_shift,
    learn=note_result,
    explain=explain_wsls,
)
