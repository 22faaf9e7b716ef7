"""Work in a fresh Python process, which can be stopped whatever it is doing.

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
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import IO, Any, Self, TypeVar

from bandit_engine.core.errors import BanditError

Answer = TypeVar("Answer")

GLANCE_SECONDS = 0.02  # between looks at a halt
ITEM, END, FAULT, GONE = range(4)
# Has `Popen` start a new group of processes, which can be ended as one and doesn't hear Ctrl+C.
OWN_GROUP: dict[str, Any]
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP = {"process_group": 0}


class Halted(Exception):
    """The work was stopped on request."""


class Halt(threading.Event):
    """A request to stop. Work calls `check` now and then, which raises once it is set."""

    def check(self) -> None:
        if self.is_set():
            raise Halted


class WorkerProcess:
    """A child process, which starts at a low priority when it is first called.

    It ends with its parent or when closed, and so does whatever it has started. Its prints go to
    standard error, unless an app has taken that over.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[tuple[int, Any]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(self, function: Callable[..., Answer], *args: Any, halt: Halt | None = None) -> Answer:
        answers: list[Answer] = list(self.stream(_once, function, *args, halt=halt))
        return answers[0]

    def stream(
        self, function: Callable[..., Iterable[Answer]], *args: Any, halt: Halt | None = None
    ) -> Iterator[Answer]:
        """Yield the items of `function(*args)`. Work that is left unfinished ends the process."""
        process, finished = self.start(), False
        try:
            assert process.stdin
            with suppress(OSError):  # if it has died, the reply says so
                _send(process.stdin, pickle.dumps((function, args)))
            while (reply := self._reply(process, halt))[0] == ITEM:
                yield reply[1]
            finished = reply[0] != GONE
            if reply[0] == GONE:
                raise BanditError(f"A worker process ended early, with status {process.wait()}.")
            if reply[0] == FAULT:
                raise BanditError(reply[1])
        finally:
            if not finished:
                self.close()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            atexit.unregister(self.close)
            _end_group(process.pid)
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin
                process.stdin.close()

    def start(self) -> "subprocess.Popen[bytes]":
        """Return the process, after starting it if it isn't running."""
        if self._process:
            return self._process
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.stderr and sys.stderr is sys.__stderr__ else subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            **OWN_GROUP,
        )
        atexit.register(self.close)  # the caller may be a thread that the exit doesn't wait for
        self._replies = SimpleQueue()
        _listen(process.stdout, self._replies, then=partial(self._replies.put, (GONE, None)))
        return process

    def _reply(self, process: "subprocess.Popen[bytes]", halt: Halt | None) -> tuple[int, Any]:
        while True:
            if halt:
                halt.check()
            with suppress(Empty):
                return self._replies.get(timeout=GLANCE_SECONDS)
            if process.poll() is not None:
                _end_group(process.pid)  # a child of its own may be holding the pipe open


def isolated(function: Callable[..., Answer], *args: Any, halt: Halt | None = None) -> Answer:
    """Call `function(*args)` in a process that does nothing else."""
    with WorkerProcess() as process:
        return process.call(function, *args, halt=halt)


def serve() -> None:
    """Serve a parent's calls. Listen even while working, so as to leave when the parent does."""
    if sys.platform != "win32":
        os.nice(5)  # so that the app still answers keys at once
    requests: SimpleQueue[bytes] = SimpleQueue()
    _listen(os.fdopen(os.dup(0), "rb"), requests, then=_leave)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    while True:
        request = requests.get()
        try:
            function, args = pickle.loads(request)
            for item in function(*args):
                sys.stdout.flush()
                _send(replies, (ITEM, item))
            ending: tuple[int, str] = END, ""
        except BanditError as error:
            ending = FAULT, str(error)
        except Exception as error:
            ending = FAULT, f"A worker process failed. {type(error).__name__}: {error}"
        sys.stdout.flush()
        _send(replies, ending)


def _leave() -> None:
    _end_group(os.getpid())
    os._exit(1)


def _once(function: Callable[..., Answer], *args: Any) -> Iterator[Answer]:
    yield function(*args)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _listen(pipe: Any, heard: SimpleQueue[Any], then: Callable[[], object]) -> None:
    """Start a thread that queues the pipe's messages, and calls `then` when the pipe ends."""

    def listen() -> None:
        try:
            with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    heard.put(pickle.load(pipe))
        finally:
            then()

    threading.Thread(target=listen, daemon=True).start()


def _end_group(leader: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
