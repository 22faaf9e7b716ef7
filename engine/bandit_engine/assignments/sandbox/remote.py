"""The referee's end of the line to a submission. It believes nothing but a valid arm."""

import os
import shutil
import struct
from array import array
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import mkdtemp

from bandit_engine.algorithms.own.interfaces import Briefing
from bandit_engine.assignments.assignment import Terms, scrambled
from bandit_engine.assignments.outcomes import Failure
from bandit_engine.assignments.sandbox.endings import Ending, failure_of
from bandit_engine.assignments.sandbox.launching import Launch
from bandit_engine.assignments.sandbox.messages import (
    CHOICE,
    NEWS,
    NO_ARM,
    NOTES_BYTES,
    PRINTED_BYTES,
)
from bandit_engine.assignments.sandbox.runners import ForkingRunner, InPlaceRunner

SPARE_SECONDS = 10  # on the clock, for a busy machine


class RemoteAgent:
    """An `Agent` in another process. Each run is `begin`, its pulls, then `finish`."""

    def __init__(self, launch: Launch, terms: Terms, files: Mapping[str, bytes]) -> None:
        self.launch, self.terms, self.files = launch, terms, files
        self.printed = b""
        self.rewarded = False  # once it is, the class may know something of the secret means
        self._pull = self._arms = 0
        self._unsent: list[tuple[int, float]] = []  # arms and their rewards
        self._runner = ForkingRunner(launch) if launch.forks else InPlaceRunner(launch)

    def close(self) -> None:
        self._runner.close()

    def begin(self, briefing: Briefing) -> None:
        terms, self.briefing = self.terms, briefing
        # A run also waits for the referee, whose time for each pull isn't the student's fault.
        wall_seconds = 3 * terms.seconds + briefing.horizon * 2e-4 + SPARE_SECONDS
        limits = {"seconds": terms.seconds, "wall_seconds": wall_seconds}
        limits |= {"megabytes": terms.megabytes, "network": not self.launch.sandboxed}
        orders = {
            "name": terms.name,
            "constants": terms.constants,
            "limits": limits,
            "briefing": asdict(replace(briefing, key=scrambled(briefing.key))),
        }
        self._pull, self._arms, self._pack = 0, briefing.arms, NEWS[briefing.whole].pack
        self._folder = Path(mkdtemp(dir=self.launch.scratch.parent))
        self._notes, self._prints = self._folder / "notes", self._folder / "printed"
        self._runner.start(orders, self._notes, self._prints, wall_seconds + SPARE_SECONDS)
        self._news, self._choices = self._runner.news, self._runner.choices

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
        except (OSError, struct.error):
            arm = NO_ARM
        if 0 <= arm < self._arms:
            return arm
        raise self._failure(self._ending(), awaited=True)

    def learn(self, arm: int, reward: float) -> None:
        """Keep the reward for the next request, so that a pull is one message each way."""
        self.rewarded = True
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
        with suppress(OSError):
            os.write(self._news, self._backlog())
        status, seconds = self._runner.end()
        notes = _start_of(self._notes, NOTES_BYTES).decode(errors="replace")
        self.printed += _start_of(self._prints, PRINTED_BYTES - len(self.printed))
        if not self.launch.sandboxed:
            self._renew_scratch()
        shutil.rmtree(self._folder, ignore_errors=True)
        return Ending(status, seconds, notes, self._runner.overdue)

    def _renew_scratch(self) -> None:
        with suppress(OSError):  # the class may have removed it
            self.launch.scratch.chmod(0o700)
            self.launch.scratch.rename(self._folder / "scratch")
        self.launch.scratch.mkdir(exist_ok=True)

    def _failure(self, ending: Ending, awaited: bool) -> Failure:
        return failure_of(ending, self.terms, self.files, self._pull, awaited, self.rewarded)


def _start_of(path: Path, size: int) -> bytes:
    with suppress(OSError), path.open("rb") as file:  # a class can make its own files unreadable
        return file.read(size)
    return b""
