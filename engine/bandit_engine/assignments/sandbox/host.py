"""The program inside the sandbox. It runs no student's code itself, but forks for each run.

So a run starts quickly and has limits of its own. A run inherits the host's memory, so the host
must learn nothing from the one before: it reads none of a run's files, and wipes its one report.
Standard input is a socket, on which the referee sends each run's orders, pipes and files.
"""

import ctypes
import gc
import json
import os
import select
import shutil
import socket
import sys
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from bandit_engine.assignments.sandbox.limits import confined
from bandit_engine.assignments.sandbox.messages import CLEAN, READY, REPORT, TOUCHED, USAGE_OFFSET
from bandit_engine.assignments.sandbox.preloading import preload
from bandit_engine.assignments.sandbox.run import leave, play_run
from bandit_engine.assignments.sandbox.system_calls import LIBC, hide_memory

assert sys.platform != "win32"

IN_ALL_EVENTS = 0xFFF
MAX_DESCRIPTORS = 1024


def serve() -> NoReturn:
    entry, scratch = Path(sys.argv[1]), Path(sys.argv[2])
    control = socket.socket(fileno=os.dup(0))
    hide_memory()
    control.sendall(READY)
    preload(entry)
    _empty(scratch)
    events = _watch(scratch)
    report = ctypes.create_string_buffer(REPORT.size)
    gc.freeze()
    while True:
        orders, files, _, _ = socket.recv_fds(control, 65_536, 4)
        if not orders:
            os._exit(0)
        if not (child := os.fork()):
            _close_all_but(files)
            os.chdir(scratch)
            play_run(entry, json.loads(orders), confined, *files)
            leave(0)
        for file in files:
            os.close(file)
        # `os.wait4` would leave the run's times, which it can choose, in freed memory.
        if LIBC.wait4(child, report, 0, ctypes.byref(report, USAGE_OFFSET)) != child:
            os._exit(1)
        control.sendall(report)
        ctypes.memset(report, 0, REPORT.size)
        control.sendall(
            TOUCHED if events is None or select.select([events], [], [], 0)[0] else CLEAN
        )


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _watch(folder: Path) -> int | None:
    """Return a descriptor that is readable once the folder is used, or None if there is none."""
    if sys.platform == "linux":
        events: int = LIBC.inotify_init1(0)
        if LIBC.inotify_add_watch(events, os.fsencode(folder), IN_ALL_EVENTS) >= 0:
            return events
    return None


def _close_all_but(files: list[int]) -> None:
    """Close what the host has open, since an offset or a flag on it would outlive the run."""
    for low, high in pairwise([2, *sorted(files), MAX_DESCRIPTORS]):
        os.closerange(low + 1, high)
