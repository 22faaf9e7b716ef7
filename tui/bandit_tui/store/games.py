"""A saved game, and the tables of a history."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

from bandit_engine.core import MAX_SEED, MOST_REWARD, BanditError, BestArm, Goal
from bandit_engine.environments import Instance
from bandit_engine.running import MAX_RUNS
from bandit_tui.store.instances import (
    instance_from_version_1,
    instance_to_json,
    order_in_version_1,
    outline_from_json,
    reading,
)

GAMES = """CREATE TABLE games (
    id INTEGER PRIMARY KEY,       -- the number that people see
    key INTEGER NOT NULL UNIQUE,  -- random, so that a game has a name before the disk answers
    started TEXT NOT NULL,
    mode TEXT NOT NULL,           -- game, practice, versus, lesson, class, board or best
    source TEXT NOT NULL,         -- the instance's name or file, if it has one; a board's game
    instance TEXT NOT NULL,       -- JSON; see instances.py. A board has none
    arms INTEGER NOT NULL,
    horizon INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    run INTEGER NOT NULL,
    choices TEXT NOT NULL,        -- a digit a toss or move, from 1; 0 is the tenth arm
    outcomes TEXT NOT NULL,       -- JSON
    score REAL NOT NULL,
    marks TEXT NOT NULL,          -- why it is left out of the statistics
    loss REAL,                    -- expected heads lost, once graded
    turn INTEGER NOT NULL DEFAULT 0,    -- highest for the game that was played last
    details TEXT NOT NULL DEFAULT '{}'  -- JSON, by name: whatever only some kinds of game have
)"""
SCHEMA = [GAMES, "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)"]
DIGITS = "1234567890"
BOARD = "board"  # the mode of a board game, which has moves and no instance
# A game that isn't played for reward has its goal's name as its mode, and ends with an answer.
GOALS: Mapping[str, Goal] = {BestArm.name: BestArm()}


class Answer(NamedTuple):
    arm: int  # named as the best
    sure: float  # from 0 to 1


class GameRecord(NamedTuple):
    """A row of `games`. It is a tuple so that ten thousand load at once."""

    id: int
    key: int
    started: str
    mode: str
    source: str
    instance: str
    arms: int
    horizon: int
    seed: int
    run: int
    choices: str = ""
    outcomes: str = "[]"
    score: float = 0.0
    marks: str = ""
    loss: float | None = None
    turn: int = 0
    details: str = "{}"

    def detail(self, name: str) -> Any:
        """Return what `History.note` kept under this name, or None."""
        return json.loads(self.details).get(name)

    @property
    def is_board(self) -> bool:
        return self.mode == BOARD

    @property
    def goal(self) -> Goal:
        return GOALS.get(self.mode, MOST_REWARD)

    @property
    def answer(self) -> Answer | None:
        given = self.detail("answer") if self.mode in GOALS else None
        return None if given is None else Answer(*given)

    @property
    def finished(self) -> bool:
        if self.is_board:
            return bool(self.detail("over"))
        return len(self.choices) == self.horizon and (self.mode not in GOALS or bool(self.answer))

    @property
    def counts(self) -> bool:
        """Whether it goes into a person's statistics, which cover games played for reward."""
        return self.finished and not (self.marks or self.is_board or self.mode in GOALS)

    @property
    def outline(self) -> Instance:
        """The game's instance, without any labelled table. To play it, use `History.deal_of`."""
        return outline_from_json(self.instance)[0]

    @property
    def plain(self) -> bool:
        """Whether it is on fixed coins whose results are seen at once."""
        outline, table = outline_from_json(self.instance)
        return not (table or outline.twist)

    @property
    def tossed(self) -> list[int]:
        return [DIGITS.index(digit) for digit in self.choices]

    @property
    def results(self) -> list[float]:
        return list(json.loads(self.outcomes))

    def is_sound(self) -> bool:
        """Return whether the row makes sense. If it doesn't, its properties may raise."""
        with suppress(BanditError), reading("A game is damaged."):
            return (
                1970 <= datetime.fromisoformat(self.started).year < 3000
                and {type(self.mode), type(self.source), type(self.marks)} == {str}
                and {type(self.seed), type(self.run)} == {int}
                and 0 <= self.seed <= MAX_SEED
                and 0 <= self.run <= MAX_RUNS
                and not self.choices.strip(DIGITS[: self.arms])
                and (self.details == "{}" or isinstance(json.loads(self.details), dict))
                and (self.is_board or self._fits_its_instance())
                and isfinite(self.score)
                and (self.loss is None or isfinite(self.loss))
            )
        return False

    def _fits_its_instance(self) -> bool:
        outline = _checked_outline(self.instance, self.horizon)
        results, tosses = self.results, len(self.choices)
        return (
            self.arms == outline.arms <= len(DIGITS)
            and (tosses if self.finished else 0) <= len(results) <= tosses <= self.horizon
            and _can_pay(outline, results)
            and self._answer_fits()
        )

    def _answer_fits(self) -> bool:
        answer = self.answer
        return answer is None or (
            len(self.choices) == self.horizon
            and type(answer.arm) is int
            and 0 <= answer.arm < self.arms
            and 0 <= answer.sure <= 1
        )


@lru_cache(maxsize=64)
def _checked_outline(text: str, horizon: int) -> Instance:
    """Return a stored outline, if it allows this horizon. A `Deal` would check that too slowly."""
    outline, _ = outline_from_json(text)
    outline.check_horizon(horizon)
    return outline


def _can_pay(instance: Instance, results: Sequence[float]) -> bool:
    if instance.binary:
        return set(results) <= {0, 1}
    return all(0 <= each <= 1 if instance.bounded else isfinite(each) for each in results)


def as_digits(choices: Sequence[int]) -> str:
    return "".join(DIGITS[choice] for choice in choices)


_GAMES_IN_VERSION_2 = """CREATE TABLE games (
    id INTEGER PRIMARY KEY, key, started, mode, source, instance, arms, horizon, seed, run,
    choices, outcomes, score, marks, loss
)"""


def _to_version_2(connection: sqlite3.Connection) -> None:
    """Add `run` and `key`, and rewrite the instances. A key is the number that a match stored."""
    connection.execute("ALTER TABLE games RENAME TO old_games")
    connection.execute(_GAMES_IN_VERSION_2)
    connection.execute(
        "INSERT INTO games SELECT id, id, started, mode, source, instance, arms, horizon, seed, 0,"
        " choices, outcomes, score, marks, loss FROM old_games"
    )
    connection.execute("DROP TABLE old_games")
    for (old,) in connection.execute("SELECT DISTINCT instance FROM games").fetchall():
        with suppress(BanditError), reading("A damaged row is kept as it is."):
            new = instance_to_json(instance_from_version_1(old))
            order = as_digits(order_in_version_1(old))
            renumbered = str.maketrans(DIGITS[: len(order)], order)
            query = "SELECT id, choices FROM games WHERE instance = ? AND typeof(choices) = 'text'"
            games = connection.execute(query, [old]).fetchall()
            connection.executemany(
                "UPDATE games SET instance = ?, choices = ? WHERE id = ?",
                [(new, choices.translate(renumbered), id) for id, choices in games],
            )


def _to_version_3(connection: sqlite3.Connection) -> None:
    """Add `turn` and `details`, and move the match in progress from the settings to its games."""
    connection.execute("ALTER TABLE games RENAME TO old_games")
    connection.execute(GAMES)
    connection.execute("INSERT INTO games SELECT *, id, '{}' FROM old_games")
    connection.execute("DROP TABLE old_games")
    query = "SELECT CAST(value AS TEXT) FROM settings WHERE name = 'match'"
    for (note,) in connection.execute(query).fetchall():
        with suppress(BanditError), reading("A damaged note is kept as it is."):
            opponent, games, keys = json.loads(note)
            for number, key in enumerate(keys):
                details = json.dumps(
                    {"opponent": opponent, "games": games, "earlier": keys[:number]}
                )
                connection.execute(
                    "UPDATE games SET details = ? WHERE key = ?", (details, int(key))
                )
            connection.execute("DELETE FROM settings WHERE name = 'match'")


MIGRATIONS = [_to_version_2, _to_version_3]
