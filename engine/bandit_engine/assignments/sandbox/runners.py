"""The two ways to start and end runs: with a host that forks for each, or all in one process."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Timer

from bandit_engine.assignments.sandbox.advice import no_sandbox
from bandit_engine.assignments.sandbox.launching import Launch
from bandit_engine.assignments.sandbox.messages import (
    CHOICE,
    CLEAN,
    END,
    LENGTH,
    NEWS,
    READY,
    REPORT,
)
from bandit_engine.core.errors import BanditError

START_SECONDS = 120
NEW_FILE = os.O_WRONLY | os.O_CREAT


class Runner:
    """A way to start runs' processes. It kills one that is overdue, so nobody waits for ever."""

    _process: "subprocess.Popen[bytes]"
    news: int  # the pipe to the run that has been started
    choices: int  # and the one from it

    def __init__(self, launch: Launch) -> None:
        self.launch, self.overdue = launch, False
        self._watchdog = Timer(0, self._kill)

    def _watch(self, seconds: float) -> None:
        def give_up() -> None:
            self.overdue = True
            self._kill()

        self._watchdog.cancel()
        self._watchdog = Timer(seconds, give_up)
        self._watchdog.daemon = True
        self._watchdog.start()

    def _kill(self) -> None:
        self._process.kill()


class InPlaceRunner(Runner):
    """A runner whose one process plays every run, loading the class afresh each time."""

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._process = subprocess.Popen(
            launch.command,
            env=launch.environment,
            cwd=launch.scratch.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin and self._process.stdout
        self.news, self.choices = self._process.stdin.fileno(), self._process.stdout.fileno()

    def start(self, orders: object, notes: Path, printed: Path, seconds: float) -> None:
        self._watch(seconds + START_SECONDS)
        message = json.dumps([orders, str(notes), str(printed)]).encode()
        with suppress(OSError):  # the first pull will find that it has gone
            os.write(self.news, LENGTH.pack(len(message)) + message)

    def end(self) -> tuple[int, float]:
        """End the run. Return its exit status, and no seconds of CPU, as it counts those itself."""
        with suppress(OSError):
            os.write(self.news, NEWS[True].pack(END, 0, False))
        if os.read(self.choices, CHOICE.size) == CHOICE.pack(END):
            self._watchdog.cancel()
            return 0, 0
        return self._process.wait(), 0

    def close(self) -> None:
        self._watchdog.cancel()
        with self._process:
            self._kill()


class ForkingRunner(Runner):
    """A runner that keeps a host, and replaces the sandbox after a run has used its folder.

    Emptying the folder wouldn't do: its mode, its times and its next inode's number all remember.
    """

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._open()

    def _open(self) -> None:
        self._control, far_end = socket.socketpair()
        with far_end:
            self._process = subprocess.Popen(
                self.launch.command,
                env=self.launch.environment,
                cwd=self.launch.scratch,
                stdin=far_end.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        assert self._process.stdout
        self._watch(START_SECONDS)
        if self._control.recv(1) != READY:  # no student's code has run, so the machine is at fault
            said = self._process.stdout.read().decode(errors="replace").strip()
            self.close()
            reason = said.rpartition("\n")[2] or "it didn't start"
            if self.launch.sandboxed:
                raise no_sandbox(reason)
            raise BanditError(f"Python couldn't be started for a submission: {reason}")
        self._watchdog.cancel()
        self._used = False

    def start(self, orders: object, notes: Path, printed: Path, seconds: float) -> None:
        if self._used:
            self.close()
            self._open()
        self._watch(seconds)
        (hears, self.news), (self.choices, says) = os.pipe(), os.pipe()
        files = [hears, says, *(os.open(path, NEW_FILE, 0o600) for path in (notes, printed))]
        if sys.platform != "win32":
            with suppress(OSError):  # the first pull will find that it has gone
                socket.send_fds(self._control, [json.dumps(orders).encode()], files)
        for file in files:
            os.close(file)

    def end(self) -> tuple[int, float]:
        """End the run, and return its exit status and its seconds of CPU."""
        os.close(self.news)
        os.close(self.choices)
        report = b""
        with suppress(OSError):
            report = self._control.recv(REPORT.size + len(CLEAN), socket.MSG_WAITALL)
        self._watchdog.cancel()
        if len(report) <= REPORT.size:
            return 1, 0
        self._used = self.launch.sandboxed and not report.endswith(CLEAN)
        status, user, user_micro, system, system_micro = REPORT.unpack_from(report)
        return os.waitstatus_to_exitcode(status), user + system + (user_micro + system_micro) / 1e6

    def close(self) -> None:
        """End the host. Left to end by itself, the sandbox has wholly gone when this returns."""
        self._watchdog.cancel()
        if self._control.fileno() < 0:
            return
        with self._process:
            self._control.close()
            try:
                self._process.communicate(timeout=1)
            except subprocess.TimeoutExpired:
                self._kill()

    def _kill(self) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
