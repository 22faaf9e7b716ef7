"""One person's games and settings. When the file fails, `problem` says why and play goes on."""

import json
import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bandit_engine.errors import BanditError
from bandit_engine.game import Deal
from bandit_tui.store import data_folder
from bandit_tui.store.database import connect, trouble
from bandit_tui.store.instances import instance_from_json

VERSION = 1
RECENT = 50  # games among which an interrupted one is looked for
SCHEMA = [
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        mode TEXT NOT NULL,      -- game, practice, versus or class
        source TEXT NOT NULL,    -- the instance's name or file, if it has one
        instance TEXT NOT NULL,  -- JSON
        arms INTEGER NOT NULL,
        horizon INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        choices TEXT NOT NULL,   -- a digit a toss, from 1
        outcomes TEXT NOT NULL,  -- JSON
        score REAL NOT NULL,
        marks TEXT NOT NULL,     -- why it is left out of the statistics
        loss REAL,               -- expected heads lost, once graded
        owner INTEGER            -- the process that is playing it
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
]


class Saved(NamedTuple):
    """A row of `games`. It is a tuple so that ten thousand load at once."""

    id: int
    started: str
    mode: str
    source: str
    instance: str
    arms: int
    horizon: int
    seed: int
    choices: str
    outcomes: str
    score: float
    marks: str
    loss: float | None
    owner: int | None

    @property
    def finished(self) -> bool:
        return len(self.choices) == self.horizon

    @property
    def counts(self) -> bool:
        return self.finished and not self.marks

    @property
    def deal(self) -> Deal:
        try:
            return Deal(instance_from_json(self.instance), self.horizon, self.seed)
        except (ValueError, TypeError):
            raise BanditError(f"Game {self.id} is damaged, and can't be opened.") from None

    @property
    def tossed(self) -> list[int]:
        return [int(digit) - 1 for digit in self.choices]

    @property
    def results(self) -> list[float]:
        return list(json.loads(self.outcomes))


class History:
    def __init__(self, path: Path | None) -> None:
        """With no path, nothing outlasts the process."""
        self.path = path
        self.problem: str | None = None
        try:
            self._connection = connect(path, SCHEMA, VERSION)
        except BanditError as error:
            self.problem = str(error)
            self._connection = connect(None, SCHEMA, VERSION)
        self._on_disk = self.problem is None

    @classmethod
    def of_user(cls) -> "History":
        return cls(data_folder() / "history.sqlite3")

    def close(self) -> None:
        """Gives up its games, lest some later process with the same id seem to be playing them."""
        self._run("UPDATE games SET owner = NULL WHERE owner = ?", os.getpid())
        self._connection.close()

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            self.problem = trouble(self.path, error)
            return []

    def add(self, mode: str, source: str, instance: str, deal: Deal) -> int | None:
        """Begin a game's row, for this process to `update`."""
        rows = self._run(
            "INSERT INTO games (mode, source, instance, arms, horizon, seed, choices, outcomes,"
            " score, marks, owner) VALUES (?, ?, ?, ?, ?, ?, '', '[]', 0, '', ?) RETURNING id",
            *(mode, source, instance, deal.instance.arms, deal.horizon, deal.seed, os.getpid()),
        )
        return int(rows[0][0]) if rows else None

    def update(
        self, game: int, choices: Sequence[int], outcomes: Sequence[float], score: float, marks: str
    ) -> None:
        if self._on_disk:
            self.problem = None  # the whole game is written, so this makes up for any failure
        self._run(
            "UPDATE games SET choices = ?, outcomes = ?, score = ?, marks = ? WHERE id = ?",
            "".join(str(choice + 1) for choice in choices),
            json.dumps(
                [int(each) if each in (0, 1) else each for each in outcomes], separators=(",", ":")
            ),
            *(score, marks, game),
        )

    def grade(self, game: int, loss: float) -> None:
        self._run("UPDATE games SET loss = ? WHERE id = ?", loss, game)

    def games(self, limit: int = -1) -> list[Saved]:
        """The newest first."""
        query = "SELECT * FROM games WHERE choices != '' OR marks != '' ORDER BY id DESC LIMIT ?"
        return list(map(Saved._make, self._run(query, limit)))

    def game(self, number: int) -> Saved | None:
        return next(map(Saved._make, self._run("SELECT * FROM games WHERE id = ?", number)), None)

    def interrupted(self, mode: str | None = None) -> Saved | None:
        """The latest game (of this mode), if it is unfinished and no other copy is playing it."""
        latest = next((game for game in self.games(RECENT) if mode in (None, game.mode)), None)
        return latest if latest and not latest.finished and not _busy(latest.owner) else None

    def claim(self, game: Saved) -> Saved | None:
        """Take over an unfinished game, as it now stands. None if another copy is playing it."""
        if _busy(game.owner):
            return None
        rows = self._run(
            "UPDATE games SET owner = ? WHERE id = ? AND owner IS ? RETURNING *",
            *(os.getpid(), game.id, game.owner),
        )
        return Saved._make(rows[0]) if rows else None

    def recall(self, name: str, default: str = "") -> str:
        rows = self._run("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else default

    def remember(self, name: str, value: str) -> None:
        self._run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)


def _busy(owner: int | None) -> bool:
    if owner is None or owner == os.getpid():
        return False
    try:
        os.kill(owner, 0)  # signal 0 only asks whether the process exists
    except OSError:
        return False
    return True
