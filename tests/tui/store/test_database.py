"""Commits, migrations, and frames that wait for the disk."""

import asyncio
import shutil
import sqlite3
from concurrent.futures import Future
from contextlib import closing, contextmanager

import pytest

from bandit_engine.core.errors import BanditError
from bandit_tui.store.database import Database
from bandit_tui.ui.held_frames import HeldFrames
from terminal import BANDIT_TUI, Terminal

SCHEMA = ["CREATE TABLE notes (name TEXT PRIMARY KEY, text TEXT NOT NULL)"]
SET = "INSERT OR REPLACE INTO notes VALUES (?, ?)"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "notes.sqlite3"


@contextmanager
def stalled(path):
    """No commit to this file can finish meanwhile."""
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def commits(path):
    """SQLite counts them in the file's header."""
    return int.from_bytes(path.read_bytes()[24:28])


def test_writes_wait_for_no_disk_and_share_their_commits(path):
    with closing(Database(path, SCHEMA)) as database:
        before = commits(path)
        with stalled(path):
            for number in range(100):
                database.write(SET, f"note {number}", "")
            assert not database.synced().done()
        assert database.read("SELECT count(*) FROM notes") == [(100,)]
        assert commits(path) - before <= 2
        assert database.read("PRAGMA synchronous") == [(3,)]


def test_held_writes_share_one_commit_however_many_there_are(path):
    with closing(Database(path, SCHEMA)) as database:
        before = commits(path)
        database.hold()
        for number in range(1200):
            database.put("notes", (f"note {number % 1100}",), str(number))
        assert database.read_saved("SELECT count(*) FROM notes") == [(0,)]
        assert database.read("SELECT count(*), min(0 + text) FROM notes") == [(1100, 100)]
        assert commits(path) - before == 1


def test_a_row_that_can_never_be_put_costs_no_other_in_its_commit(path):
    with closing(Database(path, SCHEMA)) as database:
        database.hold()
        for name, text in {"a": "1", "bad": None, "worse": "\ud800", "z": "2"}.items():
            database.put("notes", (name,), text)
        assert database.read("SELECT name FROM notes") == [("a",), ("z",)]
        assert "NOT NULL" in database.trouble and not database.behind


def test_a_write_that_can_never_succeed_is_reported_and_stops_no_other(path):
    with closing(Database(path, SCHEMA)) as database:
        database.write(SET, "bad", None)
        database.flush()
        assert "NOT NULL" in database.trouble
        database.write(SET, "good", "")
        assert database.read("SELECT name FROM notes") == [("good",)]


def test_a_migration_that_fails_leaves_the_old_version_whole(path):
    def half(connection):
        connection.execute("DROP TABLE notes")
        connection.execute("DROP TABLE missing")

    with closing(Database(path, SCHEMA)) as database:
        database.write(SET, "a", "b")
    with pytest.raises(BanditError, match="missing"):
        Database(path, [], [half])
    with closing(Database(path, SCHEMA)) as database:
        assert database.read("SELECT * FROM notes") == [("a", "b")]


def test_a_write_ahead_log_that_a_kill_left_is_taken_in_and_no_other_is_made(path, tmp_path):
    left = tmp_path / "left"
    left.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as old:
        old.executescript(f"{SCHEMA[0]}; PRAGMA user_version = 1; PRAGMA journal_mode = WAL")
        old.execute(SET, ["a", "only in the log"])
        for name in (path.name, f"{path.name}-wal"):
            shutil.copy(tmp_path / name, left)
    with closing(Database(left / path.name, SCHEMA)) as database:
        database.write(SET, "b", "new")
        assert database.read("SELECT text FROM notes") == [("only in the log",), ("new",)]
        assert [each.name for each in left.iterdir()] == [path.name]


async def test_a_frame_waits_for_its_own_commit_and_for_no_later_one():
    shown, commits = asyncio.Queue(), [Future(), Future()]
    frames = HeldFrames(shown.put_nowait, lambda: None)
    for toss, commit in enumerate(commits, 1):
        frames.wait_for(commit)
        frames.add(f"toss {toss}, in the air")
        frames.add(f"toss {toss}")
    for toss, commit in enumerate(commits, 1):
        assert shown.empty()
        commit.set_result(None)
        assert await shown.get() == f"toss {toss}"


def test_a_toss_is_not_shown_until_it_is_on_disk(home):
    with Terminal(BANDIT_TUI) as terminal:
        terminal.see("Toss 1 of 20")
        with stalled(home / "history.sqlite3"):
            terminal.send("1")
            while terminal.read(0.5):
                pass
            assert "Toss 1 of 20" in terminal.text
        terminal.see("Toss 2 of 20")
