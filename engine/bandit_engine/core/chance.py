"""Random numbers that are functions of a key and a position, so that seeds last.

The mixer is SplitMix64's, cut to 63 bits: there Python's unbounded integers and compiled code's
wrapping ones agree, and one function serves both. Tests pin its output.
"""

MAX_SEED = MASK = 2**63 - 1
MAX_KEY = 2**61 - 1
GOLDEN = 0x9E3779B97F4A7C15 & MASK
FIRST = 0xBF58476D1CE4E5B9 & MASK
SECOND = 0x94D049BB133111EB & MASK

# The labels of a run's separate streams. Changing one changes what every seed means.
MEANS, TAPE, CHOICES, ORDER, WALK, CONTEXTS, GUESSES = 1, 2, 3, 4, 5, 6, 7


class Stream:
    """A place in a sequence of random numbers. Each draw moves it on."""

    def __init__(self, position: int = 0) -> None:
        self.position = position


def mix(bits: int) -> int:
    bits = bits * GOLDEN & MASK
    bits = (bits ^ bits >> 30) * FIRST & MASK
    bits = (bits ^ bits >> 27) * SECOND & MASK
    return bits ^ bits >> 31


def child(key: int, label: int) -> int:
    """Return the key of an independent stream.

    Keys have 61 bits, so adding a position can't overflow.
    """
    return mix((mix(key) >> 2) + label) >> 2


def stream_key(seed: int, run: int, label: int) -> int:
    return child(child(seed, run), label)


def uniform_at(position: int) -> float:
    """Return the uniform random number at a position. It is strictly between 0 and 1."""
    return ((mix(position) >> 11) + 0.5) * 2.0**-52


def uniform(stream: Stream) -> float:
    stream.position += 1
    return uniform_at(stream.position)


def as_success(stream: Stream, reward: float) -> float:
    """Turn a reward r from 0 to 1 into a 1 with probability r, and otherwise a 0."""
    if reward * (1.0 - reward) == 0.0:
        return reward
    return 1.0 if uniform(stream) < reward else 0.0
