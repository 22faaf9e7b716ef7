"""A class on disk. Every change is committed before anyone is shown it."""

import re
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bandit_engine.errors import BanditError
from bandit_engine.game import Deal
from bandit_tui.classroom.rounds import Entry, Round, State, Student
from bandit_tui.store import data_folder
from bandit_tui.store.database import connect, trouble
from bandit_tui.store.instances import instance_from_json, instance_to_json

FILE = "class.sqlite3"
VERSION = 1
SCHEMA = [
    """CREATE TABLE students (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        code TEXT NOT NULL,       -- the personal code; empty after a reset
        removed INTEGER NOT NULL
    )""",
    """CREATE TABLE rounds (
        number INTEGER PRIMARY KEY,
        scenario TEXT NOT NULL,
        instance TEXT NOT NULL,   -- JSON
        horizon INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        state TEXT NOT NULL       -- open, closed or revealed
    )""",
    """CREATE TABLE entries (
        round INTEGER NOT NULL REFERENCES rounds,
        student INTEGER NOT NULL REFERENCES students,
        coins TEXT NOT NULL,      -- the class's coin at each of the student's positions, from 1
        choices TEXT NOT NULL,    -- a position a toss, from 1
        PRIMARY KEY (round, student)
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
]


def classes_folder() -> Path:
    return data_folder() / "classes"


def class_folder(name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise BanditError(f"A class's name is up to 40 letters, digits and -, not {name!r:.50}.")
    return classes_folder() / name


def _digits(coins: Sequence[int]) -> str:
    return "".join(str(coin + 1) for coin in coins)


def _coins(digits: str) -> list[int]:
    return [int(digit) - 1 for digit in digits]


class Records:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._connection = connect(folder / FILE, SCHEMA, VERSION)

    def close(self) -> None:
        self._connection.close()

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:  # a student may see this, so it names no folder
            raise BanditError(trouble(Path(FILE), error)) from None

    def load(self) -> tuple[list[Student], list[Round]]:
        # Entries first, so that a server that is running can't add one whose round we lack.
        entries = self._run("SELECT * FROM entries")
        students = {
            id: Student(id, name, code, bool(removed))
            for id, name, code, removed in self._run("SELECT * FROM students ORDER BY id")
        }
        rounds = {}
        try:
            for row in self._run("SELECT * FROM rounds ORDER BY number"):
                number, scenario, instance, horizon, seed, state = row
                deal = Deal(instance_from_json(instance), horizon, seed)
                rounds[number] = Round(number, deal, scenario, state)
            for number, id, coins, choices in entries:
                entry = Entry(rounds[number].deal, _coins(coins), _coins(choices))
                rounds[number].entries[students[id]] = entry
        except (ValueError, TypeError, LookupError):
            raise BanditError(trouble(self.folder / FILE, sqlite3.DatabaseError())) from None
        return list(students.values()), list(rounds.values())

    def save_student(self, id: int, name: str, code: str, removed: bool = False) -> None:
        self._run("INSERT OR REPLACE INTO students VALUES (?, ?, ?, ?)", id, name, code, removed)

    def save_round(self, round: Round, state: State) -> None:
        deal = round.deal
        self._run(
            "INSERT OR REPLACE INTO rounds VALUES (?, ?, ?, ?, ?, ?)",
            *(round.number, round.scenario, instance_to_json(deal.instance)),
            *(deal.horizon, deal.seed, state),
        )

    def save_entry(
        self, round: Round, student: Student, order: Sequence[int], choices: Sequence[int]
    ) -> None:
        self._run(
            "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)",
            *(round.number, student.id, _digits(order), _digits(choices)),
        )

    def recall(self, name: str) -> str:
        rows = self._run("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    def remember(self, name: str, value: str) -> None:
        self._run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
