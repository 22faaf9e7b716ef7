"""Playing a series by the quickest means that is ready. Every means makes the same pulls."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from enum import IntEnum
from functools import partial
from math import ceil
from time import perf_counter

from bandit_engine.core.series import Series
from bandit_engine.running.compiling import kernels
from bandit_engine.running.compiling.kernels import Kernel
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.process import GLANCE_SECONDS, Halt
from bandit_engine.running.workers import cores

# Seconds to load a kernel, to start a compiler and to compile a kernel. Only their ratios matter.
LOADING, STARTING, COMPILING = 0.08, 0.6, 1.5
LEAST_PULL_SECONDS = 4.6e-6  # in plain Python, for the simplest rules that learn


class Pace(IntEnum):
    PLAIN = 0  # Python alone
    STORED = 1  # a kernel, if there is one already
    RACE = 2  # Python, until a kernel has been compiled
    WAIT = 3  # a kernel; Python would only take a core from its compiler


def pace_for(pulls: int, arms: int, rules: int = 1) -> Pace:
    """It waits for a compiler only where Python would take longer."""
    if pulls * LEAST_PULL_SECONDS > STARTING + COMPILING * ceil(rules / cores()):
        return Pace.WAIT
    likely = pulls * (3 + arms / 2) * 1e-6
    return Pace.RACE if likely > STARTING else Pace.STORED if likely > LOADING else Pace.PLAIN


def kernel_for(work: object, pace: Pace, compilers: int = 1) -> Future[Kernel | None] | None:
    """For the `play` method of a series, or of anything else that can be compiled."""
    if pace == Pace.PLAIN:
        return None
    layout = Layout.of(work)
    return kernels.stored(layout) if pace == Pace.STORED else kernels.ordered(layout, compilers)


def finish(series: Series, pace: Pace, halt: Halt) -> None:
    coming = kernel_for(series, pace)
    while coming and pace == Pace.WAIT and not wait([coming], GLANCE_SECONDS).done:
        halt.check()
    finished = _in_slices(series.play, halt, until=lambda: bool(ready(coming)))
    if not finished and (kernel := ready(coming)):
        with Layout.of(series).packed(series) as address:
            _in_slices(partial(kernel, address), halt)


def ready(coming: Future[Kernel | None] | None) -> Kernel | None:
    return coming.result() if coming and coming.done() else None


def _in_slices(
    play: Callable[[int], int], halt: Halt, until: Callable[[], bool] = lambda: False
) -> bool:
    """Whether it played to the end. Slices are short enough for a halt to be heard at once."""
    pulls = 64
    while not until():
        halt.check()
        began = perf_counter()
        if not play(pulls):
            return True
        seconds = max(perf_counter() - began, 1e-9)
        pulls = int(pulls * min(GLANCE_SECONDS / seconds, 32)) + 1
    return False
