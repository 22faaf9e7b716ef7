"""Which copy of the program is playing which game, on any machine that shares the folder."""

from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

MOST_HELD = 32  # each takes an open file, and no page keeps so many games open


class Claims:
    """The games that this process has claimed. Each is a file lock, which ends with the process."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: dict[int, BaseFileLock] = {}  # by game, the oldest first

    def take(self, game: int) -> bool:
        """Claim a game, or return False if another copy has it."""
        lock = self._held.pop(game, None)
        if lock is None:
            lock = FileLock(self._folder / str(game), blocking=False, thread_local=False)
            try:
                lock.acquire()
            except Timeout:
                return False
            except OSError:  # a folder that can't be written to, where no copy can save games
                return True
        self._held[game] = lock
        if len(self._held) > MOST_HELD:
            self._release(next(iter(self._held)))
        return True

    def close(self) -> None:
        for game in list(self._held):
            self._release(game)

    def _release(self, game: int) -> None:
        lock = self._held.pop(game)
        with suppress(OSError):  # Windows refuses, and there the library removes the file itself
            Path(lock.lock_file).unlink()
        with suppress(OSError):
            lock.release()
