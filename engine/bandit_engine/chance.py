"""Random numbers that are functions of a key and a position, so that seeds last.

The mixer is SplitMix64's, cut to 63 bits: there Python's unbounded integers and Numba's wrapping
ones agree, and one function serves both. Golden tests pin its output.
"""

from bandit_engine.state import Turn, compilable

MAX_SEED = MASK = 2**63 - 1
GOLDEN = 0x9E3779B97F4A7C15 & MASK
FIRST = 0xBF58476D1CE4E5B9 & MASK
SECOND = 0x94D049BB133111EB & MASK


def times(a: int, b: int) -> int:
    """Numba takes it that `a * b` never overflows, so the lab gives this a wrapping form."""
    return a * b


@compilable
def mix(bits: int) -> int:
    bits = times(bits, GOLDEN) & MASK
    bits = times(bits ^ bits >> 30, FIRST) & MASK
    bits = times(bits ^ bits >> 27, SECOND) & MASK
    return bits ^ bits >> 31


@compilable
def child(key: int, label: int) -> int:
    """The key of an independent stream. Keys have 61 bits, so adding a position can't overflow."""
    return mix((mix(key) >> 2) + label) >> 2


@compilable
def uniform_at(position: int) -> float:
    """Uniform, and strictly between 0 and 1."""
    return ((mix(position) >> 11) + 0.5) * 2.0**-52


@compilable
def uniform(turn: Turn) -> float:
    turn.stream += 1
    return uniform_at(turn.stream)


@compilable
def as_success(turn: Turn, reward: float) -> float:
    """Count a reward r as a success with probability r."""
    if reward * (1.0 - reward) == 0.0:
        return reward
    return 1.0 if uniform(turn) < reward else 0.0
