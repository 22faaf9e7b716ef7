"""Sharing one processor among a whole class's animations."""

import asyncio
from time import monotonic, process_time

BUSY_SHARE = 0.7  # frames wait while the process is busier than this
LONGEST_WAIT = 0.1  # between one frame and the next, so that they never stop altogether


class FrameBudget:
    """Frames take turns, with a rest after each in which keys are heard.

    An animation follows the clock, so one that waited skips ahead and nothing piles up.
    """

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def turn(self) -> None:
        """Returns when the caller may draw a frame."""
        await self._turn.acquire()
        asyncio.get_running_loop().call_soon(self._rest, monotonic(), process_time())

    def _rest(self, began: float, used_before: float) -> None:
        fair = min((process_time() - used_before) / BUSY_SHARE, LONGEST_WAIT)
        owed = fair - (monotonic() - began)
        if owed > 0.0005:
            asyncio.get_running_loop().call_later(owed, self._rest, began, used_before)
        else:
            self._turn.release()
