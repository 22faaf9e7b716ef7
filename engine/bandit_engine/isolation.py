"""Call a function in a fresh Python process, which can be stopped whatever it is doing.

Unlike `multiprocessing`, this doesn't import the caller's main script again, so it works from a
notebook, from a script with no `__main__` guard, and under a full-screen app.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import Any, TypeVar

from bandit_engine.errors import BanditError

Result = TypeVar("Result")

GUEST = "own_algorithm"  # the module that a student's file becomes, in a child


class Halted(Exception):
    """The work was stopped on request."""


class Halt(bytearray):
    """A stop signal that compiled code can read too: a single byte."""

    def __init__(self) -> None:
        super().__init__(1)

    def set(self) -> None:
        self[0] = 1

    def check(self) -> None:
        if self[0]:
            raise Halted


def isolated(function: Callable[..., Result], *args: Any, halt: Halt | None = None) -> Result:
    """`function(*args)`. Its prints go to standard error, unless an app has taken that over."""
    if GUEST in sys.modules:  # or each process would start another, without end
        raise BanditError(
            'A class\'s file starts a run as it loads. Put that under if __name__ == "__main__":'
        )
    with TemporaryFile() as request:  # a pipe would fill before a slow child came to read it
        pickle.dump((function, args), request)
        request.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as child; child.serve({os.getpid()})"],
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=None if sys.stderr is sys.__stderr__ else subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
        )
    with process:
        atexit.register(process.kill)  # the caller may be a thread that the exit doesn't wait for
        try:
            while True:
                try:
                    reply, _ = process.communicate(timeout=0.05)
                    break
                except subprocess.TimeoutExpired:
                    if halt is not None:
                        halt.check()
        finally:
            process.kill()
            atexit.unregister(process.kill)
    if not reply:
        raise BanditError(f"A worker process ended early, with status {process.returncode}.")
    result: Result = pickle.loads(reply)
    if isinstance(result, BanditError):
        raise result
    return result


def serve(parent: int) -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl+C does
    os.nice(5)  # keys come first
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    function, args = pickle.loads(sys.stdin.buffer.read())
    try:
        result = function(*args)
    except BanditError as error:
        result = error
    with replies:
        pickle.dump(result, replies)


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
