"""A class on disk. Saving returns at once: show nothing of a change until `synced` is done."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import get_args

from bandit_engine.core import BanditError
from bandit_engine.running import Deal
from bandit_tui.classroom.room.rounds import Entry, Round, State, Student
from bandit_tui.store import data_folder
from bandit_tui.store.database import Database
from bandit_tui.store.instances import (
    instance_from_json,
    instance_from_version_1,
    instance_to_json,
    reading,
)

FILE = "class.sqlite3"
COURSE_TABLES = [
    """CREATE TABLE class_list (
        student INTEGER PRIMARY KEY REFERENCES students,
        name TEXT NOT NULL,       -- as on the list, where two may be alike
        id TEXT NOT NULL,         -- the list's own; empty if it has none
        listed INTEGER NOT NULL   -- 0 once a later list has left them out
    )""",
    """CREATE TABLE steps (
        student INTEGER NOT NULL REFERENCES students,
        lesson TEXT NOT NULL,
        step INTEGER NOT NULL,    -- from 0
        choice INTEGER,           -- the first prediction, from 0
        prediction TEXT,          -- its words
        correct INTEGER,
        predicted_at TEXT,
        done INTEGER NOT NULL,
        done_at TEXT,
        PRIMARY KEY (student, lesson, step)
    )""",
    """CREATE TABLE designs (
        number INTEGER PRIMARY KEY,
        problem TEXT NOT NULL,
        horizon INTEGER NOT NULL,
        practice_seed INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        open INTEGER NOT NULL,
        marks TEXT NOT NULL       -- JSON: each player's result, once the race is run
    )""",
    """CREATE TABLE formulas (
        design INTEGER NOT NULL REFERENCES designs,
        student INTEGER NOT NULL REFERENCES students,
        formula TEXT NOT NULL,
        handed_in_at TEXT NOT NULL,
        PRIMARY KEY (design, student)
    )""",
]
SCHEMA = [
    """CREATE TABLE students (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        code TEXT NOT NULL,       -- the personal code; if empty, no code opens the name
        removed INTEGER NOT NULL,
        reset INTEGER NOT NULL    -- 1 while the code is one that works once
    )""",
    """CREATE TABLE rounds (
        number INTEGER PRIMARY KEY,
        scenario TEXT NOT NULL,
        instance TEXT NOT NULL,   -- JSON
        horizon INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        state TEXT NOT NULL,      -- open, closed or revealed
        same_luck INTEGER NOT NULL
    )""",
    """CREATE TABLE entries (
        round INTEGER NOT NULL REFERENCES rounds,
        student INTEGER NOT NULL REFERENCES students,
        coins TEXT NOT NULL,      -- the class's coin at each of the student's positions, from 1
        choices TEXT NOT NULL,    -- a position a toss, from 1
        seed INTEGER NOT NULL,    -- the student's luck, unless the round's is the same for all
        PRIMARY KEY (round, student)
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    *COURSE_TABLES,
]


def _to_version_2(folder: Path, connection: sqlite3.Connection) -> None:
    """Version 1 had the same luck for all, and emptied the code of a student who was reset."""
    for statement in (
        "ALTER TABLE students ADD COLUMN reset INTEGER NOT NULL DEFAULT 0",
        "UPDATE students SET reset = 1 WHERE code = ''",
        "ALTER TABLE rounds ADD COLUMN same_luck INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE entries ADD COLUMN seed INTEGER NOT NULL DEFAULT 0",
        *COURSE_TABLES,
    ):
        connection.execute(statement)
    for number, old in connection.execute("SELECT number, instance FROM rounds").fetchall():
        with suppress(BanditError):  # `load` reports it
            new = instance_to_json(instance_from_version_1(old))
            connection.execute("UPDATE rounds SET instance = ? WHERE number = ?", (new, number))
    for (id,) in connection.execute("SELECT id FROM students").fetchall():
        connection.executemany(
            "INSERT INTO steps (student, lesson, step, done) VALUES (?, ?, ?, 1)",
            [(id, *step) for step in _steps_in_version_1(folder / "students" / f"{id}.sqlite3")],
        )


def _steps_in_version_1(history: Path) -> list[tuple[str, int]]:
    """Only a student's own file knew of lessons: a character for each step done."""
    query = "SELECT substr(name, 8), length(value) FROM settings WHERE name LIKE 'lesson %'"
    uri = f"{history.absolute().as_uri()}?mode=rw"  # which makes no file
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
        return [(name, step) for name, done in connection.execute(query) for step in range(done)]
    return []


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def classes_folder() -> Path:
    return data_folder() / "classes"


def class_folder(name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise BanditError(f"A class's name is up to 40 letters, digits and -, not {name!r:.50}.")
    return classes_folder() / name


def _digits(coins: Sequence[int]) -> str:
    return "".join(str(coin + 1) for coin in coins)


def _coins(digits: str) -> list[int]:
    return ["123456789".index(digit) for digit in digits]


def _student(id: int, name: str, code: str, removed: int, reset: int) -> Student:
    if not (isinstance(name, str) and isinstance(code, str)):
        raise TypeError
    return Student(id, name, code, bool(removed), bool(reset))


def _round(
    number: int, scenario: str, instance: str, horizon: int, seed: int, state: State, same_luck: int
) -> Round:
    if state not in get_args(State):
        raise ValueError
    deal = Deal(instance_from_json(instance), horizon, seed)
    return Round(number, deal, scenario, bool(same_luck), state)


def _entry(round: Round, coins: str, choices: str, seed: int) -> Entry:
    order = _coins(coins)
    if sorted(order) != list(range(round.deal.instance.arms)):
        raise ValueError
    return Entry(round.deal_for(order, seed), order, _coins(choices))


class Records:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        migrations = [partial(_to_version_2, folder)]
        self.database = Database(folder / FILE, SCHEMA, migrations, urgent=True)
        with suppress(OSError):  # it holds codes, so a copy out of its folder stays private too
            (folder / FILE).chmod(0o600)
        self.damage: list[str] = []  # a sentence on each row that `load` had to leave out
        self.next_student = self.next_round = 1  # past every number in use, damaged rows too

    def close(self) -> None:
        self.database.close()

    def synced(self) -> Future[None]:
        return self.database.synced()

    def load(self) -> tuple[list[Student], list[Round]]:
        """A damaged row stays in the file, and costs only what it holds."""
        # Entries first, so that a server that is running can't add one whose round we lack.
        entries = self.database.read("SELECT * FROM entries")
        students: dict[int, Student] = {}
        rounds: dict[int, Round] = {}
        for id, *row in self.database.read("SELECT * FROM students ORDER BY id"):
            self.next_student = id + 1
            with self.unless_damaged(f"Student {id}"):
                students[id] = _student(id, *row)
        for number, *row in self.database.read("SELECT * FROM rounds ORDER BY number"):
            self.next_round = number + 1
            with self.unless_damaged(f"Round {number}"):
                rounds[number] = _round(number, *row)
        for number, id, *row in entries:
            if (round := rounds.get(number)) and (student := students.get(id)):
                with self.unless_damaged(f"The game of {student.name} in round {number}"):
                    round.entries[student] = _entry(round, *row)
        return list(students.values()), list(rounds.values())

    @contextmanager
    def unless_damaged(self, what: str) -> Iterator[None]:
        try:
            with reading(f"{what} is damaged in {FILE}, and is left out."):
                yield
        except BanditError as error:
            self.damage.append(str(error))

    def save_student(self, student: Student) -> None:
        self.next_student = max(self.next_student, student.id + 1)
        state = student.code, student.removed, student.reset
        self.put("students", (student.id,), student.name, *state)

    def save_round(self, round: Round) -> None:
        deal = round.deal
        self.next_round = max(self.next_round, round.number + 1)
        self.database.write(
            "INSERT OR REPLACE INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(round.number, round.scenario, instance_to_json(deal.instance)),
            *(deal.horizon, deal.seed, round.state, round.same_luck),
            row=("round", round.number),
        )

    def save_entry(self, round: Round, student: Student) -> None:
        entry = round.entries[student]
        self.database.write(
            "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)",
            *(round.number, student.id, _digits(entry.order), _digits(entry.positions)),
            entry.deal.seed,
            row=("entry", round.number, student.id),
        )

    def put(self, table: str, key: tuple[object, ...], *others: object) -> None:
        """Set the whole row that has this key, which is its first columns."""
        blanks = ", ".join("?" * (len(key) + len(others)))
        statement = f"INSERT OR REPLACE INTO {table} VALUES ({blanks})"
        self.database.write(statement, *key, *others, row=(table, *key))

    def recall(self, name: str) -> str:
        rows = self.database.read("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    def remember(self, name: str, value: str) -> None:
        self.put("settings", (name,), value)
