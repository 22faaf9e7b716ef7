"""Playing a series in Python or in a kernel, whichever is quicker. Both make the same pulls."""

from collections.abc import Callable, Iterable
from concurrent.futures import wait
from enum import IntEnum
from functools import partial
from math import ceil
from time import perf_counter

from bandit_engine.core.lanes import Lanes
from bandit_engine.core.series import MeasuredRuns, Series
from bandit_engine.running.compiling import kernels
from bandit_engine.running.compiling.kernels import Coming, Kernel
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


def likely_seconds(pulls: int, arms: int) -> float:
    """Return about how long plain Python takes."""
    return pulls * (3 + arms / 2) * 1e-6


def pace_for(pulls: int, arms: int, rules: int = 1) -> Pace:
    """Choose a pace, which waits for a compiler only where Python would take longer."""
    if pulls * LEAST_PULL_SECONDS > STARTING + COMPILING * ceil(rules / cores()):
        return Pace.WAIT
    likely = likely_seconds(pulls, arms)
    return Pace.RACE if likely > STARTING else Pace.STORED if likely > LOADING else Pace.PLAIN


def kernel_for(work: object, pace: Pace, compilers: int = 1) -> Coming | None:
    """Return the kernel to come, if any, for a layout or an object that has a `play` method."""
    if pace == Pace.PLAIN:
        return None
    layout = work if isinstance(work, Layout) else Layout.of(work)
    return kernels.stored(layout) if pace == Pace.STORED else kernels.ordered(layout, compilers)


def overdue(layouts: Iterable[Layout], seconds: float) -> bool:
    """Return whether Python has played so long without these kernels that they are worth compiling.

    `seconds` is how long it would play without each this time, which is noted for the next.
    """
    missing = [layout for layout in layouts if not ready(kernels.stored(layout))]
    return min((kernels.missed(layout, seconds) for layout in missing), default=0) > STARTING


def finish(
    series: Series, pace: Pace, halt: Halt, until: Callable[[], bool] = lambda: False
) -> bool:
    """Play a series to its end, unless `until` comes true in Python; return whether it ended."""
    if pace == Pace.PLAIN:
        return _in_slices(series.play, halt, until)
    layout = Layout.of(series)
    coming = _awaited(layout, pace, halt)
    if _in_slices(series.play, halt, lambda: bool(ready(coming)) or until()):
        return True
    return _in_kernel(series, layout, ready(coming), halt)


def finish_abreast(
    lanes: Lanes, in_turn: Callable[[], Series], pace: Pace, halt: Halt
) -> MeasuredRuns:
    """Play runs side by side in a kernel or, without one, in the series that `in_turn` makes.

    It returns whichever ended. A kernel that arrives meanwhile starts afresh, and soon catches up.
    """
    layout = Layout.of(lanes)
    coming = _awaited(layout, pace, halt)
    if not ready(coming):
        series = in_turn()
        if finish(series, min(pace, Pace.STORED), halt, until=lambda: bool(ready(coming))):
            return series
    _in_kernel(lanes, layout, ready(coming), halt)
    if not lanes.faulty:
        return lanes
    series = in_turn()  # which meets the first fault in the runs' order, and reports it
    finish(series, min(pace, Pace.RACE), halt)
    return series


def _awaited(layout: Layout, pace: Pace, halt: Halt) -> Coming | None:
    """Return the kernel to come, if any, after waiting for it if that is the pace."""
    coming = kernel_for(layout, pace)
    while coming and pace == Pace.WAIT and not wait([coming], GLANCE_SECONDS).done:
        halt.check()
    return coming


def _in_kernel(work: MeasuredRuns, layout: Layout, kernel: Kernel | None, halt: Halt) -> bool:
    """Play the rest of the runs if there is a kernel, and return whether there is."""
    if not kernel:
        return False
    with layout.packed(work) as address:
        return _in_slices(partial(kernel, address), halt)


def ready(coming: Coming | None) -> Kernel | None:
    return coming.result() if coming and coming.done() else None


def _in_slices(
    play: Callable[[int], int], halt: Halt, until: Callable[[], bool] = lambda: False
) -> bool:
    """Play in short slices, to hear a halt at once. Return whether the end was reached."""
    pulls = 64
    while not until():
        halt.check()
        began = perf_counter()
        if not play(pulls):
            return True
        seconds = max(perf_counter() - began, 1e-9)
        pulls = int(pulls * min(GLANCE_SECONDS / seconds, 32)) + 1
    return False
