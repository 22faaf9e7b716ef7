"""What a seed decides about the means. Environments and the reveal both work it out from here."""

from collections.abc import Sequence

from bandit_engine.core.buffers import Floats, floats_of
from bandit_engine.core.chance import MEANS, Stream, stream_key, uniform_at
from bandit_engine.core.variates import normal, normal_at

SAVE_EVERY = 50  # pulls of a walk


def drawn_mean(seed: int, run: int, arm: int) -> float:
    """Of a coin."""
    return uniform_at(stream_key(seed, run, MEANS) + arm)


def drawn_deviation(stream: Stream, seed: int, run: int, arm: int) -> float:
    """How many spreads a normal arm's mean lies above its usual one."""
    return normal_at(stream, stream_key(seed, run, MEANS) + arm)


def walk_on(means: Floats, sd: float, stream: Stream) -> None:
    for arm in range(len(means)):
        means[arm] += sd * normal(stream)


class Walk:
    """The means of a random walk at any pull, worked out from the last save before it."""

    def __init__(self, means: Sequence[float], sd: float, key: int) -> None:
        self._sd = sd
        self._saves = {0: (tuple(means), key)}

    def at(self, t: int) -> Sequence[float]:
        steps = max(t - 1, 0)
        save = min(steps // SAVE_EVERY, len(self._saves) - 1)
        saved, position = self._saves[save]
        means, stream = floats_of(saved), Stream(position)
        for step in range(save * SAVE_EVERY + 1, steps + 1):
            walk_on(means, self._sd, stream)
            if step % SAVE_EVERY == 0:
                self._saves[step // SAVE_EVERY] = tuple(means), stream.position
        return tuple(means)
