"""The limits that a run's process puts on itself, for good, before it loads a student's code."""

import faulthandler
import resource
import signal
import sys
from math import ceil

from bandit_engine.assignments.sandbox.messages import MAX_FILE_MEGABYTES
from bandit_engine.assignments.sandbox.system_calls import refuse_calls

MAX_OPEN_FILES = 64


def confine(notes: int, seconds: float, wall_seconds: float, megabytes: int) -> None:
    """If a clock or a crash ends the process, the line that it was on is written to `notes`."""
    limits = {
        resource.RLIMIT_CPU: ceil(seconds) + 1,  # for a class that stops the timer below
        resource.RLIMIT_FSIZE: MAX_FILE_MEGABYTES * 2**20,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_NPROC: 0,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":  # macOS has no such limit
        limits[resource.RLIMIT_AS] = megabytes * 2**20
    for kind, limit in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (lowest, lowest))
    refuse_calls()
    faulthandler.enable(notes, all_threads=False)
    for alarm in (signal.SIGPROF, signal.SIGALRM):
        faulthandler.register(alarm, notes, all_threads=False, chain=True)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds)
