"""A student's own games and settings, kept on the server."""

from contextlib import suppress
from pathlib import Path
from shutil import copyfile

from bandit_tui.store.history import History


class StudentHistory(History):
    def __init__(self, path: Path) -> None:
        if not path.exists():  # a copy waits less for the disk than a new database does
            blank = path.with_stem("blank")
            if not blank.exists():
                History(blank).close()
            with suppress(OSError):
                copyfile(blank, path)
        super().__init__(path)

    @property
    def problem(self) -> str | None:
        """The usual message names a file on the server."""
        return "The server can't save your practice." if super().problem else None
