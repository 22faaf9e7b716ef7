"""The referee's end of the line to a submission. It believes nothing but a valid arm."""

import json
import os
import signal
import socket
import struct
import subprocess
from array import array
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from threading import Timer

from bandit_engine.algorithms.own.interfaces import Briefing
from bandit_engine.assignments.assignment import Terms, scrambled
from bandit_engine.assignments.outcomes import Failure
from bandit_engine.assignments.sandbox.endings import Ending, failure_of
from bandit_engine.assignments.sandbox.launching import Launch
from bandit_engine.assignments.sandbox.messages import (
    CHOICE,
    NEWS,
    NO_ARM,
    PRINTED_BYTES,
    READY,
    REPORT,
)

START_SECONDS = 120
SPARE_SECONDS = 10  # on the clock, for a busy machine


class NotStarted(Exception):
    """No student's code has run, so the fault is the machine's."""


class RemoteAgent:
    """An `Agent` in another process. Each run is `begin`, its pulls, then `finish`."""

    def __init__(self, launch: Launch, scratch: Path, terms: Terms, files: Collection[str]) -> None:
        self.terms, self.files = terms, files
        self.printed = b""
        self._pull = self._arms = 0
        self._rewarded = self._overdue = False
        self._unsent: list[tuple[int, float]] = []  # arms and their rewards
        self._control, far_end = socket.socketpair()
        with far_end:
            self._process = subprocess.Popen(
                launch.command,
                env=launch.environment,
                cwd=scratch,
                stdin=far_end.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        assert self._process.stdout
        self._watch(START_SECONDS)
        if self._control.recv(1) != READY:
            said = self._process.stdout.read().decode(errors="replace").strip()
            self.close()
            raise NotStarted(said.rpartition("\n")[2] or "it didn't start")
        self._watchdog.cancel()

    def close(self) -> None:
        """Left to end by itself, the sandbox has wholly gone by the time that this returns."""
        self._watchdog.cancel()
        with self._process:
            self._control.close()
            try:
                self._process.communicate(timeout=1)
            except subprocess.TimeoutExpired:
                self._kill()

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _watch(self, seconds: float) -> None:
        """Killing the sandbox closes its pipes, so no read or write here can wait for ever."""

        def give_up() -> None:
            self._overdue = True
            self._kill()

        self._watchdog = Timer(seconds, give_up)
        self._watchdog.daemon = True
        self._watchdog.start()

    def begin(self, briefing: Briefing) -> None:
        terms = self.terms
        # A run also waits for the referee, whose time for each pull isn't the student's fault.
        wall_seconds = 3 * terms.seconds + briefing.horizon * 2e-4 + SPARE_SECONDS
        orders = {
            "name": terms.name,
            "constants": terms.constants,
            "limits": [terms.seconds, wall_seconds, terms.megabytes],
            "briefing": asdict(replace(briefing, key=scrambled(briefing.key))),
        }
        self._pull, self._arms, self._pack = 0, briefing.arms, NEWS[briefing.whole].pack
        (hears, self._news), (self._choices, says) = os.pipe(), os.pipe()
        self._watch(wall_seconds + SPARE_SECONDS)
        with suppress(OSError):  # the first pull will find that it has gone
            socket.send_fds(self._control, [json.dumps(orders).encode()], [hears, says])
        os.close(hears)
        os.close(says)

    def choose(self, context: Sequence[float]) -> int:
        self._pull += 1
        unsent = self._unsent
        arm, reward = unsent.pop() if unsent else (NO_ARM, 0)
        message = self._pack(arm, reward, True)
        if unsent:
            message = self._backlog() + message
        if context:
            message += array("d", context).tobytes()
        try:
            # A write that blocks sends everything, as no signal is handled here.
            os.write(self._news, message)
            arm = CHOICE.unpack(os.read(self._choices, CHOICE.size))[0]
        except (BrokenPipeError, struct.error):
            arm = NO_ARM
        if 0 <= arm < self._arms:
            return arm
        raise self._failure(self._ending(), awaited=True)

    def learn(self, arm: int, reward: float) -> None:
        """The reward goes with the next request, so a pull is one message each way."""
        self._rewarded = True
        self._unsent.append((arm, reward))

    def _backlog(self) -> bytes:
        unsent, self._unsent = self._unsent, []
        return b"".join(self._pack(arm, reward, False) for arm, reward in unsent)

    def indices(self) -> Sequence[float]:
        return []

    def finish(self) -> None:
        ending = self._ending()
        if ending.status or ending.notes or ending.seconds > self.terms.seconds:
            raise self._failure(ending, awaited=False)

    def _ending(self) -> Ending:
        with suppress(BrokenPipeError):
            os.write(self._news, self._backlog())
        os.close(self._news)
        os.close(self._choices)
        report = b""
        with suppress(OSError):
            report = self._control.recv(REPORT.size, socket.MSG_WAITALL)
        self._watchdog.cancel()
        if len(report) != REPORT.size:
            return Ending(1, 0, "", self._overdue)
        status, seconds, notes, printed = REPORT.unpack(report)
        self.printed = (self.printed + printed.rstrip(b"\0"))[:PRINTED_BYTES]
        return Ending(status, seconds, notes.rstrip(b"\0").decode(errors="replace"), self._overdue)

    def _failure(self, ending: Ending, awaited: bool) -> Failure:
        return failure_of(ending, self.terms, self.files, self._pull, awaited, self._rewarded)
