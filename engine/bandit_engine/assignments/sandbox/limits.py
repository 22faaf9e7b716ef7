"""The limits that a run's process puts on itself before it loads a student's code."""

import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from math import ceil

from bandit_engine.assignments.sandbox.messages import (
    MAX_FILE_MEGABYTES,
    NO_PROCESSES,
    OUT_OF_MEMORY,
    OUT_OF_PAPER,
    OUT_OF_TIME,
)
from bandit_engine.assignments.sandbox.system_calls import refuse_calls

MAX_OPEN_FILES = 64
LOOK_SECONDS = 0.02
KERNEL_LIMITS_MEMORY = sys.platform == "linux"
# Python's audit events for starting a program.
STARTS = {"os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile", "subprocess.Popen"}
STARTS |= {"_winapi.CreateProcess"}

if sys.platform != "win32":
    import resource

    def _set_limits(notes: int, seconds: float, wall_seconds: float, megabytes: int) -> None:
        limits = {
            resource.RLIMIT_CPU: ceil(seconds) + 1,  # for a class that stops the timer below
            resource.RLIMIT_FSIZE: MAX_FILE_MEGABYTES * 2**20,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_NPROC: 0,
            resource.RLIMIT_CORE: 0,
        }
        if KERNEL_LIMITS_MEMORY:
            limits[resource.RLIMIT_AS] = megabytes * 2**20
        for kind, limit in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
            resource.setrlimit(kind, (lowest, lowest))
        for alarm in (signal.SIGPROF, signal.SIGALRM):
            faulthandler.register(alarm, notes, all_threads=False, chain=True)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, wall_seconds)


@contextmanager
def confined(
    notes: int, seconds: float, wall_seconds: float, megabytes: int, network: bool
) -> Iterator[None]:
    """Limit this process for good. If a limit or a crash ends it, `notes` gets its traceback."""
    with nullcontext() if KERNEL_LIMITS_MEMORY else _watcher().watching(notes, seconds, megabytes):
        faulthandler.enable(notes, all_threads=False)
        if sys.platform != "win32":
            _set_limits(notes, seconds, wall_seconds, megabytes)
        refuse_calls(network)
        _refuse_starts()
        yield


@contextmanager
def watched(
    notes: int, seconds: float, wall_seconds: float, megabytes: int, network: bool
) -> Iterator[None]:
    """Limit one of the many runs that this process plays, with no help from the kernel."""
    with _watcher().watching(notes, seconds, megabytes):
        faulthandler.enable(notes, all_threads=False)
        faulthandler.dump_traceback_later(wall_seconds, file=notes, exit=True)
        _refuse_starts()
        yield
        faulthandler.cancel_dump_traceback_later()


@cache
def _refuse_starts() -> None:
    """Make starting a process or a thread raise an error. `os.system` would fail in silence."""

    def refuse(*arguments: object) -> None:
        raise PermissionError(NO_PROCESSES)

    sys.addaudithook(lambda event, arguments: refuse() if event in STARTS else None)
    threading.Thread.start = refuse  # type: ignore[method-assign, assignment]


class _Watcher:
    """A thread that ends this process once it is over a limit that macOS or Windows lacks."""

    def __init__(self) -> None:
        import psutil

        self._process, self._leave = psutil.Process(), os._exit
        self._limits: tuple[int, float, int] | None = None
        threading.Thread(target=self._keep_looking, daemon=True).start()

    @contextmanager
    def watching(self, notes: int, seconds: float, megabytes: int) -> Iterator[None]:
        self._limits = notes, time.process_time() + seconds, megabytes
        yield
        self._look()
        self._limits = None

    def _keep_looking(self) -> None:
        while True:
            time.sleep(LOOK_SECONDS)
            self._look()

    def _look(self) -> None:
        if limits := self._limits:
            notes, deadline, megabytes = limits
            over = {
                OUT_OF_MEMORY: self._process.memory_info().rss > megabytes * 2**20,
                OUT_OF_TIME: time.process_time() > deadline,
                OUT_OF_PAPER: os.fstat(1).st_size > MAX_FILE_MEGABYTES * 2**20,
            }
            for status in filter(over.get, over):
                faulthandler.dump_traceback(notes)
                self._leave(status)


_watcher = cache(_Watcher)
