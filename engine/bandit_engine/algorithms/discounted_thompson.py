"""Thompson sampling that forgets."""

from math import inf

from bandit_engine.algorithms.entry import Algorithm, Parameter
from bandit_engine.algorithms.thompson import explain, working
from bandit_engine.chance import as_success
from bandit_engine.sampling import belief_draw
from bandit_engine.search import top
from bandit_engine.state import Arms, Turn, compilable, tally


@compilable
def choose(arms: Arms, turn: Turn, constants: tuple[float]) -> int:
    for arm in arms:
        arm.index = belief_draw(arm, turn) if arm.open else -inf
    return top(arms, turn, 0.0)


@compilable
def learn(
    arms: Arms, turn: Turn, which: int, reward: float, index: float, constants: tuple[float]
) -> None:
    (gamma,) = constants
    for arm in arms:
        arm.pulls *= gamma
        arm.successes *= gamma
    tally(arms, turn, which, 1.0, as_success(turn, reward))


DISCOUNTED_THOMPSON = Algorithm(
    name="discounted-thompson",
    title="Disc. Thompson",
    formula="Thompson sampling, with every count multiplied by γ at each result",
    summary="Lets old results fade, so that it notices when the means change.",
    source="Raj and Kalyani (2017)",
    shows="draw",
    choose=choose,
    learn=learn,
    parameters=[Parameter("gamma", 0.99, "the share of a count that survives a pull")],
    explain=explain,
    working=working,
    memory=lambda moment: f"faded by {moment.settings['gamma']:g}",
)
