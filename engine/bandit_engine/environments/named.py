"""The built-in instances that a function makes. Those that tell a story are in `scenarios/`."""

from math import sqrt

from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.environments.instance import Instance, Words
from bandit_engine.environments.kinds.adversary import MAX_ADVERSARY_ARMS
from bandit_engine.environments.limits import MAX_ARMS, MAX_HORIZON
from bandit_engine.environments.shapes import Normal


def i1() -> Instance:
    """Return the talk's instance I₁: means 0.01, 0.02, …, 0.20."""
    return Instance([arm / 100 for arm in range(1, 21)], horizon=100_000)


def hard(horizon: int, arms: int = 5) -> Instance:
    """Return the instance behind the √(nT) lower bound: one arm at ½ + √(n/T), the rest at ½."""
    check_whole("The horizon", horizon, 1, MAX_HORIZON)
    check_whole("The number of arms", arms, 2, MAX_ARMS)
    if horizon < 4 * arms:
        raise BanditError(f"The hard instance needs a horizon of at least {4 * arms}.")
    return Instance([0.5] * (arms - 1) + [0.5 + sqrt(arms / horizon)], horizon=horizon)


def adversary(coins: int = 3) -> Instance:
    """Return an adversary that guesses each choice. The guessed coin pays 0, and the others 1."""
    check_whole("The number of an adversary's coins", coins, 2, MAX_ADVERSARY_ARMS)
    story = (
        "Before each toss it guesses your coin from your habits. That coin lands tails, and every "
        "other heads. It never sees your choice in advance."
    )
    words = Words("The adversary", story)
    return Instance([1 - 1 / coins] * coins, adversary=True, words=words, horizon=60)


def testbed(
    offset: float = 0, walk: float = 0, spread: float = 1, sd: float = 1, arms: int = 10
) -> Instance:
    """Return Sutton and Barto's testbed, whose means each run draws from Normal(offset, spread²).

    Their Exercise 2.5 is `testbed(walk=0.01, spread=0)`.
    """
    check_whole("The number of arms", arms, 2, MAX_ARMS)
    story = "Each arm pays a number from a bell curve of its own. Find the one that lies highest."
    if walk:
        story += " The curves drift as you play."
    title = "The ten-armed testbed" if arms == 10 else "The testbed"
    return Instance(
        shapes=[Normal(offset, sd)] * arms,
        spread=spread,
        walk=walk,
        words=Words(title, story, "arm", "pull", "pulls", "pulled"),
        horizon=10_000 if walk else 1000,
    )


testbed.__test__ = False  # type: ignore[attr-defined]  # or pytest would collect it where imported
