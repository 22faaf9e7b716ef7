"""Students' own games and settings, kept on the server."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar

from bandit_tui.store.history import History

AnyHistory = TypeVar("AnyHistory", bound=History)

_disk_threads = ThreadPoolExecutor(8, "history")  # they mostly wait, and a class arrives at once


@asynccontextmanager
async def opened(kind: type[AnyHistory], path: Path) -> AsyncIterator[AnyHistory]:
    """Without making the event loop wait for the disk."""
    loop = asyncio.get_running_loop()
    history = await loop.run_in_executor(_disk_threads, kind, path)
    try:
        yield history
    finally:
        await loop.run_in_executor(_disk_threads, history.close)


class ServedHistory(History):
    @property
    def problem(self) -> str | None:
        """For the student: the usual message names a file on the server."""
        return "The server can't save your practice." if self.cause else None

    @property
    def cause(self) -> str | None:
        """For the teacher."""
        return super().problem


class Histories:
    """Those of the students who are here."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._open: dict[int, ServedHistory] = {}

    @property
    def problem(self) -> str | None:
        return next(filter(None, (history.cause for history in self._open.values())), None)

    def retry(self) -> None:
        for history in self._open.values():
            history.database.retry()

    @asynccontextmanager
    async def of(self, student: int) -> AsyncIterator[History]:
        """A student's second window waits here until the first has saved and closed."""
        path = self._folder / f"{student}.sqlite3"
        async with self._turns[student], opened(ServedHistory, path) as history:
            self._open[student] = history
            try:
                yield history
            finally:
                del self._open[student]
