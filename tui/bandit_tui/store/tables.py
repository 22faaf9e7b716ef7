"""Labelled tables, each kept once however many games are played on it.

They have a file of their own, so that a large one doesn't slow the opening of a history.
"""

import json
from array import array
from contextlib import closing
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from bandit_engine.core import BanditError
from bandit_engine.environments import LabelledTable
from bandit_tui.store.database import Database

SCHEMA = [
    """CREATE TABLE tables (
    digest TEXT PRIMARY KEY,
    features BLOB NOT NULL,  -- doubles, row after row
    labels TEXT NOT NULL,    -- JSON
    ranges TEXT NOT NULL     -- JSON
)"""
]


def _columns(table: LabelledTable) -> tuple[bytes, str, str]:
    features = array("d", table.features).tobytes()
    return features, json.dumps(list(table.labels)), json.dumps(table.ranges)


def _digest(features: bytes, labels: str, ranges: str) -> str:
    digest = sha256(features)
    digest.update(f"{labels}{ranges}".encode())
    return digest.hexdigest()


@lru_cache(maxsize=1)
def digest_of(table: LabelledTable) -> str:
    """Return the name under which a table is kept."""
    return _digest(*_columns(table))


class Tables:
    """The tables of one history. All but the one last used are fetched from the disk."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._at_hand: dict[str, LabelledTable] = {}
        self._unsaved: dict[str, LabelledTable] = {}
        self.trouble: str | None = None  # why some are unsaved

    def keep(self, table: LabelledTable) -> None:
        """Keep a table in memory, for the next `save` to write."""
        if (digest := digest_of(table)) not in self._at_hand:
            self._hold(digest, table)
            if self._path:
                self._unsaved[digest] = table

    def save(self) -> None:
        """Save any tables that the disk doesn't have yet, and wait for it."""
        if not self._unsaved:
            return
        try:
            with closing(Database(self._path, SCHEMA)) as file:
                for digest, table in self._unsaved.items():
                    row = (digest, *_columns(table))
                    if file.read("SELECT * FROM tables WHERE digest = ?", digest) != [row]:
                        file.put("tables", (digest,), *row[1:])
            self.trouble = file.trouble
        except BanditError as error:
            self.trouble = str(error)
        if not self.trouble:
            self._unsaved.clear()

    def find(self, digest: str) -> LabelledTable:
        if digest in self._unsaved:
            return self._unsaved[digest]
        if digest not in self._at_hand:
            with closing(Database(self._path, SCHEMA)) as file:
                query = "SELECT CAST(features AS BLOB), labels, ranges FROM tables WHERE digest = ?"
                rows = file.read(query, digest)
            if not rows or _digest(*rows[0]) != digest:
                raise BanditError(f"This game's table is missing from {self._path}, or damaged.")
            features, labels, ranges = rows[0]
            table = LabelledTable(array("d", features), json.loads(labels), json.loads(ranges))
            self._hold(digest, table)
        return self._at_hand[digest]

    def _hold(self, digest: str, table: LabelledTable) -> None:
        if self._path:  # with no file, the others could not be fetched again
            self._at_hand.clear()
        self._at_hand[digest] = table
