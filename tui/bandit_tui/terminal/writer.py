"""Output for a terminal that may stop reading."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Thread

BACKLOG_BYTES = 100_000
PARTING_SECONDS = 2


def write_unbuffered(file: int, data: bytes) -> None:
    """Write all the data. A stuck write to `sys.stdout` would hold its lock, and block the exit."""
    with open(file, "wb", buffering=0, closefd=False) as raw:  # a Windows console then takes UTF-8
        while data:
            if written := raw.write(data):
                data = data[written:]
            else:  # another program has left the terminal non-blocking, and it is full
                time.sleep(0.01)


class TerminalWriter:
    """Writes from a thread. Past a backlog it drops text, and calls `repaint` once that is sent."""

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
        """Drop the backlog, to make way for what restores the terminal."""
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
            with suppress(OSError):  # the terminal has gone, which the keyboard's side notices
                write_unbuffered(self._file, data)
