"""The hidden side of a run: the coins, and the tape of luck that every player shares."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.chance import child, uniform_at
from bandit_engine.state import Turn, compilable
from bandit_engine.variates import beta

# The labels of a run's separate streams. Changing one changes what every seed means.
MEANS, TAPE, CHOICES = 1, 2, 3
BERNOULLI, TABLE, BETA = 0, 1, 2


@dataclass(slots=True)
class Coin:
    tape: int  # which tape it reads: its position before any shuffle
    kind: int = BERNOULLI
    shape: int = 0  # where its table or its Beta constants start among the run's shapes
    position: int = 0  # on the tape
    mean: float = 0.0
    gap: float = 0.0  # how far its worth is under the best open arm's
    pulls: int = 0


@compilable
def stream_key(seed: int, run: int, label: int) -> int:
    return child(child(seed, run), label)


@compilable
def drawn_mean(seed: int, run: int, arm: int) -> float:
    return uniform_at(stream_key(seed, run, MEANS) + arm)


@compilable
def toss(coin: Coin, shapes: Sequence[float], scratch: Turn) -> float:
    """The coin's next reward. Its k-th toss depends on (seed, run, coin, k) alone."""
    coin.pulls += 1
    position = coin.position + coin.pulls
    if coin.kind == BERNOULLI:
        return 1.0 if uniform_at(position) < coin.mean else 0.0
    if coin.kind == BETA:
        scratch.stream = child(position, 0)
        return beta(scratch, shapes[coin.shape], shapes[coin.shape + 1])
    luck, row = uniform_at(position), coin.shape
    while luck >= shapes[row]:  # rows of cumulative probability and reward
        row += 2
    return shapes[row + 1]
