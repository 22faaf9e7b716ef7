"""Output for a terminal that may stop reading."""

import os
import select
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Thread

BACKLOG_BYTES = 100_000
PARTING_SECONDS = 2


class TerminalWriter:
    """`write` never waits. Past a backlog it drops text, and calls `repaint` once that has gone."""

    def __init__(self, file: int, repaint: Callable[[], object]) -> None:
        self._file, self._repaint = file, repaint
        self._backlog: deque[bytes] = deque()
        self._bytes = 0
        self._dropping = self._closing = False
        self._changed = Condition()
        self._thread = Thread(target=self._drain, name="terminal", daemon=True)
        self._thread.start()

    def write(self, data: bytes) -> None:
        with self._changed:
            self._dropping |= self._bytes > BACKLOG_BYTES
            if not self._dropping:
                self._backlog.append(data)
                self._bytes += len(data)
            self._changed.notify()

    def discard(self) -> None:
        """Make way for what restores the terminal."""
        with self._changed:
            self._backlog.clear()
            self._bytes, self._dropping = 0, False

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(PARTING_SECONDS)

    def _drain(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._backlog or self._dropping or self._closing)
                if self._backlog:
                    data = self._backlog.popleft()
                    self._bytes -= len(data)
                elif self._closing:
                    return
                else:
                    self._dropping = False
                    self._repaint()
                    continue
            self._send(data)

    def _send(self, data: bytes) -> None:
        """Not through `sys.stderr`, whose lock a stuck write would hold against the exit."""
        with suppress(OSError):  # the terminal has gone, which the keyboard's side notices
            while data:
                select.select([], [self._file], [])
                data = data[os.write(self._file, data) :]
