"""Opening an SQLite file with care: one that is damaged, newer or foreign is left as it is."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from bandit_engine.errors import BanditError


def connect(path: Path | None, schema: Sequence[str], version: int) -> sqlite3.Connection:
    """A connection on which each statement commits, and survives a kill. None is in memory."""
    with ExitStack() as unless_sound:
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(path or ":memory:", timeout=2, isolation_level=None)
            unless_sound.callback(connection.close)
            _prepare(connection, schema, version)
        except (sqlite3.Error, OSError) as error:
            raise BanditError(trouble(path, error)) from None
        unless_sound.pop_all()
    return connection


def _prepare(connection: sqlite3.Connection, schema: Sequence[str], version: int) -> None:
    def found() -> tuple[int, bool]:
        query = "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_master) FROM pragma_user_version"
        number, has_tables = connection.execute(query).fetchone()
        return number, has_tables

    if found() == (0, False):
        connection.execute("BEGIN IMMEDIATE")
        if found() == (0, False):  # another copy may have got there first
            for statement in [*schema, f"PRAGMA user_version = {version}"]:
                connection.execute(statement)
        connection.execute("COMMIT")
    if found()[0] > version:
        raise sqlite3.OperationalError("it was written by a newer bandit-tui; upgrade to use it")
    if found()[0] != version or connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # SQLite doesn't wait for this lock. The copy that holds it is making the same switch.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    connection.execute("PRAGMA synchronous = NORMAL")


def trouble(path: Path | None, error: Exception) -> str:
    """A sentence on why a database can't be used."""
    if type(error) is sqlite3.DatabaseError:
        reason = "it is damaged; move it away to start afresh"
    elif isinstance(error, OSError):
        reason = f"its folder can't be made ({error.strerror})"
    elif getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_READONLY,
        sqlite3.SQLITE_CANTOPEN,
    ):
        reason = "it or its folder can't be written to"
    elif getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
    ):
        reason = "the disk is full or failing"
    else:
        reason = str(error)
    return f"Can't use {path}: {reason}."
