"""Bringing a class that an earlier release stored up to today's format."""

import json
import sqlite3
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.schema import ADDED_IN_VERSION_2, ADDED_IN_VERSION_3, OLD_HISTORIES
from bandit_tui.store.database import Migration
from bandit_tui.store.instances import instance_from_version_1, instance_to_json


def migrations(folder: Path) -> list[Migration]:
    """Return the steps from version 1 onwards, for the class in this folder."""
    return [partial(_to_version_2, folder), _to_version_3]


def _to_version_2(folder: Path, connection: sqlite3.Connection) -> None:
    """Migrate from version 1, which had one luck for all, and emptied a reset student's code."""
    for statement in (
        "ALTER TABLE students ADD COLUMN reset INTEGER NOT NULL DEFAULT 0",
        "UPDATE students SET reset = 1 WHERE code = ''",
        "ALTER TABLE rounds ADD COLUMN same_luck INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE entries ADD COLUMN seed INTEGER NOT NULL DEFAULT 0",
        *ADDED_IN_VERSION_2,
    ):
        connection.execute(statement)
    for number, old in connection.execute("SELECT number, instance FROM rounds").fetchall():
        with suppress(BanditError):  # the round is reported as damaged when the class loads
            new = instance_to_json(instance_from_version_1(old))
            connection.execute("UPDATE rounds SET instance = ? WHERE number = ?", (new, number))
    for (id,) in connection.execute("SELECT id FROM students").fetchall():
        connection.executemany(
            "INSERT INTO steps (student, lesson, step, done) VALUES (?, ?, ?, 1)",
            [(id, *step) for step in _steps_in_version_1(folder / "students" / f"{id}.sqlite3")],
        )


def _steps_in_version_1(history: Path) -> list[tuple[str, int]]:
    """Return the steps done, which only a student's own file knew: a character for each."""
    query = "SELECT substr(name, 8), length(value) FROM settings WHERE name LIKE 'lesson %'"
    uri = f"{history.absolute().as_uri()}?mode=rw"  # which makes no file
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
        return [(name, step) for name, done in connection.execute(query) for step in range(done)]
    return []


def _to_version_3(connection: sqlite3.Connection) -> None:
    for statement in ADDED_IN_VERSION_3:
        connection.execute(statement)
    connection.execute("INSERT INTO settings VALUES (?, 'waiting')", [OLD_HISTORIES])
    # Version 2 didn't keep the column that an id came from, so its kind is unknown.
    for student, id in connection.execute("SELECT student, ids FROM class_list").fetchall():
        ids = json.dumps({"unknown": str(id)} if id else {})
        connection.execute("UPDATE class_list SET ids = ? WHERE student = ?", (ids, student))
