"""A student's own games and settings, kept on the server within bounds."""

from contextlib import suppress
from pathlib import Path
from shutil import copyfile

from bandit_engine.game import Deal
from bandit_tui.sitting import TOSSES
from bandit_tui.store.history import History, Saved

KEPT_GAMES = 200


class StudentHistory(History):
    def __init__(self, path: Path) -> None:
        self._failed = False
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
        return "The server can't save your practice." if self._failed else None

    @problem.setter
    def problem(self, message: str | None) -> None:
        self._failed = message is not None

    def add(self, mode: str, source: str, instance: str, deal: Deal) -> int | None:
        game = super().add(mode, source, instance, deal)
        if game is not None and game > KEPT_GAMES:
            self._run("DELETE FROM games WHERE id <= ?", game - KEPT_GAMES)
        return game

    def games(self, limit: int = -1) -> list[Saved]:
        """The History page grades on the spot any game that counts and has no grade.

        For a size that isn't solved yet that would hold up the class, so such a game doesn't count
        until it has been opened, which grades it in the background.
        """
        return [
            game._replace(marks="not graded")
            if game.counts and game.loss is None and (game.arms, game.horizon) != (3, TOSSES)
            else game
            for game in super().games(limit)
        ]
