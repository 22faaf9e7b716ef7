"""An SQLite file whose commits survive a power cut, and keep no event loop waiting.

It has a rollback journal, since a write-ahead log is unsafe on NFS. Statements must run on SQLite
3.31, so there is no RETURNING and no DROP COLUMN.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from bandit_engine.core import BanditError

Migration = Callable[[sqlite3.Connection], None]

BUSY_SECONDS = 5
MOST_VALUES = 999  # in one statement, on SQLite 3.31
HOPELESS = sqlite3.IntegrityError, ValueError, OverflowError  # no retry could succeed


class Query(NamedTuple):
    sql: str
    values: Sequence[object]


class NewRow(NamedTuple):
    table: str
    values: Sequence[object]


class Damaged(BanditError):
    """The file is not a sound database, so trying again won't help."""


class Database:
    """A file that is written in the background: `synced` says when a commit has been tried.

    Opening, `read`, `flush` and `close` may wait for the disk.
    """

    def __init__(
        self, path: Path | None, schema: Sequence[str], migrations: Sequence[Migration] = ()
    ) -> None:
        """Open a database. A new file gets `schema`, and `migrations[0]` turns version 1 into 2.

        A file that is damaged, newer or foreign raises BanditError, and is left as it is. With no
        path it is in memory.
        """
        self.path = path
        self.trouble: str | None = None  # why the latest commit failed
        self.behind = False  # the disk has refused writes, which wait for the next commit
        self._connection = _connect(path, schema, migrations)
        self._writer = ThreadPoolExecutor(1, "commit")
        self._using_connection, self._using_queue = Lock(), Lock()
        self._queue: dict[Hashable, Query | NewRow] = {}
        self._next_commit: Future[None] | None = None  # the one that will take the queue
        self._committing = self.held = False
        self._latest_commit: Future[None] = Future()
        self._latest_commit.set_result(None)

    def write(self, statement: str, *values: object, row: Hashable = None) -> None:
        """Queue a statement, to be run in order. If the disk refuses it, it is tried again later.

        A statement that names a `row` replaces any that is still waiting with the same name.
        """
        self._add(object() if row is None else row, Query(statement, values))

    def put(self, table: str, key: tuple[object, ...], *others: object) -> None:
        """Queue a whole row, whose first columns are `key`. It is written after any statements."""
        self._add((table, *key), NewRow(table, (*key, *others)))

    def _add(self, row: Hashable, write: Query | NewRow) -> None:
        with self._using_queue:
            self._queue[row] = write
        self.retry()

    def hold(self) -> None:
        """Start no commit until `release` or `flush`, so that the writes between share one."""
        self.held = True

    def release(self) -> None:
        with self._using_queue:
            self.held = False
            self._start_commit()

    def retry(self) -> None:
        """Ask for a commit of whatever is waiting."""
        with self._using_queue:
            if self._queue and self._next_commit is None:
                self._next_commit = self._latest_commit = Future()
                self._next_commit.set_running_or_notify_cancel()  # no waiter can cancel it now
            self._start_commit()

    def synced(self) -> Future[None]:
        """Return a future that is done once every write so far is on disk, or is `behind`.

        On an event loop, give it to the app's `hold_frame` or to `asyncio.wrap_future`.
        """
        return self._latest_commit

    def flush(self) -> None:
        self.retry()
        self.release()
        self.synced().result()

    def read(self, query: str, *values: object) -> list[Any]:
        """Return the query's rows, once every earlier write has been tried."""
        self.release()
        self.synced().result()
        return self.read_saved(query, *values)

    def read_saved(self, query: str, *values: object) -> list[Any]:
        """Return the query's rows as the disk has them now. Any thread may call this."""
        try:
            with self._using_connection:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise BanditError(_explained(self.path, error)) from None

    def close(self) -> None:
        self.flush()
        with self._using_connection:
            self._connection.close()

    def _start_commit(self) -> None:
        """Start the next commit, unless one is running or on hold. The caller has the lock."""
        if self._next_commit and not (self._committing or self.held):
            self._writer.submit(self._commit, self._queue, self._next_commit)
            self._queue, self._next_commit, self._committing = {}, None, True

    def _commit(self, writes: dict[Hashable, Query | NewRow], commit: Future[None]) -> None:
        try:
            with self._using_connection, self._connection as connection:
                connection.execute("BEGIN IMMEDIATE")
                mistakes = _make_writes(connection, list(writes.values()))
            writes = {}
            self.trouble = _explained(self.path, mistakes[0]) if mistakes else None
        except sqlite3.Error as error:
            self.trouble = _explained(self.path, error)
        finally:
            with self._using_queue:
                self._queue = writes | self._queue
                self.behind, self._committing = bool(writes), False
                self._start_commit()
            commit.set_result(None)


def _make_writes(
    connection: sqlite3.Connection, writes: Iterable[Query | NewRow]
) -> list[Exception]:
    """Make the writes, and return the errors of any that could never succeed.

    A table's rows go in together. After each statement this thread must win the interpreter back
    from a busy event loop, which takes far longer than the statement does.
    """
    mistakes: list[Exception] = []
    tables: defaultdict[tuple[str, int], list[Sequence[object]]] = defaultdict(list)
    for write in writes:
        if isinstance(write, NewRow):
            tables[write.table, len(write.values)].append(write.values)
        else:
            try:
                connection.execute(*write)
            except HOPELESS as error:
                mistakes.append(error)
    for (table, width), rows in tables.items():
        most = MOST_VALUES // width
        for start in range(0, len(rows), most):
            mistakes += _insert(connection, table, rows[start : start + most])
    return mistakes


def _insert(
    connection: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]
) -> list[Exception]:
    """Insert the rows, and return the errors of any that could never go in."""
    blanks = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
    try:
        connection.execute(f"INSERT OR REPLACE INTO {table} VALUES {blanks}", [*chain(*rows)])
    except HOPELESS as error:
        if len(rows) == 1:
            return [error]
        return [each for row in rows for each in _insert(connection, table, [row])]
    return []


def read_old_file(
    path: Path, schema: Sequence[str], migrations: Sequence[Migration], *queries: str
) -> list[list[Any]]:
    """Return each query's rows from a file of any version, which is migrated only in memory."""
    uri = f"{path.absolute().as_uri()}?mode=rw"  # creates no file, but can replay a journal
    try:
        with (
            closing(sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True)) as file,
            closing(sqlite3.connect(":memory:", isolation_level=None)) as copy,
        ):
            file.execute("BEGIN")
            file.execute("PRAGMA schema_version")  # times out on a lock, where `backup` would hang
            file.backup(copy)
            _prepare(copy, schema, migrations)
            return [copy.execute(query).fetchall() for query in queries]
    except sqlite3.Error as error:
        damaged = type(error) is sqlite3.DatabaseError or _code(error) == sqlite3.SQLITE_ERROR
        raise (Damaged if damaged else BanditError)(_explained(path, error)) from None


def _connect(
    path: Path | None, schema: Sequence[str], migrations: Sequence[Migration]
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
            _prepare(connection, schema, migrations)
        except (sqlite3.Error, OSError) as error:
            raise BanditError(_explained(path, error)) from None
        unless_sound.pop_all()
    return connection


def _prepare(
    connection: sqlite3.Connection, schema: Sequence[str], migrations: Sequence[Migration]
) -> None:
    """Check a database, make its commits durable, and bring it up to the latest version."""
    version = len(migrations) + 1
    # Otherwise one byte that isn't UTF-8 would fail every query that meets its row.
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")
    found = _version(connection, version)
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError
    connection.execute("PRAGMA synchronous = EXTRA")  # the journal's removal is synced too
    connection.execute("PRAGMA fullfsync = ON")  # macOS otherwise leaves it in the drive's cache
    connection.execute("PRAGMA journal_mode = DELETE")  # merges version 1's write-ahead log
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
    """Return the file's format version, which is 0 if it is empty. Refuse a newer one."""
    query = "SELECT user_version, EXISTS (SELECT 1 FROM sqlite_master) FROM pragma_user_version"
    version, has_tables = connection.execute(query).fetchone()
    if version > newest:
        raise sqlite3.OperationalError("it was written by a newer bandit-tui; upgrade to use it")
    if version < 0 or bool(version) != has_tables:
        raise sqlite3.DatabaseError
    return int(version)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explained(path: Path | None, error: Exception) -> str:
    """Return a sentence on why a database can't be used."""
    code = _code(error)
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
