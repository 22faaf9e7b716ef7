"""Where experiments run: one low-priority child process, shared by every learner in this one.

A thread would hold the GIL while Numba loads, and a fresh process for each experiment would spend
longer loading Numba than running. So the child stays, until its parent goes.
"""

import os
import subprocess
import sys
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread

from bandit_engine.errors import BanditError
from bandit_engine.isolation import Halt
from bandit_tui.background import in_thread
from bandit_tui.lessons.kinds.kind import Findings, Kind

REMEMBERED = 512
COMPILING, RUNNING = "compiling", "running"


class Bench:
    def __init__(self) -> None:
        self.compiling = False
        self._found: OrderedDict[Kind, Findings] = OrderedDict()
        self._queue = ThreadPoolExecutor(1)
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._in_hand: Kind | None = None

    def known(self, experiment: Kind) -> Findings | None:
        return self._found.get(experiment)

    async def findings(self, experiment: Kind) -> Findings:
        """Cancelling gives up a place in the queue. What has begun is finished, and remembered."""
        return self.known(experiment) or await in_thread(
            lambda halt: self._wait_for(experiment, halt), self._queue
        )

    def close(self) -> None:
        """End the child. The next experiment starts another."""
        if self._child:
            process, pipe = self._child
            process.kill()
            process.wait()
            pipe.close()
        self._child, self._in_hand, self.compiling = None, None, False

    def _wait_for(self, experiment: Kind, halt: Halt) -> Findings:
        try:
            while experiment not in self._found:
                _, pipe = self._child = self._child or _start()
                if self._in_hand is None:
                    pipe.send(experiment)
                    self._in_hand = experiment
                while not pipe.poll(0.05):
                    halt.check()
                self._take(self._in_hand, pipe.recv(), experiment)
        except (EOFError, OSError):
            self.close()
            raise BanditError("The experiment stopped early. Press enter to try again.") from None
        return self._found[experiment]

    def _take(self, asked: Kind, reply: Findings | BanditError | str, wanted: Kind) -> None:
        self.compiling = reply == COMPILING
        if isinstance(reply, str):
            return
        self._in_hand = None
        if isinstance(reply, Findings):
            self._found[asked] = reply
            if len(self._found) > REMEMBERED:
                self._found.popitem(last=False)
        elif asked == wanted:
            raise reply


def _start() -> tuple[subprocess.Popen[bytes], Connection]:
    ours, theirs = Pipe()
    # It lowers its priority before the imports, which are most of its first second.
    program = f"import os; os.nice(10); from {__name__} import serve; serve({theirs.fileno()})"
    with theirs:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # the parent decides what Ctrl+C does
        ), ours


def serve(descriptor: int) -> None:
    """The child's side. It listens even while it works, so as to leave when the parent does."""
    pipe = Connection(descriptor)
    asked: SimpleQueue[Kind] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                asked.put(pipe.recv())
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        experiment = asked.get()
        try:
            if experiment.compiles:
                from bandit_engine.compiled import load, uncompiled

                if missing := uncompiled(experiment.compiles):
                    pipe.send(COMPILING)
                    load(missing)
                    pipe.send(RUNNING)
            pipe.send(experiment.run())
        except BanditError as error:
            pipe.send(error)


BENCH = Bench()
