"""Which copy of the program is playing which game, on any machine that shares the folder."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":  # where games can be listed, but not played
    import fcntl


class Claims:
    """A claim is a lock on one byte of an empty file, so it ends with its process."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: int | None = None

    def take(self, game: int) -> bool:
        """False if another process has it. Where locks fail, nobody can be saving games."""
        try:
            if self._file is None:
                self._file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, game)
        except OSError as error:
            return self._file is None or error.errno not in (errno.EACCES, errno.EAGAIN)
        return True

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):
                os.close(self._file)
            self._file = None
