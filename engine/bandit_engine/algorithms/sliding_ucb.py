"""UCB that forgets."""

from array import array
from collections.abc import MutableSequence
from math import log

from bandit_engine.algorithms import ucb
from bandit_engine.algorithms.entry import Algorithm, Moment, Parameter
from bandit_engine.ceilings import highest
from bandit_engine.state import Arms, Turn, compilable, tally

Constants = tuple[int, float, MutableSequence[float]]  # window, c, a ring of (arm, reward)


@compilable
def choose(arms: Arms, turn: Turn, constants: Constants) -> int:
    window, c, _ = constants
    return highest(ucb.index, arms, turn, c * log(min(turn.t, window)))


@compilable
def learn(
    arms: Arms, turn: Turn, which: int, reward: float, index: float, constants: Constants
) -> None:
    window, _, recent = constants
    slot = 2 * (turn.count % window)
    if turn.count >= window:
        tally(arms, turn, int(recent[slot]), -1.0, -recent[slot + 1])
    tally(arms, turn, which, 1.0, reward)
    recent[slot], recent[slot + 1] = which, reward
    turn.count += 1


def prepare(arms: int, horizon: int, window: float, c: float) -> Constants:
    return int(window), float(c), array("d", [0.0, 0.0]) * min(int(window), horizon)


def level_text(moment: Moment) -> str:
    return f"{moment.settings['c']:g} ln {min(moment.t, int(moment.settings['window']))}"


def explain(moment: Moment) -> str:
    if not moment.tries:
        return "it has no result in the window, so its index is infinite."
    return ucb.explain_bonus(moment, level_text(moment))


SLIDING_UCB = Algorithm(
    name="sw-ucb",
    title="Window UCB",
    formula="highest mean + √(c ln min(t, window) / pulls), counting only the window",
    summary="UCB on the latest results alone, so that it notices when the means change.",
    source="Garivier and Moulines (2011)",
    shows="index",
    choose=choose,
    learn=learn,
    parameters=[
        Parameter("window", 200, "how many results it remembers", low=1, high=1e6),
        Parameter("c", 0.6, "the size of the bonus", high=1e6),
    ],
    prepare=prepare,
    explain=explain,
    working=lambda moment: ucb.bonus_working(level_text(moment)),
    memory=lambda moment: f"of the last {int(moment.settings['window'])}",
)
