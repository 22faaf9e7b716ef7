"""An SQLite file whose commits survive a power cut, and keep no event loop waiting.

It has a rollback journal, since a write-ahead log is unsafe on NFS. Statements must run on SQLite
3.31, so there is no RETURNING and no DROP COLUMN.
"""

import sqlite3
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from bandit_engine.core import BanditError

Migration = Callable[[sqlite3.Connection], None]
Write = tuple[str, Sequence[object]]

BUSY_SECONDS = 5
# A few threads serve every file. They start when first needed, and mostly wait for the disk.
_writers = ThreadPoolExecutor(16, "commit")
_urgent_writer = ThreadPoolExecutor(1, "urgent-commit")


class Database:
    """`write` returns at once, and `synced` says when the disk has it.

    Opening, `read`, `flush` and `close` may wait for the disk. Any thread may call them.
    """

    def __init__(
        self,
        path: Path | None,
        schema: Sequence[str],
        migrations: Sequence[Migration] = (),
        urgent: bool = False,
    ) -> None:
        """A new file gets `schema`, and `migrations[0]` turns version 1 into version 2.

        A file that is damaged, newer or foreign raises BanditError, and is left as it is. With no
        path it is in memory. An `urgent` file's commits don't queue behind other files'.
        """
        self.path = path
        self.problem: str | None = None  # why the latest commit failed
        self._connection = connect(path, schema, len(migrations) + 1, migrations)
        self._writer = _urgent_writer if urgent else _writers
        self._using_connection, self._using_queue = Lock(), Lock()
        self._queue: dict[Hashable, Write] = {}
        self._next_commit: Future[None] | None = None  # the one that will take the queue
        self._committing = False  # whether a writer has been asked to
        self._latest_commit: Future[None] = Future()
        self._latest_commit.set_result(None)

    def write(self, statement: str, *values: object, row: Hashable = None) -> None:
        """Writes are made in order. One that the disk refuses is tried again with the next.

        A write that sets a whole `row` takes the place of that row's write still waiting.
        """
        with self._using_queue:
            self._queue[object() if row is None else row] = statement, values
        self.retry()

    def retry(self) -> None:
        """Start a commit of whatever is waiting, if none is on its way."""
        with self._using_queue:
            if self._queue and self._next_commit is None:
                self._next_commit = self._latest_commit = Future()
                self._next_commit.set_running_or_notify_cancel()  # no waiter can cancel it now
                if not self._committing:
                    self._committing = True
                    self._writer.submit(self._commit_queue)

    def synced(self) -> Future[None]:
        """Done once every write so far is on disk, or has failed and `problem` says why.

        On an event loop, give it to the app's `hold_frame` or to `asyncio.wrap_future`.
        """
        return self._latest_commit

    def flush(self) -> None:
        self.retry()
        self.synced().result()

    def read(self, query: str, *values: object) -> list[Any]:
        """Sees every earlier write that succeeded."""
        self.synced().result()
        try:
            with self._using_connection:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise BanditError(trouble(self.path, error)) from None

    def close(self) -> None:
        self.flush()
        with self._using_connection:
            self._connection.close()

    def _commit_queue(self) -> None:
        with self._using_queue:
            writes, self._queue = self._queue, {}
            commit, self._next_commit = self._next_commit, None
        assert commit is not None
        try:
            self.problem = self._commit(list(writes.values()))
            writes = {}
        except sqlite3.Error as error:
            self.problem = trouble(self.path, error)
        finally:
            with self._using_queue:
                self._queue = writes | self._queue
                self._committing = self._next_commit is not None
                again = self._committing
            commit.set_result(None)
            if again:  # at the back of the line, so that a busy file can't keep a thread
                self._writer.submit(self._commit_queue)

    def _commit(self, writes: Sequence[Write]) -> str | None:
        """A write that could never succeed is left out, and the answer says why."""
        problem = None
        with self._using_connection, self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            for statement, values in writes:
                try:
                    connection.execute(statement, values)
                except (sqlite3.IntegrityError, ValueError, OverflowError) as error:
                    problem = trouble(self.path, error)
        return problem


def connect(
    path: Path | None, schema: Sequence[str], version: int, migrations: Sequence[Migration] = ()
) -> sqlite3.Connection:
    with ExitStack() as unless_sound:
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                path or ":memory:",
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            unless_sound.callback(connection.close)
            # Else one spoilt byte would fail every query that meets its row.
            connection.text_factory = partial(str, encoding="utf-8", errors="replace")
            _prepare(connection, schema, version, migrations)
        except (sqlite3.Error, OSError) as error:
            raise BanditError(trouble(path, error)) from None
        unless_sound.pop_all()
    return connection


def _prepare(
    connection: sqlite3.Connection,
    schema: Sequence[str],
    version: int,
    migrations: Sequence[Migration],
) -> None:
    found = _version(connection, version)
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError
    connection.execute("PRAGMA synchronous = EXTRA")  # the journal's removal is synced too
    connection.execute("PRAGMA fullfsync = ON")  # macOS otherwise leaves it in the drive's cache
    connection.execute("PRAGMA journal_mode = DELETE")  # takes in version 1's write-ahead log
    if found == version:
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if found := _version(connection, version):  # another copy may have got there first
            for migrate in migrations[found - 1 :]:
                migrate(connection)
        else:
            for statement in schema:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {version}")


def _version(connection: sqlite3.Connection, newest: int) -> int:
    """0 for an empty file."""
    query = "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_master) FROM pragma_user_version"
    version, has_tables = connection.execute(query).fetchone()
    if version > newest:
        raise sqlite3.OperationalError("it was written by a newer bandit-tui; upgrade to use it")
    if version < 0 or bool(version) != has_tables:
        raise sqlite3.DatabaseError
    return int(version)


def trouble(path: Path | None, error: Exception) -> str:
    """A sentence on why a database can't be used."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if type(error) is sqlite3.DatabaseError:
        reason = "it is damaged; move it away to start afresh"
    elif isinstance(error, OSError):
        reason = f"its folder can't be made ({error.strerror})"
    elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        reason = "it or its folder can't be written to"
    elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        reason = "the disk is full or failing"
    elif code == sqlite3.SQLITE_BUSY:
        reason = "another program has it locked"
    else:
        reason = str(error)
    return f"Can't use {path}: {reason}."
