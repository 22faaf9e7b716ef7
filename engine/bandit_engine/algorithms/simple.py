"""Rules that keep no statistics: yardsticks, and models of how people play."""

from typing import Any

from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.chance import as_success
from bandit_engine.search import any_arm
from bandit_engine.state import Arms, Turn, compilable, tally


@compilable
def any_but(arms: Arms, turn: Turn, shunned: int) -> int:
    """An open arm other than `shunned`, uniformly at random."""
    if turn.shown:
        others = 0
        for which in range(len(arms)):
            others += arms[which].open and which != shunned
        for which in range(len(arms)):
            arms[which].index = 1.0 / others if arms[which].open and which != shunned else 0.0
    while True:
        which = any_arm(arms, turn)
        if which != shunned:
            return which


@compilable
def choose_randomly(arms: Arms, turn: Turn, constants: Any) -> int:
    return any_but(arms, turn, -1)


@compilable
def stay_or_shift(arms: Arms, turn: Turn, constants: Any) -> int:
    if turn.last < 0 or turn.exploring or not arms[turn.last].open:
        for which in range(len(arms)):
            if arms[which].open and which != turn.last:  # there is somewhere to shift to
                return any_but(arms, turn, turn.last)
    if turn.shown:
        for which in range(len(arms)):
            arms[which].index = 1.0 if which == turn.last else 0.0
    return turn.last


@compilable
def note_result(
    arms: Arms, turn: Turn, which: int, reward: float, index: float, constants: Any
) -> None:
    tally(arms, turn, which, 1.0, reward)
    turn.last, turn.exploring = which, not as_success(turn, reward)


def explain_wsls(moment: Moment) -> str:
    if moment.latest is None:
        return "a random pick, as it has no result yet."
    arm, outcome = moment.latest
    if not moment.present[arm]:
        return f"coin {arm + 1}, which gave its latest result, has left, so it shifts."
    verdict = "loss" if moment.exploring else "win"
    result = f"was a {verdict}" if outcome in (0, 1) else f"counted by chance as a {verdict}"
    if moment.choice != arm:
        return f"its latest result, from coin {arm + 1}, {result}, so it shifts."
    if moment.exploring:
        return f"its latest result {result}, but there is no other coin to shift to."
    return f"its latest result, from this coin, {result}, so it stays."


def latest_result(moment: Moment) -> str:
    if moment.latest is None:
        return "no result yet"
    return f"latest: {moment.latest[0] + 1} {'lost' if moment.exploring else 'won'}"


RANDOM = Algorithm(
    name="random",
    title="Random",
    formula="any arm, uniformly at random",
    summary="Learns nothing: the yardstick that every other rule should beat.",
    source="The usual baseline",
    shows="chance",
    choose=choose_randomly,
    explain=lambda moment: "a random pick, whatever happened before.",
    working=lambda moment: f"1 in {sum(moment.present):,}",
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
    working=latest_result,
)
