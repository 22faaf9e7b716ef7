"""One person's games and settings. If the file fails, `trouble` says why, and play goes on."""

import json
import secrets
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from bandit_engine.core import BanditError
from bandit_engine.running import Deal
from bandit_tui.store import data_folder
from bandit_tui.store.claims import Claims
from bandit_tui.store.database import Database
from bandit_tui.store.games import BOARD, MIGRATIONS, SCHEMA, GameRecord, as_digits
from bandit_tui.store.instances import instance_from_json, instance_to_json, reading
from bandit_tui.store.tables import Tables

Value = TypeVar("Value")

READ_ALL = "SELECT * FROM games ORDER BY id", "SELECT name, CAST(value AS TEXT) FROM settings"
SAVE_GAME = (
    f"INSERT INTO games VALUES (NULL{', ?' * (len(GameRecord._fields) - 1)})"
    " ON CONFLICT (key) DO UPDATE"
    " SET choices = excluded.choices, outcomes = excluded.outcomes, score = excluded.score,"
    " marks = excluded.marks, loss = excluded.loss, turn = excluded.turn,"
    " details = excluded.details"
)


class History:
    """One person's games, kept in memory and saved in the background: see `database.synced`.

    A subclass may keep them elsewhere, through `_open`, `_read` and the two `_write` methods.
    """

    def __init__(self, path: Path | None, shared: bool = False) -> None:
        """Open a history, in memory if there is no path. Other processes use a `shared` one too."""
        self.path = path
        self.notices: list[str] = []  # on damage that was found, for whoever shows them
        self._games: dict[int, GameRecord] = {}  # by key, the oldest first
        self._sound: dict[int, bool] = {}  # by key, for those checked so far
        self._settings: dict[str, str] = {}
        self._turn = 0  # that of the game played last
        self._edition: object = None  # SQLite's `data_version` when the file was last read
        self._unusable: str | None = None  # why the file couldn't be opened
        self.database = self._open()
        on_disk = None if self._unusable else path
        self._claims = Claims(on_disk.with_suffix(".claims")) if shared and on_disk else None
        self._tables = Tables(on_disk and on_disk.with_suffix(".tables.sqlite3"))
        self._catch_up()

    @classmethod
    def of_user(cls) -> "History":
        return cls(data_folder() / "history.sqlite3", shared=True)

    @property
    def trouble(self) -> str | None:
        """The reason why some of this history is not on disk, or None if all of it is."""
        return self._unusable or self.database.trouble or self._tables.trouble

    def close(self) -> None:
        self._tables.save()
        self.database.close()
        if self._claims:
            self._claims.close()

    def _open(self) -> Database:
        try:
            return Database(self.path, SCHEMA, MIGRATIONS)
        except BanditError as error:
            self._unusable = str(error)
            return Database(None, SCHEMA, MIGRATIONS)

    def _read(self) -> tuple[list[Any], list[Any]] | None:
        """Return the rows of games and of settings, or None if they are as last read."""
        database = self.database
        if database.trouble or not database.synced().done():  # memory is ahead of the file
            return None
        try:
            if (edition := database.read("PRAGMA data_version")) == self._edition:
                return None
            games, settings = map(database.read, READ_ALL)
        except BanditError as error:
            database.trouble = str(error)
            return None
        self._edition = edition
        return games, settings

    def _write_game(self, game: GameRecord) -> None:
        self._tables.save()
        self.database.write(SAVE_GAME, *game[1:], row=game.key)

    def _write_setting(self, name: str, value: str) -> None:
        self.database.put("settings", (name,), value)

    def _catch_up(self) -> None:
        """Take in what other copies of the program have written."""
        alone = self._edition is not None and self._claims is None
        if not alone and (rows := self._read()):
            self._games = {game.key: game for game in map(GameRecord._make, rows[0])}
            self._settings, self._sound = dict(rows[1]), {}
            self._turn = max(map(_turn_of, self._games.values()), default=0)

    def begin(self, mode: str, source: str, deal: Deal) -> int:
        """Save a new game, and return its key for this process to `update`."""
        if table := deal.instance.kind.attachment:
            self._tables.keep(table)
        source, instance = source.encode(errors="replace").decode(), instance_to_json(deal.instance)
        return self._add(
            mode, source, instance, deal.instance.arms, deal.horizon, deal.seed, deal.run
        )

    def begin_board(self, game: str, width: int, cells: int, seed: int) -> int:
        """Save a new board game, and return its key for this process to `update`."""
        return self._add(BOARD, game, "", width, cells, seed, 0)

    def _add(
        self, mode: str, source: str, instance: str, arms: int, horizon: int, seed: int, run: int
    ) -> int:
        key, started = secrets.randbits(62), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        latest = next(reversed(self._games.values()), None)
        id = latest.id + 1 if latest else 1
        self._games[key] = GameRecord(
            id, key, started, mode, source, instance, arms, horizon, seed, run
        )
        if self._claims:
            self._claims.take(key)
        self.bring_forward(key)
        return key

    def update(
        self, key: int, choices: Sequence[int], outcomes: Sequence[float], score: float, marks: str
    ) -> None:
        short = [int(each) if each in (0, 1) else each for each in outcomes]
        text = json.dumps(short, separators=(",", ":"))
        self._change(key, choices=as_digits(choices), outcomes=text, score=score, marks=marks)
        self.bring_forward(key)

    def bring_forward(self, key: int) -> None:
        """Make this the game that was played last, which is the one to be resumed."""
        self._turn += 1
        self._change(key, turn=self._turn)

    def note(self, key: int, **details: object) -> None:
        """Add to a game's details, which `GameRecord.detail` reads back."""
        if game := self._games.get(key):
            self._change(key, details=json.dumps(json.loads(game.details) | details))

    def grade(self, key: int, loss: float) -> None:
        self._change(key, loss=loss)

    def _change(self, key: int, **columns: object) -> None:
        if game := self._games.get(key):  # unless someone has deleted its row
            self._save(game._replace(**columns))  # type: ignore[arg-type]

    def _save(self, game: GameRecord) -> None:
        self._games[game.key] = game
        self._write_game(game)

    def games(self, boards: bool = False) -> list[GameRecord]:
        """Return the games, the newest first. Damaged ones are left out, with a notice."""
        self._catch_up()
        begun = [game for game in reversed(self._games.values()) if game.choices or game.marks]
        return self._sound_ones([game for game in begun if boards or not game.is_board])

    def game(self, key: int) -> GameRecord | None:
        self._catch_up()
        return next(iter(self._sound_ones([self._games[key]] if key in self._games else [])), None)

    def deal_of(self, game: GameRecord) -> Deal:
        instance = instance_from_json(game.instance, self._tables.find)
        return Deal(instance, game.horizon, game.seed, game.run, game.goal)

    def _sound_ones(self, games: Sequence[GameRecord]) -> list[GameRecord]:
        unchecked = [game for game in games if game.key not in self._sound]
        self._sound |= {game.key: game.is_sound() for game in unchecked}
        if damaged := [game.id for game in unchecked if not self._sound[game.key]]:
            others = f" and {len(damaged) - 1} more are" if len(damaged) > 1 else " is"
            self.notices.append(f"Game {damaged[0]}{others} damaged, and left out.")
        return [game for game in games if self._sound[game.key]]

    def latest(self, wanted: Callable[[GameRecord], bool] = lambda _: True) -> GameRecord | None:
        """Return the wanted game that was played last, unless it is damaged.

        `wanted` is asked about damaged rows too, so it should only compare their columns.
        """
        self._catch_up()
        played = sorted(self._games.values(), key=_turn_of)
        last = next(filter(wanted, reversed(played)), None)
        return self.game(last.key) if last else None

    def claim(self, game: GameRecord) -> GameRecord | None:
        """Claim a game and return it as it now stands, or None if another copy is playing it."""
        if self._claims:
            if not self._claims.take(game.key):
                return None
            self.database.flush()  # `_catch_up` reads nothing while a write is waiting
        return self.game(game.key)

    def recall(self, name: str, default: str = "") -> str:
        self._catch_up()
        return self._settings.get(name, default)

    def recall_as(self, name: str, read: Callable[[str], Value]) -> Value | None:
        """Return a setting through `read`, or None. A damaged one is forgotten, with a notice."""
        try:
            with reading(f"The saved {name} was damaged, and has been reset."):
                return read(text) if (text := self.recall(name)) else None
        except BanditError as error:
            self.notices.append(str(error))
            self.remember(name, "")
            return None

    def remember(self, name: str, value: str) -> None:
        self._settings[name] = value
        self._write_setting(name, value)


def _turn_of(game: GameRecord) -> int:
    """Return a game's turn, or 0 if it is damaged."""
    return game.turn if isinstance(game.turn, int) else 0
