"""What an algorithm knows: counts and outcomes, never the means or the seed.

These classes are the plain form of records. The lab lays the same fields out in NumPy records,
which Numba reads with the same `arm.pulls` syntax, so that one function serves both.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILABLE: list[Callable[..., Any]] = []


def compilable(function: Function) -> Function:
    """Mark a function as written in the subset that Numba compiles. It is left unchanged."""
    COMPILABLE.append(function)
    return function


@dataclass(slots=True)
class Arm:
    pulls: float = 0.0
    successes: float = 0.0
    mean: float = 0.0
    value: float = 1.0  # what a success is known to pay
    weight: float = 1.0  # for a rule's own use
    index: float = 0.0  # the number on which the current choice is made
    # What the searches remember, good until the arm is stale.
    ceiling: float = 0.0
    hazard: float = 0.0
    slope: float = 0.0
    stale: bool = True
    open: bool = True
    # Arm i also carries what they remember of block i of the arms, good until that is stale.
    block_stale: bool = True
    peak: float = 0.0
    under: float = 0.0
    holder: int = 0
    ties: int = 0
    block_hazard: float = 0.0


@dataclass(slots=True)
class Turn:
    t: int = 0  # the pull being chosen, from 1
    horizon: int = 0
    stream: int = 0  # the position in the algorithm's own random numbers
    last: int = -1  # for a rule's own use: an arm to remember
    count: int = 0  # for a rule's own use
    exploring: bool = False
    shown: bool = False  # someone is watching, so every arm needs its index
    # What the searches remember.
    leader: int = 0
    rival: float = inf
    level: float = 0.0
    bar: float = 0.0
    due: int = 0
    reach: float = 0.0
    doubts: int = 0


Arms = Sequence[Arm]


@compilable
def block_bits(arms: Arms) -> int:
    """The searches take arms in blocks of 2 to this power, and skip most blocks whole."""
    return 2 if len(arms) <= 40 else 4 if len(arms) <= 1000 else 6


@compilable
def block_count(arms: Arms) -> int:
    return ((len(arms) - 1) >> block_bits(arms)) + 1


@compilable
def members(arms: Arms, block: int) -> range:
    return range(block << block_bits(arms), min((block + 1) << block_bits(arms), len(arms)))


@compilable
def all_stale(arms: Arms) -> None:
    for arm in arms:
        arm.stale = arm.block_stale = True


@compilable
def forget(arms: Arms, turn: Turn) -> None:
    """Return to the start of a run."""
    for arm in arms:
        arm.pulls = arm.successes = arm.mean = 0.0
        arm.weight = 1.0
    turn.t = turn.count = turn.leader = turn.due = 0
    turn.last = -1
    turn.level = turn.reach = 0.0


@compilable
def tally(arms: Arms, turn: Turn, which: int, pulls: float, successes: float) -> None:
    """Add to an arm's counts, and tell the searches that it has changed."""
    arm = arms[which]
    arm.pulls += pulls
    arm.successes += successes
    arm.mean = arm.successes / arm.pulls if arm.pulls else 0.0
    arm.stale = arms[which >> block_bits(arms)].block_stale = True
    if which != turn.leader:
        turn.rival = inf


@compilable
def count(arms: Arms, turn: Turn, which: int, reward: float, index: float, constants: Any) -> None:
    """How most rules learn. `index` is what the arm's index was when it was pulled."""
    tally(arms, turn, which, 1.0, reward)
