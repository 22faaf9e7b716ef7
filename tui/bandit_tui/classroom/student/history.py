"""Students' own games and settings, and the teacher's, kept in the class's database."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.store import ClassStore
from bandit_tui.store.database import Database
from bandit_tui.store.games import GameRecord
from bandit_tui.store.history import History

GAMES = f"SELECT {', '.join(GameRecord._fields)} FROM own_games WHERE student = ? ORDER BY id"
SETTINGS = "SELECT name, CAST(value AS TEXT) FROM own_settings WHERE student = ?"


class ServedHistory(History):
    """One player's rows of the class. Opening it waits for the disk, so do that in a thread."""

    def __init__(self, store: ClassStore, player: int) -> None:
        self._store, self._player = store, player
        super().__init__(None)

    @property
    def problem(self) -> None:
        """Report no trouble with saving, since `ClassApp` shows nothing that isn't saved."""

    def close(self) -> None:
        """Leave the database open, since it is the class's."""

    def _open(self) -> Database:
        return self._store.database

    def _read(self) -> tuple[list[Any], list[Any]]:
        read = self.database.read_saved
        self._edition = True  # nobody else writes these rows, so once is enough
        return read(GAMES, self._player), read(SETTINGS, self._player)

    def _write_game(self, game: GameRecord) -> None:
        self._store.put("own_games", (self._player, game.id), *game[1:])

    def _write_setting(self, name: str, value: str) -> None:
        self._store.put("own_settings", (self._player, name), value)


class Histories:
    """The histories in use. All of one player's windows share one."""

    def __init__(self, store: ClassStore) -> None:
        self._store = store
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._open: WeakValueDictionary[int, History] = WeakValueDictionary()
        self._unsaved: dict[int, History] = {}  # reading these again would miss their last changes

    @asynccontextmanager
    async def of(self, player: int) -> AsyncIterator[History]:
        async with self._turns[player]:
            history = self._open[player] = self._open.get(player) or await self._load(player)
        try:
            yield history
        finally:
            self._unsaved[player] = history
            if await self._store.saved():
                self._unsaved.pop(player, None)

    async def _load(self, player: int) -> History:
        try:
            return await asyncio.to_thread(ServedHistory, self._store, player)
        except BanditError:  # its message names a folder
            raise BanditError("The server can't read your games just now. Try again.") from None
