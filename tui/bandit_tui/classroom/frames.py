"""Sharing one processor among a whole class. Keys come first, and all else takes turns."""

import asyncio
import gc
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic, process_time
from typing import TypeVar

Result = TypeVar("Result")

BUSY_SHARE = 0.9  # turns wait while the process is busier than this
LONGEST_WAIT = 0.1  # between one turn and the next, so that they never stop altogether
CROWDED_KEYS = 30  # within the time below, from everyone together
CROWDED_SECONDS = 0.25
QUEUED_KEYS, QUEUED_GAP = 4, 0.002  # so many in a row, each this soon after the last was answered
RUSH_JOBS = 10  # while so many are waiting, frames give way to them
FRAMES_A_COLLECTION = 50


class Turns:
    """A queue whose jobs run one at a time, with a rest after each in which keys are heard."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self.waiting = 0

    @property
    def taken(self) -> bool:
        return self._turn.locked()

    async def take(self, work: Callable[[], Awaitable[Result]]) -> Result:
        """Do work in its turn, which lasts until the caller next awaits something."""
        self.waiting += 1
        try:
            await self._turn.acquire()
        finally:
            self.waiting -= 1
        began, used_before = monotonic(), process_time()
        try:
            return await work()
        finally:
            asyncio.get_running_loop().call_soon(self._rest, began, used_before)

    def _rest(self, began: float, used_before: float) -> None:
        fair = min((process_time() - used_before) / BUSY_SHARE, LONGEST_WAIT)
        owed = fair - (monotonic() - began)
        if owed > 0.0005:
            asyncio.get_running_loop().call_later(owed, self._rest, began, used_before)
        else:
            self._turn.release()


class FrameBudget:
    """The turns that a class's apps take for frames and jobs, so that keys come first.

    An animation follows the clock, so one that waited skips ahead and nothing piles up.
    """

    def __init__(self) -> None:
        self._frames, self._jobs = Turns(), Turns()
        self._spare = asyncio.Lock()
        self._keys: deque[float] = deque(maxlen=CROWDED_KEYS)
        self._queued, self._answered, self._crowded_until = 0, -inf, -inf
        self._drawn = 0

    async def turn(self) -> None:
        """Wait until the caller may draw a frame."""
        await self._frames.take(self._give_way)

    async def _give_way(self) -> None:
        if self.rushed:
            await asyncio.sleep(LONGEST_WAIT)

    async def job(self, work: Callable[[], Awaitable[Result]]) -> Result:
        return await self._jobs.take(work)

    async def spare_job(self, work: Callable[[], Awaitable[Result]]) -> Result:
        """Do work when no other job, no frame and no crowd of keys is waiting."""
        async with self._spare:
            while self.crowded or self._jobs.taken or self._frames.taken:
                await asyncio.sleep(LONGEST_WAIT)
            return await work()

    def count_frame(self) -> None:
        """Collect the newest objects every few frames, while that takes only a moment.

        Python waits until more have been made than freed. A frame frees as many as it makes, so
        it would wait for thousands of frames, and then stop every key for a tenth of a second.
        """
        self._drawn += 1
        if self._drawn % FRAMES_A_COLLECTION == 0:
            gc.collect(0)

    @contextmanager
    def answering_key(self) -> Iterator[None]:
        """Count a key. Keys are a crowd if they come fast, or if each had to wait for the last."""
        self._keys.append(now := monotonic())
        self._queued = self._queued + 1 if now - self._answered < QUEUED_GAP else 0
        many = len(self._keys) == CROWDED_KEYS and now - self._keys[0] < CROWDED_SECONDS
        if many or self._queued >= QUEUED_KEYS:
            self._crowded_until = now + CROWDED_SECONDS
        yield
        self._answered = monotonic()

    @property
    def crowded(self) -> bool:
        """Whether keys are coming so fast that each must be answered as cheaply as it can."""
        return monotonic() < self._crowded_until

    @property
    def rushed(self) -> bool:
        """Whether so many are waiting for a result that frames must be as cheap as they can."""
        return self._jobs.waiting >= RUSH_JOBS
